"""Finds the moves of a game that most lowered the mover's chances.

Each search is limited by the positions that it visits, so a game gets the same review each time.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from glowboard.games.game import AnyGame
from glowboard.games.notation import find_move
from glowboard.games.solver import counted_budget
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.messages import Mistake, Review
from glowboard.search.algorithms import Search, sound_verdict
from glowboard.search.outlook import require_duel
from glowboard.search.tree import payoff

# An estimate this high counts as a win, and one this far below zero as a loss.
DECISIVE = 0.3
# Estimates are noisy, so a smaller drop is not a mistake, and only each side's worst are marked.
LEAST_DROP = 0.12
MOST_ESTIMATES = 4


class Effort(NamedTuple):
    """The seconds for a review and the most for one search, at `speed` positions a second."""

    seconds: float
    seconds_each: float
    speed: float
    cancelled: Callable[[], bool] = bool


class Worth(NamedTuple):
    """A position's value for side 0."""

    value: float
    exact: bool

    def to(self, side: int) -> float:
        return -self.value if side else self.value

    def result(self, side: int) -> int:
        """1 for a win, 0 for a draw and -1 for a loss, proven or likely."""
        return (self.to(side) >= DECISIVE) - (self.to(side) <= -DECISIVE)


def review(search: Search, game: AnyGame, texts: Sequence[str], effort: Effort) -> Iterator[Review]:
    """Yields the review so far, at the start and after each move. An illegal move is a `Refusal`.

    It works from the last move back, since a proof there often settles the move before.
    """
    require_duel(game, "a review")
    positions, moves = [game.start()], []
    for text in texts:
        moves.append(find_move(game, positions[-1], text))
        positions.append(game.play(positions[-1], moves[-1]))
    total, proven, slips = len(moves), 0, list[Mistake]()
    chances: list[float | None] = [None] * (total + 1)
    yield Review(0, total, 0, (), tuple(chances))
    if not moves:
        return
    outcome = game.outcome(positions[-1])
    reviewer = _Reviewer(search, game, effort, total)
    after, _ = reviewer.judge(positions[-1])
    chances[total] = round(after.value, 3)
    for ply in reversed(range(total)):
        if effort.cancelled():
            return
        position = positions[ply]
        side = game.to_move(position)
        before, better = reviewer.best_choice(position, moves[ply], after)
        exact = before.exact and (better is None or after.exact)
        if better is not None:
            drop = round(max(0, before.to(side) - after.to(side)), 3)
            lost = _lost(before, after, side)
            slips.insert(0, Mistake(ply, side, lost, exact, *_shown(game, position, better), drop))
        proven, after, chances[ply] = proven + exact, before, round(before.value, 3)
        loser = 1 - outcome.winner if ply == 0 and outcome and outcome.winner is not None else None
        yield Review(total - ply, total, proven, _marked(slips, loser), tuple(chances))


class _Reviewer:
    def __init__(self, search: Search, game: AnyGame, effort: Effort, plies: int) -> None:
        self._search, self._game, self._effort = search, game, effort
        self._seconds = min(effort.seconds_each, effort.seconds / (plies + 1))

    def judge(self, position: Any) -> tuple[Worth, Any]:
        """A position's worth and best move."""
        game, effort = self._game, self._effort
        if outcome := game.outcome(position):
            return Worth(payoff(outcome, 0), True), None
        budget = counted_budget(self._seconds, effort.speed, Random(0))
        budget.cancelled = effort.cancelled
        verdict = sound_verdict(self._search, game, position, budget)
        value = -verdict.value if game.to_move(position) else verdict.value
        return Worth(value, verdict.exact), verdict.move

    def best_choice(self, position: Any, played: Any, after: Worth) -> tuple[Worth, Any]:
        """The position's worth, and a move that may be better than the one played, if any."""
        game = self._game
        side = game.to_move(position)
        if (after.exact and after.to(side) == 1) or len(game.legal_moves(position)) == 1:
            return after, None
        before, best = self.judge(position)
        if best == played:
            return before, None
        if not before.exact and before.to(side) - after.to(side) >= LEAST_DROP:
            # Compare like with like: the two moves' positions, each searched as deeply.
            reply, _ = self.judge(game.play(position, best))
            if reply.to(side) <= after.to(side):
                return after._replace(exact=False), None
            # Only a win proves the position's worth: another move may do better than a draw.
            before = Worth(reply.value, reply.exact and reply.to(side) == 1)
        return before, best


def _lost(before: Worth, after: Worth, side: int) -> str:
    if before.result(side) <= after.result(side) or before.to(side) - after.to(side) < DECISIVE:
        return "chances"
    return "win" if before.result(side) == 1 else "draw"


def _marked(slips: Sequence[Mistake], loser: int | None) -> tuple[Mistake, ...]:
    """Every proven mistake, each side's worst estimates, and at least the loser's worst move."""
    marked = []
    for side in (0, 1):
        worst = sorted((each for each in slips if each.side == side), key=lambda each: -each.drop)
        marked += [each for each in worst if each.exact and each.drop]
        estimates = [each for each in worst if not each.exact and each.drop >= LEAST_DROP]
        marked += [*estimates[:MOST_ESTIMATES], *worst[: side == loser]]
    return tuple(sorted(set(marked), key=lambda each: each.ply))


def _shown(game: AnyGame, position: Any, move: Any) -> tuple[str, str, tuple[str, ...]]:
    """The move's text, its words, and the cells that it is picked by, or else that it changes."""
    names = cell_indices(game.width, game.height)
    cells = [pick for pick in game.picks(position, move) if pick in names]
    if not cells:
        pairs = zip(game.cells(position), game.cells(game.play(position, move)), strict=True)
        cells = [game.cell_name(cell) for cell, (old, new) in enumerate(pairs) if old != new]
    return game.move_text(move), game.describe_move(position, move), tuple(cells)
