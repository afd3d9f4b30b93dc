"""From the bytes of a keyboard to inputs."""

import re

from glowboard.protocol.inputs import BUTTONS, Pick, Press
from glowboard.protocol.state import BACK, State

ESCAPE = b"\x1b"

_ARROWS = {b"A": "up", b"B": "down", b"C": "right", b"D": "left"}
_LETTERS = {
    b"\r": "ok",
    b"\n": "ok",
    b" ": "ok",
    b"m": "menu",
    b"p": "phone",
    b"q": "quit",
    b"\x03": "quit",
    b"\x04": "quit",
    ESCAPE: "escape",
}
_KEY = re.compile(rb"\x1b(?:\[[0-?]*|O)([@-~])|\r\n|.", re.DOTALL)
_UNFINISHED = re.compile(rb"\x1b(?:\[[0-?]{0,16}|O)?\Z")


def read_keys(unread: bytes, fresh: bytes) -> tuple[list[str], bytes]:
    """The keys typed, and the start of an escape sequence that has yet to end.

    An arrow starts with the same byte as Esc, so Esc counts once nothing has followed it.
    """
    if unread == ESCAPE and not fresh:
        return ["escape"], b""
    typed = unread + fresh
    unfinished = _UNFINISHED.search(typed)
    end = unfinished.start() if unfinished else len(typed)
    keys = (
        _ARROWS.get(found[1]) if found[1] else _LETTERS.get(found[0][:1].lower())
        for found in _KEY.finditer(typed[:end])
    )
    return [key for key in keys if key], typed[end:]


def input_for(key: str, state: State) -> Press | Pick | None:
    """Esc closes a menu or puts a piece down. A match's menu outlasts turns, so it needs none."""
    if key == "escape":
        if state.menu:
            return Press("menu")
        return Pick(BACK, turn=state.turn) if state.picked else None
    is_for_menu = key == "menu" or (state.menu and state.menu.owner)
    turn = None if is_for_menu else state.turn
    return next((Press(button, turn=turn) for button in BUTTONS if button == key), None)
