"""A bot's turns at one table: when to ask it, and when to send its move. Time is passed in."""

from dataclasses import dataclass
from math import inf

from glowboard.bots.process import BotProcess
from glowboard.bots.runner import Chosen, Mistake, Question, illegal
from glowboard.protocol.state import State

PAUSE_SECONDS = 0.6
WATCHED_PAUSE_SECONDS = 1.0
RESEND_SECONDS = 0.3
UNTIMED_SECONDS = 1.0
_SHARE_OF_MOVE_TIME = 0.6
_MOVES_TO_PLAN_FOR = 30


def seconds_for_move(state: State) -> float:
    """How long the player to move can safely take, allowing for the trip to the engine."""
    if state.clock is None or state.to_move is None:
        return UNTIMED_SECONDS
    left, control = state.clock.left[state.to_move - 1], state.clock.control
    share = inf if control.move_seconds else left / _MOVES_TO_PLAN_FOR + control.increment
    return min(share, _SHARE_OF_MOVE_TIME * left)


def pause_before_move(state: State) -> float:
    """Long enough for people to follow the game, but never so long as to lose on time."""
    pause = state.match.pace_seconds
    if pause is None:
        is_watched = all(player.kind == "computer" for player in state.players)
        pause = WATCHED_PAUSE_SECONDS if is_watched else PAUSE_SECONDS
    return min(pause, seconds_for_move(state)) if state.clock else pause


@dataclass
class _Turn:
    key: tuple[str, int]
    send_at: float
    asked_at: float | None = None
    answer: Chosen | Mistake | None = None


class Player:
    """`sender` is the device, or `device/guest`, that holds the bot's seat.

    `stopped_at` is the line at which the bot was still thinking when its last turn ended.
    `longest_seconds` is the longest that it has taken to answer, once it has been asked.
    """

    def __init__(self, process: BotProcess, sender: str) -> None:
        self.process = process
        self.stopped_at = ""
        self.longest_seconds: float | None = None
        self._sender = sender
        self._turn: _Turn | None = None

    @property
    def due(self) -> float:
        """When `step` next has something to send."""
        return self._turn.send_at if self._turn and self._turn.answer else inf

    def step(self, state: State, now: float) -> Chosen | Mistake | None:
        """What to send for this turn now. It comes again and again until the turn is over."""
        is_ours = state.to_move and state.player(state.to_move).device == self._sender
        key = (state.table, state.turn) if is_ours else None
        if self._turn and self._turn.key != key:
            self.end_turn()
        if key is None:
            return None
        if self._turn is None:
            self._turn, self.stopped_at = _Turn(key, now + pause_before_move(state)), ""
        turn = self._turn
        if turn.asked_at is None and self.process.prepare(now):
            turn.asked_at = now
            seconds = seconds_for_move(state)
            self.process.ask(Question(state.game, state.options, state.moves, seconds))
        if turn.asked_at is not None and turn.answer is None:
            turn.answer = self._checked(self.process.answer(), state)
            self.longest_seconds = max(self.longest_seconds or 0, now - turn.asked_at)
        if turn.answer is None or now < turn.send_at:
            return None
        turn.send_at = now + RESEND_SECONDS
        return None if state.paused else turn.answer

    def end_turn(self) -> None:
        turn, self._turn = self._turn, None
        if turn and turn.asked_at is not None and turn.answer is None:
            self.stopped_at = self.process.interrupt()

    def _checked(self, answer: Chosen | Mistake | None, state: State) -> Chosen | Mistake | None:
        """A bot can change its own copy of the rules. It then gets a fresh one."""
        if isinstance(answer, Chosen) and answer.move not in state.legal:
            self.process.close()
            return Mistake(illegal(answer.move))
        return answer
