"""The search for a game with chance, or with any number of sides but two.

Depth counts the searching side's own turns, since `evaluate` speaks only for the side to move.
Chance is averaged, and the other sides are assumed to play against the searching side. Where there
are too many lines, the search follows a sample, which is the same for each move at the root.
"""

from bisect import bisect
from collections import Counter
from contextlib import suppress
from itertools import accumulate
from math import inf
from typing import Any

from glowboard.games import CHANCE, Budget, Game, Outcome, OutOfTime, Verdict
from glowboard.games.game import AnyGame
from glowboard.protocol.errors import Refusal

MAX_TURNS = 60
# Each round looks one turn further, along twice as many lines.
FIRST_SAMPLES = 3
# A side that has dropped out has no next turn, so a line ends after this many moves by others.
MAX_WAIT = 40
PLAYOUT_PLIES = 200
MAX_REMEMBERED = 20_000
# For each turn sooner, a win is worth this much more, and any other ending this much less.
DELAY = 1e-5
WON = 0.99


def is_duel(game: AnyGame) -> bool:
    """Whether the game has two sides and no chance, so that the exact searches apply."""
    return len(game.sides) == 2 and type(game).chances is Game.chances


def require_duel(game: AnyGame, what: str) -> None:
    if not is_duel(game):
        raise Refusal("not_allowed", f"{what} needs a game for two with no chance in it")


