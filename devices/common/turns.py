"""Taking a computer player's turns at one table, for the AI and for bots. Time is passed in."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from glowboard.devices.common.move_log import MoveLog
from glowboard.protocol.inputs import Move, Moves, Resign, Suggest
from glowboard.protocol.state import Options, SeatNumber, State, turn_order

RESEND_SECONDS = 0.5
# How long a computer leaves its roll on show.
ROLL_SECONDS = 1.5
# The share of a tick that all the computer's seats together may spend choosing moves.
TICK_SHARE = 0.5

Answer = Move | Suggest | Resign


class Question(NamedTuple):
    """Everything that an answer depends on: when any of it changes, the answer is stale.

    In real time, `seat` and `side` say who is to answer, and `legal` may be another seat's moves.
    """

    table: str
    turn: int
    game: str
    options: Options
    moves: tuple[str, ...]
    legal: tuple[str, ...]
    level: str
    is_hint: bool
    seat: SeatNumber | None = None
    side: int | None = None


@dataclass
class Turn:
    """A `Chooser` fills this in. The `answer` is sent no sooner than `send_at`.

    If there is no answer by `fallback_at`, the `fallback` is sent instead.
    """

    question: Question
    send_at: float
    answer: Answer | None = None
    fallback: Answer | None = None
    fallback_at: float = inf


# Starts choosing an answer, given the state and the time. Returns a function that cancels the work.
Chooser = Callable[[Turn, State, float], Callable[[], object]]


class TurnTaker:
    """Takes the turns of `sender`: the device, or `device/guest`, that holds the seat.

    In real time all seats move at once, so a taker plays only the sender's `nth` seat. States then
    carry only the latest moves: after a gap, `due` returns a request, whose reply goes to `hear`.
    """

    def __init__(self, sender: str, choose: Chooser, nth: int = 0) -> None:
        self._sender, self._choose, self._nth = sender, choose, nth
        self._turn: Turn | None = None
        self._stop: Callable[[], object] = lambda: None
        self._log = MoveLog()
        self._request: Moves | None = None

    @property
    def due_at(self) -> float:
        if self._request:
            return -inf
        if self._turn is None:
            return inf
        return self._turn.send_at if self._turn.answer else self._turn.fallback_at

    def follow(self, state: State, now: float, gives_hints: bool = False) -> None:
        """Drop the turn if its question has changed, and begin the new one."""
        question = question_for(state, self._sender, gives_hints, self._nth)
        if question and state.real_time:
            if (whole := self._log.whole(state)) is None:
                self._request = self._request or self._log.request(now)
                return
            state, question = whole, question._replace(moves=whole.moves)
        if self._turn and self._turn.question != question:
            self.end_turn()
        if question and self._turn is None:
            self._turn = Turn(question, now)
            self._stop = self._choose(self._turn, state, now)

    def hear(self, moves: tuple[str, ...]) -> None:
        self._log.hear(moves)

    def end_turn(self) -> None:
        turn, self._turn = self._turn, None
        if turn:
            self._stop()

    def due(self, now: float) -> Answer | Moves | None:
        """What to send now, if anything. An answer may be lost, so it repeats all turn."""
        request, self._request = self._request, None
        if request:
            return request
        turn = self._turn
        if turn is None or now < self.due_at:
            return None
        turn.answer, turn.send_at = turn.answer or turn.fallback, now + RESEND_SECONDS
        answer = turn.answer and replace(turn.answer, turn=turn.question.turn)
        return replace(answer, seat=turn.question.seat) if isinstance(answer, Move) else answer


def question_for(state: State, sender: str, gives_hints: bool, nth: int = 0) -> Question | None:
    """The move or hint that the table wants from this sender now."""
    if state.to_move is None or state.asleep or state.paused:
        return None
    position = state.table, state.turn, state.game, state.options, state.moves, state.legal
    if state.real_time:
        if not (own := [each for each in state.players if each.device == sender][nth:]):
            return None
        side = turn_order(state.match.first, len(state.players)).index(own[0].seat)
        return Question(*position, own[0].level or "best", False, own[0].seat, side)
    if nth:
        return None
    player = state.player(state.to_move)
    if player.device == sender:
        level, is_hint = player.level or "best", False
    elif state.hint_wanted and gives_hints:
        level, is_hint = "best", True
    else:
        return None
    return Question(*position, level, is_hint)


def pause_for(state: State, usual: float) -> float:
    """How long a computer waits before it moves, so that people can follow the game."""
    if state.real_time:
        return 0
    if state.match.pace_seconds is not None:
        return state.match.pace_seconds
    return max(usual, ROLL_SECONDS) if state.roll and usual else usual


def seconds_in_tick(state: State) -> float:
    """The most that a computer may take over each seat's move."""
    tick = state.real_time and state.real_time.tick_seconds
    seats = sum(each.kind == "computer" or each.out for each in state.players)
    return TICK_SHARE * tick / max(1, seats) if tick else inf
