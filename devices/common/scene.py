"""A table's view with the times at which it changed: all that an animation needs to know."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from glowboard.devices.common.tracker import View
from glowboard.protocol.state import SeatNumber, State, other_seat

BLINK_GAP_SECONDS = 0.45


class Scene(NamedTuple):
    """Each `_at` is when something last changed. `mover` made the move that began this turn.

    `blink_at` is the latest change of view, skipping any that came too soon for another blink.
    """

    view: View = View(None, None)
    blink_at: float = -inf
    phase_at: float = -inf
    turn_at: float = -inf
    focus_at: float = -inf
    alert_at: float = -inf
    mover: SeatNumber | None = None

    def following(self, view: View, now: float) -> "Scene":
        if view is self.view:
            return self
        old, new = self.view.live, view.live
        if old is None or new is None or old.asleep != new.asleep:
            return Scene(view, phase_at=now, turn_at=now, focus_at=now, alert_at=now)

        def since(aspect: Callable[[State], object], before: float) -> float:
            return before if aspect(old) == aspect(new) else now

        return Scene(
            view,
            blink_at=now if now - self.blink_at >= BLINK_GAP_SECONDS else self.blink_at,
            phase_at=since(lambda state: state.phase, self.phase_at),
            turn_at=since(lambda state: (state.turn, state.phase), self.turn_at),
            focus_at=since(_focus, self.focus_at),
            alert_at=since(_alerts, self.alert_at),
            mover=self.mover if old.turn == new.turn else _mover(old, new),
        )

    @property
    def asleep(self) -> bool:
        state = self.view.live
        return state is not None and state.asleep


def _focus(state: State) -> object:
    return state.turn, state.phase, state.cursor, state.picked, state.menu


def _alerts(state: State) -> object:
    return state.turn, state.hint_wanted, state.hint, state.notice


def _mover(old: State, new: State) -> SeatNumber | None:
    played = len(new.moves) - len(old.moves)
    if played < 1 or new.moves[:-played] != old.moves or not (old.to_move and new.to_move):
        return None
    return old.to_move if played == 1 else other_seat(new.to_move)
