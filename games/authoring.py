"""For notebooks and unit tests: a game's rules by its id, and a position as text."""

from typing import Any

from glowboard.games.check.answers import checked, create
from glowboard.games.game import AnyGame
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Cell, Layout

ENTRY_POINT_GROUP = "glowboard.games"


def load_game(id: str, **options: Any) -> AnyGame:
    """An installed game. Raises `ValueError` for an unknown id, or options that it refuses.

    >>> game = load_game("tictactoe", width=4)
    >>> len(game.legal_moves(game.start()))
    12
    """
    from importlib.metadata import entry_points  # Imported late: a bot's host never needs it.

    installed = entry_points(group=ENTRY_POINT_GROUP)
    if id not in installed.names:
        known = ", ".join(sorted(installed.names))
        raise ValueError(f"there is no game '{id}': the games are {known}")
    try:
        return create(installed[id].load(), options)
    except Refusal as refusal:
        raise ValueError(refusal.message) from None


def cell_index(game: AnyGame, name: str) -> int:
    """The reverse of `game.cell_name`.

    >>> cell_index(load_game("tictactoe"), "b2")
    4
    """
    return cell_indices(game.width, game.height)[name]


def board_text(game: AnyGame, position: Any) -> str:
    """The board, with its labels. Where sides share a symbol, the side's number follows it.

    >>> game = load_game("tictactoe")
    >>> print(board_text(game, game.play(game.start(), 4)))
    3 . . .
    2 . X .
    1 . . .
      a b c
    """
    rules = checked(game)
    board, _ = rules.board(position, 1)
    layout, pieces = board.layout or Layout(), rules.pieces(board)
    owners = {(pieces[cell.piece].symbol, cell.seat) for cell in board.cells if cell and cell.seat}

    def text(index: int, cell: Cell | None) -> str:
        if cell is None:
            return "" if index in layout.absent else "."
        if cell.count is not None:
            return str(cell.count)
        symbol = pieces[cell.piece].symbol
        is_shared = cell.seat and sum(each == symbol for each, _ in owners) > 1
        return f"{symbol}{cell.seat - 1}" if cell.seat and is_shared else symbol

    columns, rows = board.labels()
    texts = [*map(text, range(len(board.cells)), board.cells), *columns]
    width, margin, lines = max(map(len, texts)), max(map(len, rows)), []
    for y, label in enumerate((*rows, "")):
        cells = " ".join(each.rjust(width) for each in texts[y * board.width :][: board.width])
        shift = " " * (y * (width + 1) // 2) if layout.offset_rows else ""
        lines.append(f"{shift}{label:>{margin}} {cells}".rstrip())
    return "\n".join(lines)
