"""Which move or hint a table wants from the AI, and when to send it. Time is passed in."""

from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from glowboard.protocol.inputs import Move, Suggest
from glowboard.protocol.state import Options, State

RESEND_SECONDS = 0.5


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
    if state is None or state.to_move is None or state.asleep:
        return None
    player = state.player(state.to_move)
    if player.device == device:
        level, is_hint = player.level or "best", False
    elif state.hint_wanted and state.game in games:
        level, is_hint = "best", True
    else:
        return None
    return Question(state.turn, state.game, state.options, state.moves, state.legal, level, is_hint)


@dataclass
class Job:
    """Work on one question. The answer is sent after the pause, and resent until it is stale."""

    question: Question
    asked_at: float
    send_at: float
    move: str | None = None
    cancelled: bool = False

    def due(self, now: float) -> Move | Suggest | None:
        if self.move is None or now < self.send_at:
            return None
        self.send_at = now + RESEND_SECONDS
        kind = Suggest if self.question.is_hint else Move
        return kind(self.move, turn=self.question.turn)
