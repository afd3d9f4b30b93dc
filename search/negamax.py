"""Negamax: every score is the mover's, so it changes sign whenever the turn passes."""

from math import inf
from typing import Any

from glowboard.search.depth_first import DepthFirst


class Negamax(DepthFirst):
    """Visits the whole tree."""

    def best(self, depth: int) -> tuple[float, Any]:
        return self.negamax(self.root, 0, depth)

    def negamax(self, position: Any, ply: int, depth: int) -> tuple[float, Any]:
        side = self.game.to_move(position)
        if (leaf := self.leaf_score(position, ply, depth, side)) is not None:
            return leaf, None
        best, best_move = -inf, None
        for move in self.moves_at(position, ply):
            child = self.game.play(position, move)
            score, _ = self.negamax(child, ply + 1, depth)
            if self.game.to_move(child) != side:
                score = -score
            if score > best:
                best, best_move = score, move
        return best, best_move


class NegamaxAlphaBeta(DepthFirst):
    """The mover is sure of `alpha`, and stops on reaching `beta`, which the other would avoid."""

    def best(self, depth: int) -> tuple[float, Any]:
        return self.negamax(self.root, 0, depth, -inf, inf)

    def negamax(
        self, position: Any, ply: int, depth: int, alpha: float, beta: float
    ) -> tuple[float, Any]:
        side = self.game.to_move(position)
        if (leaf := self.leaf_score(position, ply, depth, side)) is not None:
            return leaf, None
        best_move = None
        for move in self.moves_at(position, ply):
            child = self.game.play(position, move)
            if self.game.to_move(child) == side:
                score = self.negamax(child, ply + 1, depth, alpha, beta)[0]
            else:
                score = -self.negamax(child, ply + 1, depth, -beta, -alpha)[0]
            if score > alpha:
                alpha, best_move = score, move
            if alpha >= beta:
                break
        return alpha, best_move
