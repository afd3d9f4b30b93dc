"""Which move or hint a table wants from the AI, and when to send it. Time is passed in."""

from collections.abc import Container
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from glowboard.devices.ai.settings import AiSettings
from glowboard.protocol.inputs import Move, Suggest
from glowboard.protocol.state import Options, State

RESEND_SECONDS = 0.5
QUICK_LEVELS = ("easy", "medium")
QUICK_SECONDS = 0.25
# Shares of the time limit: what a search gets, which leaves some for sending its answer, and the
# time by which all waiting searches should be over.
SEARCH_SHARE = 0.95
FINISH_SHARE = 1.5
# A game's clock is spent as if this many moves were always still to come.
MOVES_TO_GO = 25


class Question(NamedTuple):
    """Everything that an answer depends on: when any of it changes, the answer is stale."""

    turn: int
    game: str
    options: Options
    moves: tuple[str, ...]
    legal: tuple[str, ...]
    level: str
    is_hint: bool


def question_for(state: State | None, device: str, games: Container[str]) -> Question | None:
    """The move or hint that the table wants from this device now."""
    if state is None or state.to_move is None or state.asleep or state.paused:
        return None
    player = state.player(state.to_move)
    if player.device == device:
        level, is_hint = player.level or "best", False
    elif state.hint_wanted and state.game in games:
        level, is_hint = "best", True
    else:
        return None
    return Question(state.turn, state.game, state.options, state.moves, state.legal, level, is_hint)


class Timing(NamedTuple):
    """Seconds from the question: the least before it is answered, the most to search, by when the
    search should be over, and when any move must go so as not to lose on time."""

    pause: float
    search: float
    finish: float
    latest: float = inf


def timing_for(question: Question, state: State, settings: AiSettings) -> Timing:
    limit = settings.think_seconds
    search = SEARCH_SHARE * (min(limit, QUICK_SECONDS) if question.level in QUICK_LEVELS else limit)
    if question.is_hint:
        return Timing(0, search, FINISH_SHARE * limit)
    pace = state.match.pace_seconds
    pause = settings.pause_seconds if pace is None else pace
    if state.clock is None or state.to_move is None:
        return Timing(pause, search, FINISH_SHARE * limit)
    control, left = state.clock.control, state.clock.left[state.to_move - 1]
    # The margins are for the network and a busy machine, in proportion when time is short.
    allowed = left - min(0.5, left / 2)
    if control.seconds:
        allowed = min(allowed, left / MOVES_TO_GO + 0.8 * control.increment)
    finish = min(FINISH_SHARE * limit, allowed)
    return Timing(min(pause, allowed), min(search, allowed), finish, left - min(0.25, left / 4))


@dataclass
class Job:
    """Work on one question. The answer is sent after the pause, and resent until it is stale.

    Without one by `latest`, or with the game's `fault`, the `fallback` move is sent instead.
    """

    question: Question
    send_at: float
    fallback: str
    latest: float = inf
    move: str | None = None
    fault: str | None = None

    @property
    def due_at(self) -> float:
        return self.latest if self.move is None else self.send_at

    def due(self, now: float) -> Move | Suggest | None:
        if now < self.due_at:
            return None
        self.move = self.move or self.fallback
        self.send_at = now + RESEND_SECONDS
        kind = Suggest if self.question.is_hint else Move
        return kind(self.move, self.fault, turn=self.question.turn)
