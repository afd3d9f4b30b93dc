"""From the bytes of a keyboard to inputs."""

import re

from glowboard.protocol.cells import cell_indices
from glowboard.protocol.inputs import BUTTONS, Point, Press
from glowboard.protocol.state import State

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
}
_KEY = re.compile(rb"\x1b(?:\[[0-?]*|O)([@-~])|\r\n|.", re.DOTALL)
_UNFINISHED = re.compile(rb"\x1b(?:\[[0-?]{0,16}|O)?\Z")


def read_keys(typed: bytes) -> tuple[list[str], bytes]:
    """The keys in these bytes, and the start of an escape sequence that has yet to end."""
    unfinished = _UNFINISHED.search(typed)
    end = unfinished.start() if unfinished else len(typed)
    keys = (
        _ARROWS.get(found[1]) if found[1] else _LETTERS.get(found[0][:1].lower())
        for found in _KEY.finditer(typed[:end])
    )
    return [key for key in keys if key], typed[end:]


def input_for(key: str, state: State) -> Press | Point:
    """Up and down move by row on the board, and are left and right anywhere else."""
    for button in BUTTONS:
        if key == button and key not in ("up", "down"):
            return Press(button, turn=state.turn)
    target = _next_row(state, -1 if key == "up" else 1)
    if target is None:
        return Press("left" if key == "up" else "right", turn=state.turn)
    return Point(target, turn=state.turn)


def _next_row(state: State, direction: int) -> str | None:
    """The choice nearest the cursor's column in the next row that has one; rows wrap."""
    board = state.board
    indices = cell_indices(board.width, board.height)
    if state.menu or state.asleep or board.gravity or state.cursor not in indices:
        return None
    row, column = divmod(indices[state.cursor], board.width)

    def distance(cell: str) -> tuple[int, int]:
        its_row, its_column = divmod(indices[cell], board.width)
        return ((its_row - row) * direction - 1) % board.height, abs(its_column - column)

    return min((cell for cell in state.choices if cell in indices), key=distance, default=None)
