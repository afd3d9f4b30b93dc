"""A table's view with the times at which it changed: all that an animation needs to know."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from glowboard.devices.common.tracker import View
from glowboard.protocol.state import SeatNumber, State

BLINK_GAP_SECONDS = 0.45
SHORT_OF_TIME_SECONDS = 10
ROLL_SECONDS = 1.2
_MOST_SECONDS = 99 * 3600


class Scene(NamedTuple):
    """Each `_at` field is when that aspect last changed. `mover` made the move before this turn.

    `blink_at` is the latest change of view, skipping any that came too soon for another blink.
    `heard_at` is when the state arrived. `shutting_down` stays set after the engine or broker goes.
    `roll` is this game's latest dice. A real-time tick does not count as a change of turn or focus.
    """

    view: View = View(None, None)
    blink_at: float = -inf
    phase_at: float = -inf
    turn_at: float = -inf
    focus_at: float = -inf
    alert_at: float = -inf
    mover: SeatNumber | None = None
    heard_at: float = -inf
    game_status_at: float = -inf
    shutting_down: bool = False
    roll: tuple[int, ...] = ()
    roll_at: float = -inf
    hint_at: float = -inf

    def following(self, view: View, now: float) -> "Scene":
        if view is self.view:
            return self
        old, new = self.view.live, view.live
        heard_at = self.heard_at if view.state is self.view.state else now
        shutting_down = _is_shutting_down(new) if new else self.shutting_down
        if old is None or new is None or old.asleep != new.asleep:
            return Scene(
                view,
                phase_at=now,
                turn_at=now,
                focus_at=now,
                alert_at=now,
                hint_at=now,
                heard_at=heard_at,
                shutting_down=shutting_down,
                roll=new.roll if new else (),
                roll_at=now if new and new.roll else -inf,
            )

        def since(aspect: Callable[[State], object], before: float) -> float:
            return before if aspect(old) == aspect(new) else now

        blinks = now - self.blink_at >= BLINK_GAP_SECONDS and not (new.real_time and not new.menu)
        is_same_game = (old.game, old.phase) == (new.game, new.phase)
        has_rolled = new.roll and (old.moves, old.phase) != (new.moves, new.phase)
        return Scene(
            view,
            blink_at=now if blinks else self.blink_at,
            phase_at=since(lambda state: state.phase, self.phase_at),
            turn_at=since(_turn, self.turn_at),
            focus_at=since(_focus, self.focus_at),
            alert_at=since(_alerts, self.alert_at),
            hint_at=since(lambda state: state.hint, self.hint_at),
            mover=self.mover if old.turn == new.turn else _mover(old, new),
            heard_at=heard_at,
            game_status_at=since(lambda state: state.game_status, self.game_status_at),
            shutting_down=shutting_down,
            roll=new.roll or (self.roll if is_same_game else ()),
            roll_at=now if has_rolled else self.roll_at,
        )

    def dice(self, now: float) -> tuple[int, ...]:
        """The dice to show: the current roll, or one played too quickly for anyone to read it."""
        stands = self.view.state and self.view.state.roll
        return self.roll if stands or now - self.roll_at < ROLL_SECONDS else ()

    @property
    def asleep(self) -> bool:
        state = self.view.live
        return state is not None and state.asleep

    @property
    def brightness(self) -> int:
        """A percentage. The last state's value holds while the broker or the engine is away."""
        return self.view.state.brightness if self.view.state else 100

    def seconds_left(self, seat: SeatNumber | None, now: float) -> float | None:
        """A player's clock, counted down since the state arrived. None if there is no clock."""
        clock = self.view.state and self.view.state.clock
        if not clock or seat is None:
            return None
        spent = now - self.heard_at if seat == clock.running else 0
        return min(max(0.0, clock.left[seat - 1] - spent), _MOST_SECONDS)

    def share_left(self, now: float) -> float:
        """How much of the allowance the player to move has, from 0 to 1."""
        state = self.view.state
        left = self.seconds_left(state.to_move, now) if state else None
        if not (state and state.clock) or left is None:
            return 1.0
        return min(1.0, left / state.clock.control.allowance)


def _is_shutting_down(state: State) -> bool:
    return state.notice is not None and state.notice.kind == "shutdown"


def _turn(state: State) -> object:
    return state.phase, None if state.real_time else state.turn


def _focus(state: State) -> object:
    return _turn(state), None if state.real_time else state.cursor, state.picked, state.menu


def _alerts(state: State) -> object:
    absences = [(player.away, player.idle) for player in state.players]
    hint = state.hint_wanted, state.hint
    return _turn(state), hint, state.notice, state.offer, state.paused, absences


def _mover(old: State, new: State) -> SeatNumber | None:
    """The seat that just moved, or None in real time, in a game for one, or if it is unknown.

    If states were skipped, assume the seat before the one that is now to move.
    """
    played, seats = len(new.moves) - len(old.moves), len(new.players)
    if played < 1 or new.moves[:-played] != old.moves or not (old.to_move and new.to_move):
        return None
    if new.real_time or seats == 1:
        return None
    return old.to_move if played == 1 or new.roll else (new.to_move - 2) % seats + 1