class Outlook:
    """One search of one position, in which a side is to move. It chooses among `moves`."""

    def __init__(self, game: AnyGame, root: Any, budget: Budget) -> None:
        self.moves = list(game.legal_moves(root))
        budget.rng.shuffle(self.moves)
        self._game, self._root, self._budget = game, root, budget
        self._side = game.to_move(root)
        self._has_evaluation = game.evaluate(root) is not None
        self._known: dict[tuple[Any, int, int], float] = {}
        self._is_whole = self._is_certain = self._may_stop = True

    def search(self) -> Verdict[Any]:
        verdict, budget = Verdict(self.moves[0], 0.0, False), self._budget
        # The budget's depth counts the replies too, so halve it to get this side's turns.
        most_turns = (budget.depth + 1) // 2 if budget.depth else MAX_TURNS
        with suppress(OutOfTime):
            for turns in range(1, min(most_turns, MAX_TURNS) + 1):
                began = budget.clock()
                value = self._round(turns)
                is_proven = value > WON and self._is_certain
                verdict = Verdict(self.moves[0], max(-WON, min(value, WON)), is_proven)
                # An unfinished round is wasted, and each takes at least twice as long as the last.
                if (
                    is_proven
                    or self._is_whole
                    or budget.seconds_left() < 2 * (budget.clock() - began)
                ):
                    break
        return verdict

    def _round(self, turns: int) -> float:
        """Bring the best move to the front, and give its value."""
        self._is_whole = self._is_certain = True
        self._known.clear()
        # `_value` ignores the deadline in the quick first round, or the move would be random.
        self._may_stop = turns > 1
        # Without `evaluate`, random games give only a rough value, so take more samples.
        samples = FIRST_SAMPLES * 2**turns * (1 if self._has_evaluation else 8)
        luck, best, choice = self._budget.rng.random(), -inf, None
        for move in self.moves:
            after = self._game.play(self._root, move)
            if (value := self._value(after, turns - 1, samples, luck, best, inf, 0)) > best:
                best, choice = value, move
        self.moves.insert(0, self.moves.pop(self.moves.index(choice)))
        return best

    def _value(
        self,
        position: Any,
        turns: int,
        samples: int,
        luck: float,
        low: float,
        high: float,
        wait: int,
    ) -> float:
        """The position's worth, along `samples` lines that `luck` picks.

        The value is exact only between `low` and `high`. `wait` counts the moves since the
        searching side last moved.
        """
        game = self._game
        if self._may_stop:
            self._budget.spend()
        else:
            self._budget.nodes += 1
        if outcome := game.outcome(position):
            sooner = DELAY if outcome.winner == self._side else -DELAY
            return self._final(position, outcome) + sooner * turns
        side = game.to_move(position)
        if wait > MAX_WAIT or (side == self._side and not turns):
            self._is_whole = False
            return self._estimate(position, side, samples)
        if side == CHANCE:
            self._is_certain = False
            drawn = self._drawn(position, samples, luck)
            each = max(1, samples // len(drawn))
            return sum(
                share
                * self._value(
                    game.play(position, move), turns, each, (luck * 61.8 + index * 0.382) % 1,
                    -inf, inf, wait + 1,
                )
                for index, (move, share) in enumerate(drawn)
            )  # fmt: skip
        moves = game.legal_moves(position)
        if side != self._side:
            # Games list their most promising moves first, so the sample is the first few.
            if len(moves) > samples:
                self._is_whole = self._is_certain = False
            moves = moves[:samples]
            each = max(1, round(samples / len(moves) ** 0.5))
            for move in moves:
                after = game.play(position, move)
                high = min(high, self._value(after, turns, each, luck, low, high, wait + 1))
                if high <= low:
                    break
            return high
        if (known := self._known.get(key := (position, turns, samples))) is not None:
            return known
        best = low
        for move in moves:
            after = game.play(position, move)
            best = max(best, self._value(after, turns - 1, samples, luck, best, high, 0))
            if best >= high:
                break
        if low < best < high and len(self._known) < MAX_REMEMBERED:
            self._known[key] = best
        return best

    def _drawn(self, position: Any, samples: int, luck: float) -> list[tuple[Any, float]]:
        """Chance's moves with their probabilities: all of them, or an evenly spread sample."""
        chances = self._game.chances(position)
        totals = list(accumulate(weight for _, weight in chances))
        if len(chances) <= samples:
            return [(move, weight / totals[-1]) for move, weight in chances if weight]
        self._is_whole, step = False, totals[-1] / samples
        counts = Counter(bisect(totals[:-1], (each + luck) * step) for each in range(samples))
        return [(chances[index][0], count / samples) for index, count in counts.items()]

    def _estimate(self, position: Any, side: int, samples: int) -> float:
        if self._has_evaluation:
            return (self._game.evaluate(position) or 0) if side == self._side else -WON
        games = min(samples, 4)
        try:
            return WON * sum(self._played_out(position) for _ in range(games)) / games
        except OutOfTime:
            if self._may_stop:
                raise
            return self._lead(position) / 2  # The first round must finish, so go by the score.

    def _played_out(self, position: Any) -> float:
        game, rng = self._game, self._budget.rng
        for _ in range(PLAYOUT_PLIES):
            if outcome := game.outcome(position):
                return self._final(position, outcome)
            self._budget.spend()
            if game.to_move(position) == CHANCE:
                moves, weights = zip(*game.chances(position), strict=True)
                (move,) = rng.choices(moves, weights)
            else:
                move = rng.choice(game.legal_moves(position))
            position = game.play(position, move)
        return self._lead(position) / 2

    def _final(self, position: Any, outcome: Outcome) -> float:
        """1 for a win. Any other end goes by its place, and then by the score."""
        if outcome.winner == self._side:
            return 1.0
        return (
            0.95 * standing(outcome, self._side, len(self._game.sides)) + self._lead(position) / 25
        )

    def _lead(self, position: Any) -> float:
        scores = list(self._game.scores(position) or ())
        lead = scores.pop(self._side) - max(scores, default=0) if scores else 0
        return lead / (abs(lead) + 20)


def standing(outcome: Outcome, side: int, sides: int) -> float:
    """From 1 for sole first place to -1 for sole last. A game for one gives 1 only if solved."""
    if sides == 1:
        return 1 if outcome.winner == side else -1
    places = outcome.places or [each != outcome.winner for each in range(sides)]
    return sum((each > places[side]) - (each < places[side]) for each in places) / (sides - 1)
