"""What the depth-first searches share: how they score, and how they keep to a time limit."""

from abc import ABC, abstractmethod
from contextlib import suppress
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
        self.me = game.to_move(root)
        self.moves = list(game.legal_moves(root))
        self.guesses = 0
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
        self.guesses += 1
        estimate = self.game.evaluate(position) or 0
        return estimate if self.game.to_move(position) == side else -estimate

    def _verdict(self, depth: int) -> Verdict[Any]:
        self.guesses = 0
        score, move = self.best(depth)
        if abs(score) >= PROVEN:
            return Verdict(move, 1 if score > 0 else -1, exact=True)
        return Verdict(move, score, exact=not self.guesses)
