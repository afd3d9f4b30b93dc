"""A board drawn with its pieces' characters."""

from rich.text import Text

from glowboard.protocol.cells import cell_names
from glowboard.protocol.state import Cell, State
from glowboard.protocol.text import plain

_SQUARES = ("#4a4f5c", "#30343d")
_CURSOR, _PICKED, _HINT = "#8040d0", "#1c7a34", "#007878"


def symbol_board(state: State) -> list[Text]:
    board = state.board
    names = cell_names(board.width, board.height)
    marked = {mark.cell: _HINT for mark in state.highlights if mark.kind == "hint"}
    marked |= dict.fromkeys(state.picked, _PICKED) | {state.cursor or "": _CURSOR}
    lines = []
    for row in range(board.height):
        line = Text.assemble((f"{board.height - row:>2} ", "dim"))
        for column in range(board.width):
            index = row * board.width + column
            symbol, color = _look(board.cells[index], state)
            square = marked.get(names[index], _SQUARES[(row + column) % 2])
            line.append(f" {symbol} ", f"{color} on {square}")
        lines.append(line)
    letters = "".join(f" {name[0]} " for name in names[: board.width])
    return [*lines, Text(f"   {letters}", "dim")]


def _look(cell: Cell | None, state: State) -> tuple[str, str]:
    piece = state.pieces.get(cell.piece) if cell else None
    if cell is None or piece is None:
        return " ", "white"
    own = f"bright_{state.player(cell.seat).color}" if cell.seat else "white"
    return plain(piece.symbol[:1]) or "?", piece.rgb or own
