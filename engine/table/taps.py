"""What a tap on a cell means, for keys, phones and bare MQTT alike."""

from msgspec.structs import replace

from glowboard.engine.table import play
from glowboard.engine.table.context import Context
from glowboard.engine.table.table import Step, Table
from glowboard.protocol.cells import cell_indices, cell_names
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Button, Tap
from glowboard.protocol.state import Board

Size = tuple[int, int]


def keys_cover(keys: Size, board: Size, gravity: bool) -> bool:
    """Whether every move can be tapped. Under gravity, a key in each column is enough."""
    return board[0] <= keys[0] and (gravity or board[1] <= keys[1])


def picks_a_cell(table: Table, tap: Tap) -> bool:
    """Whether the tap means a cell. If not, the keys stand in for the three buttons."""
    board = table.position.board
    size = board.width, board.height
    if table.match.phase != "playing" or table.is_paused or table.ticking:
        return False
    # Cells come before words among the choices.
    has_cells = table.position.choices(table.picked)[0] in cell_indices(*size)
    return has_cells and keys_cover(tap.keys or size, size, board.gravity)


def as_button(tap: Tap, board: Board) -> Button | None:
    """The middle row is left, ok and right. The other keys do nothing."""
    (row, column), (width, height) = _place(tap, board), tap.keys or (board.width, board.height)
    if row not in ((height - 1) // 2, height // 2):
        return None
    return "right" if column == width - 1 else "left" if column == 0 and width > 2 else "ok"


def tap_cell(table: Table, tap: Tap, context: Context) -> Step | Table:
    position, board, picked = table.position, table.position.board, table.picked
    row, column = _place(tap, board)
    if column >= board.width or (row >= board.height and not board.gravity):
        raise Refusal("illegal_move", "that key is off the board")
    names = cell_names(board.width, board.height)
    cell = names[min(row, board.height - 1) * board.width + column]
    choices = position.choices(picked)
    if board.gravity and cell not in choices:
        cell = next((each for each in names[column :: board.width] if each in choices), cell)
    if cell in choices or not picked:
        return play.pick(table, cell, context)
    depth = len(picked)
    ends = [
        text for text, path in position.legal.items() if (path[:depth], path[-1]) == (picked, cell)
    ]
    if len(ends) == 1:
        return play.move(table, ends[0], context)
    if ends:
        raise Refusal("illegal_move", "there are two ways to get there: tap each step")
    if cell not in position.first_picks:
        return play.pick(table, cell, context)  # Refused, with the game's reason.
    # A tap on the piece puts it down, and one on another piece picks that up.
    table = replace(table, picked=(), cursor=position.first_picks.index(picked[0]))
    return table if cell == picked[0] else play.pick(table, cell, context)


def _place(tap: Tap, board: Board) -> tuple[int, int]:
    """The key's row and column. A keypad lies over the board from the top left."""
    width, height = tap.keys or (board.width, board.height)
    index = cell_indices(width, height).get(tap.cell.lower())
    if index is None:
        raise Refusal("illegal_move", f"there is no cell '{tap.cell}' on {width}×{height}")
    return divmod(index, width)
