"""The general search: iterative deepening with alpha-beta and a transposition table."""

from math import inf
from typing import Any, NamedTuple

from glowboard.games import Budget, Verdict
from glowboard.games.game import AnyGame
from glowboard.search.depth_first import PROVEN, DepthFirst

TRANSPOSITION_BYTES = 24 * 2**20


class Entry(NamedTuple):
    """Bounds on a score at `depth` plies, which is infinite if no leaf was estimated."""

    depth: float
    low: float
    high: float
    move: Any


class IterativeDeepening(DepthFirst):
    """Each round tries first the moves that did best in the round before."""

    def __init__(self, game: AnyGame, root: Any, budget: Budget) -> None:
        super().__init__(game, root, budget)
        self._transpositions: dict[Any, Entry] = {}
        self._capacity = TRANSPOSITION_BYTES // (500 + 16 * game.width * game.height)
        self._killers: dict[int, Any] = {}

    def search(self) -> Verdict[Any]:
        return self.deepen()

    def best(self, depth: int) -> tuple[float, Any]:
        return self._best_child(self.root, 0, depth, -inf, inf, None)

    def _score(self, position: Any, ply: int, depth: int, alpha: float, beta: float) -> float:
        leaf = self.leaf_score(position, ply, depth, self.game.to_move(position))
        if leaf is not None:
            return leaf
        entry = self._transpositions.get(position)
        if entry and entry.depth >= depth - ply:
            low, high = _shift_win_distance(entry.low, -ply), _shift_win_distance(entry.high, -ply)
            if low >= beta or high <= alpha or low == high:
                self.estimated_leaves += entry.depth != inf
                return low if low >= beta else high

        estimated_leaves = self.estimated_leaves
        score, move = self._best_child(position, ply, depth, alpha, beta, entry)
        if len(self._transpositions) >= self._capacity:
            self._transpositions.clear()
        from_here = _shift_win_distance(score, ply)
        self._transpositions[position] = Entry(
            depth=inf if self.estimated_leaves == estimated_leaves else depth - ply,
            low=from_here if score > alpha else -inf,
            high=from_here if score < beta else inf,
            move=move,
        )
        return score

    def _best_child(
        self, position: Any, ply: int, depth: int, alpha: float, beta: float, entry: Entry | None
    ) -> tuple[float, Any]:
        side = self.game.to_move(position)
        moves = list(self.moves_at(position, ply))
        for promising in (self._killers.get(ply), entry and entry.move):
            if promising in moves:
                moves.insert(0, moves.pop(moves.index(promising)))
        best, best_move = -inf, None
        for move in moves:
            child = self.game.play(position, move)
            if self.game.to_move(child) == side:
                score = self._score(child, ply + 1, depth, max(alpha, best), beta)
            else:
                score = -self._score(child, ply + 1, depth, -beta, -max(alpha, best))
            if score > best:
                best, best_move = score, move
                if score >= beta:
                    break
        if best > alpha:
            self._killers[ply] = best_move
        return best, best_move


def _shift_win_distance(score: float, plies: int) -> float:
    """Stored wins count plies from their own position, and the search counts from the root."""
    if abs(score) < PROVEN / 2:
        return score
    return score + plies if score > 0 else score - plies
