"""From keys to inputs."""

from glowboard.devices.common.words import is_running
from glowboard.protocol.inputs import BUTTONS, Pick, Press
from glowboard.protocol.state import ANY_DEVICE, BACK, SeatNumber, State

KEYS = {
    "KEY_UP": "up",
    "KEY_DOWN": "down",
    "KEY_LEFT": "left",
    "KEY_RIGHT": "right",
    **{key: key for key in "wasd"},
    "KEY_ENTER": "ok",
    " ": "ok",
    "m": "menu",
    "p": "phone",
    "q": "quit",
    "KEY_CTRL_C": "quit",
    "KEY_CTRL_D": "quit",
    "KEY_ESCAPE": "escape",
}
_SECOND_ARROWS = {"w": "up", "a": "left", "s": "down", "d": "right"}


def steered_seats(state: State, device: str) -> tuple[SeatNumber, ...]:
    """In real time, the seats that this keyboard may steer."""
    rights = state.rights.get(device) or state.rights.get(ANY_DEVICE)
    return rights.plays if rights and is_running(state) else ()


def input_for(key: str, state: State, device: str = "") -> Press | Pick | None:
    """The input for a key, if any. Esc closes a menu or puts a piece down.

    W, A, S and D are arrows too. In real time they steer the keyboard's second seat, if any.
    A press for a match's menu names no turn, since the menu stays open as turns pass.
    """
    seat = None
    if key in _SECOND_ARROWS:
        key, seat = _SECOND_ARROWS[key], next(iter(steered_seats(state, device)[1:]), None)
    if key == "escape":
        if state.menu:
            return Press("menu")
        return Pick(BACK, turn=state.turn) if state.picked else None
    is_for_menu = key == "menu" or (state.menu and state.menu.owner)
    turn = None if is_for_menu else state.turn
    return next((Press(button, seat, turn=turn) for button in BUTTONS if button == key), None)
