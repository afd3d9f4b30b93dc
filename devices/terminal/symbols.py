"""A board drawn with its pieces' characters."""

from rich.cells import set_cell_size
from rich.text import Text

from glowboard.devices.common import marks
from glowboard.protocol.state import Board, Layout, State
from glowboard.protocol.text import plain

_LABEL_COLUMNS = 3
_SQUARES = ("#4a4f5c", "#30343d")
_CURSOR, _PICKED, _HINT, _WIN, _LEGAL = "#8040d0", "#1c7a34", "#007878", "#8a7a30", "#58a6ff"
_TINTS = {
    "red": "#ff0000",
    "green": "#00ff00",
    "blue": "#0040ff",
    "yellow": "#ffe600",
    "magenta": "#ff00ff",
    "cyan": "#00ffff",
}
_TINT_SHARE = 0.3


def largest_board(columns: int, rows: int) -> tuple[int, int]:
    return max(1, (columns - _LABEL_COLUMNS) // 2), max(1, rows - 1)


def adds_to_pixels(state: State) -> bool:
    """A few LEDs a cell cannot show many kinds of piece, numbers or labelled regions."""
    has_counts = any(cell and cell.count is not None for cell in state.board.cells)
    return len(state.pieces) > 2 or has_counts or bool(state.board.regions)


def symbol_board(state: State, columns: int) -> list[Text]:
    """Three characters a cell, or two if there is no room."""
    board, layout = state.board, state.board.layout or Layout()
    pitch = 3 if _LABEL_COLUMNS + 3 * board.width <= columns else 2
    widths = [1 if x in layout.thin_columns else pitch for x in range(board.width)]
    grounds, legal = _grounds(state), set(marks.legal_cells(state))
    column_labels, row_labels = board.labels()
    lines = []
    for y, label in enumerate(row_labels):
        line = Text.assemble((f"{plain(label)[:2]:>2} ", "dim"))
        for x, width in enumerate(widths):
            index = y * board.width + x
            symbol, color = _look(state, index, index in legal)
            # A line runs the whole way from dot to dot.
            is_line = y in layout.thin_rows and board.cells[index] is not None
            style = f"{color} on {grounds[index]}" if grounds[index] else color
            is_movable = index in legal and board.cells[index] is not None
            shown = _centred(symbol * width if is_line else symbol, width)
            line.append(shown, f"{style} underline" if is_movable else style)
        lines.append(line)
    labels = "".join(map(_centred, map(plain, column_labels), widths))
    return [*lines, Text(" " * _LABEL_COLUMNS + labels, "dim")]


def _centred(text: str, width: int) -> str:
    return set_cell_size(text.center(width) if width > 2 else text.rjust(width), width)


def _look(state: State, index: int, is_legal: bool) -> tuple[str, str]:
    cell = state.board.cells[index]
    if cell is None:
        return "+" if is_legal else " ", _LEGAL
    piece = state.pieces.get(cell.piece)
    own = f"bright_{state.player(cell.seat).color}" if cell.seat else "white"
    symbol = plain(piece.symbol[:1]) if piece else ""
    return symbol or "?" if cell.count is None else str(cell.count), marks.own_rgb(piece) or own


def _grounds(state: State) -> list[str | None]:
    """Each cell's background: its square, its region's tint, or a mark."""
    board = state.board
    grounds = [_square(board, index) for index in range(len(board.cells))]
    for number, region in enumerate(board.regions):
        tint = region.rgb or (region.seat and _TINTS[state.player(region.seat).color])
        for y in range(region.top, region.top + region.height):
            for x in range(region.left, region.left + region.width):
                # Regions alternate in shade, which takes no rows as dividers would.
                shade = _SQUARES[number % 2]
                grounds[y * board.width + x] = _tinted(shade, tint) if tint else shade
    for index, highlight in marks.game_highlights(state):
        grounds[index] = _tinted(_SQUARES[0], highlight.rgb) if highlight.rgb else _WIN
    cursor = marks.cursor_cell(state)
    for cells, color in (
        (marks.cells_of(state, state.result.line if state.result else ()), _WIN),
        (marks.hinted_cells(state), _HINT),
        (marks.cells_of(state, state.picked), _PICKED),
        ([] if cursor is None else [cursor], _CURSOR),
    ):
        for index in cells:
            grounds[index] = color
    return grounds


def _square(board: Board, index: int) -> str | None:
    layout = board.layout or Layout()
    if index in layout.absent or layout.thin_rows or layout.thin_columns:
        return None
    return _SQUARES[sum(divmod(index, board.width)) % 2]


def _tinted(ground: str, tint: str) -> str:
    pairs = zip(bytes.fromhex(ground[1:]), bytes.fromhex(tint[1:]), strict=True)
    return "#" + bytes(round(old + (new - old) * _TINT_SHARE) for old, new in pairs).hex()
