"""The textbook searches: minimax and negamax, each without and with alpha-beta pruning."""

from abc import ABC, abstractmethod
from contextlib import suppress
from math import inf
from typing import Any

from glowboard.games import Budget, OutOfTime, Verdict
from glowboard.games.game import AnyGame

# A win scores WIN less the plies that it takes, which is far above any evaluation.
WIN = 1000
MAX_DEPTH = 200
PROVEN = WIN - MAX_DEPTH


class DepthFirst(ABC):
    """One search of one unfinished position. Of equally good moves it takes one at random."""

    def __init__(self, game: AnyGame, root: Any, budget: Budget) -> None:
        self.game = game
        self.root = root
        self.budget = budget
        self.root_side = game.to_move(root)
        self.moves = list(game.legal_moves(root))
        self.estimated_leaves = 0
        self.max_depth = min(budget.depth or MAX_DEPTH, MAX_DEPTH)
        budget.rng.shuffle(self.moves)

    @abstractmethod
    def best(self, depth: int) -> tuple[float, Any]:
        """The root's score and best move, looking `depth` plies ahead."""

    def search(self) -> Verdict[Any]:
        """Go to the full depth at once, and fall back on deepening if that takes too long."""
        with self.budget.share(0.75):
            return self._verdict(self.max_depth)
        return self.deepen()

    def deepen(self) -> Verdict[Any]:
        """Look one ply further each round, until the value is exact or the time is up."""
        verdict = Verdict(self.moves[0], 0, exact=False)
        with suppress(OutOfTime):
            for depth in range(1, self.max_depth + 1):
                verdict = self._verdict(depth)
                if verdict.exact:
                    break
        return verdict

    def moves_at(self, position: Any, ply: int) -> Any:
        return self.game.legal_moves(position) if ply else self.moves

    def leaf_score(self, position: Any, ply: int, depth: int, side: int) -> float | None:
        """Count a visit. Gives the score for `side` where the search ends, else None."""
        self.budget.spend()
        if outcome := self.game.outcome(position):
            if outcome.winner is None:
                return 0
            return WIN - ply if outcome.winner == side else ply - WIN
        if ply < depth:
            return None
        self.estimated_leaves += 1
        estimate = self.game.evaluate(position) or 0
        return estimate if self.game.to_move(position) == side else -estimate

    def _verdict(self, depth: int) -> Verdict[Any]:
        self.estimated_leaves = 0
        score, move = self.best(depth)
        if abs(score) >= PROVEN:
            return Verdict(move, 1 if score > 0 else -1, exact=True)
        return Verdict(move, score, exact=not self.estimated_leaves)


class Minimax(DepthFirst):
    """Visits the whole tree. The root's side maximises the score, and the other minimises it."""

    def best(self, depth: int) -> tuple[float, Any]:
        return self.minimax(self.root, 0, depth)

    def minimax(self, position: Any, ply: int, depth: int) -> tuple[float, Any]:
        if (leaf := self.leaf_score(position, ply, depth, self.root_side)) is not None:
            return leaf, None
        maximising = self.game.to_move(position) == self.root_side
        best, best_move = -inf if maximising else inf, None
        for move in self.moves_at(position, ply):
            score, _ = self.minimax(self.game.play(position, move), ply + 1, depth)
            if score > best if maximising else score < best:
                best, best_move = score, move
        return best, best_move


class MinimaxAlphaBeta(DepthFirst):
    """Minimax that skips the remaining moves once the bounds `alpha` and `beta` meet."""

    def best(self, depth: int) -> tuple[float, Any]:
        return self.minimax(self.root, 0, depth, -inf, inf)

    def minimax(
        self, position: Any, ply: int, depth: int, alpha: float, beta: float
    ) -> tuple[float, Any]:
        if (leaf := self.leaf_score(position, ply, depth, self.root_side)) is not None:
            return leaf, None
        maximising = self.game.to_move(position) == self.root_side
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


class Negamax(DepthFirst):
    """Visits the whole tree. A score is for the side to move, so it is negated as that changes."""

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
    """Negamax that skips the remaining moves once a score reaches `beta`."""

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
