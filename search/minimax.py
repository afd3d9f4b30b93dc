"""Minimax: every score is the root player's, who maximises it while the other minimises it."""

from math import inf
from typing import Any

from glowboard.search.depth_first import DepthFirst


class Minimax(DepthFirst):
    """Visits the whole tree."""

    def best(self, depth: int) -> tuple[float, Any]:
        return self.minimax(self.root, 0, depth)

    def minimax(self, position: Any, ply: int, depth: int) -> tuple[float, Any]:
        if (leaf := self.leaf_score(position, ply, depth, self.me)) is not None:
            return leaf, None
        maximising = self.game.to_move(position) == self.me
        best, best_move = -inf if maximising else inf, None
        for move in self.moves_at(position, ply):
            score, _ = self.minimax(self.game.play(position, move), ply + 1, depth)
            if score > best if maximising else score < best:
                best, best_move = score, move
        return best, best_move


class MinimaxAlphaBeta(DepthFirst):
    """The maximiser is sure of `alpha` and the minimiser of `beta`. Once they meet, it stops."""

    def best(self, depth: int) -> tuple[float, Any]:
        return self.minimax(self.root, 0, depth, -inf, inf)

    def minimax(
        self, position: Any, ply: int, depth: int, alpha: float, beta: float
    ) -> tuple[float, Any]:
        if (leaf := self.leaf_score(position, ply, depth, self.me)) is not None:
            return leaf, None
        maximising = self.game.to_move(position) == self.me
        best_move = None
        for move in self.moves_at(position, ply):
            score, _ = self.minimax(self.game.play(position, move), ply + 1, depth, alpha, beta)
            if maximising and score > alpha:
                alpha, best_move = score, move
            elif not maximising and score < beta:
                beta, best_move = score, move
            if alpha >= beta:
                break
        return alpha if maximising else beta, best_move
