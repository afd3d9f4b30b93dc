"""A board drawn with its pieces' characters."""

from collections.abc import Collection, Sequence

from rich.cells import set_cell_size
from rich.text import Text

from glowboard.devices.common import marks
from glowboard.protocol.state import Board, Cell, Color, Layout, Piece, State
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
_STROKES = {(1, 0): "─", (0, 1): "│", (1, 1): "\\", (1, -1): "/"}
_SEAT_SYMBOLS = "■○×◇★▲"


def largest_board(columns: int, rows: int) -> tuple[int, int]:
    return max(1, (columns - _LABEL_COLUMNS) // 2), max(1, rows - 1)


def adds_to_pixels(state: State) -> bool:
    """Whether characters show more than LEDs can: many kinds of piece, numbers or regions."""
    has_counts = any(cell and cell.count is not None for cell in state.board.cells)
    return len(state.pieces) > 2 or has_counts or bool(state.board.regions)


def live_board(state: State, columns: int) -> list[Text]:
    """The board with the cursor, the picks made and the cells that may be picked."""
    colors = [player.color for player in state.players]
    picked, legal = marks.cells_of(state, state.picked), set(marks.legal_cells(state))
    return symbol_board(state, colors, columns, picked, legal, marks.cursor_cell(state))


def symbol_board(
    picture: marks.Picture,
    colors: Sequence[Color],
    columns: int,
    picked: Collection[int] = (),
    legal: Collection[int] = (),
    cursor: int | None = None,
) -> list[Text]:
    """Draw a board as lines. Cells are usually three characters wide, and at least two unless thin.

    `colors` go by seat. With none, the characters alone show the squares and tell the sides apart.
    """
    board, layout = picture.board, picture.board.layout or Layout()
    digits = max((len(str(cell.count)) for cell in board.cells if cell and cell.count), default=0)
    is_blocks = bool(colors and picture.pieces) and all(map(_is_solid, picture.pieces.values()))
    wanted = max(digits + 1, 6 if digits else 2) if is_blocks else max(3, digits + 1)
    # Hexagons take half a cell more for each row, so their cells are of an even width.
    across = board.width + (board.height // 2 if layout.offset_rows else 0)
    pitch = max(2, min(wanted + layout.offset_rows, (columns - _LABEL_COLUMNS) // across))
    pitch -= pitch % 2 * layout.offset_rows
    shift = pitch // 2 if layout.offset_rows and _LABEL_COLUMNS + pitch * across <= columns else 0
    strokes = _strokes(board)
    widths = [1 if x in layout.thin_columns else pitch for x in range(board.width)]
    grounds = _grounds(picture, colors, picked, cursor) if colors else [None] * len(board.cells)
    column_labels, row_labels = board.labels()
    lines = []
    for y, label in enumerate(row_labels):
        line = Text.assemble((f"{' ' * shift * y}{plain(label)[:2]:>2} ", "dim"))
        for x, width in enumerate(widths):
            index = y * board.width + x
            if colors:
                symbol, color = _look(picture, colors, index, index in legal)
            else:
                symbol, color = _uncolored(picture, index, width), ""
            # A line runs the whole way from dot to dot.
            is_line = y in layout.thin_rows and board.cells[index] is not None
            style = f"{color} on {grounds[index]}" if grounds[index] else color
            if is_blocks and board.cells[index] and grounds[index] in _SQUARES:
                style = f"bold {_ink_on(color) if digits else color} on {color}"
            is_movable = index in legal and board.cells[index] is not None
            shown = _centred(symbol * width if is_line else symbol, width)
            if index in strokes:
                line.append(_linked(symbol, strokes[index], index in layout.absent, width, style))
                continue
            line.append(shown, f"{style} underline" if is_movable else style)
        lines.append(line)
    labels = "".join(map(_centred, map(plain, column_labels), widths))
    return [*lines, Text(" " * (_LABEL_COLUMNS + shift * board.height) + labels, "dim")]


def _strokes(board: Board) -> dict[int, set[tuple[int, int]]]:
    """For each cell on a straight or diagonal link, the directions in which links leave it."""
    strokes: dict[int, set[tuple[int, int]]] = {}
    for one, other in map(sorted, board.layout.links if board.layout else ()):
        down, across = (
            other // board.width - one // board.width,
            other % board.width - one % board.width,
        )
        steps = max(down, abs(across))
        if steps and {down, abs(across)} <= {0, steps}:
            way = across // steps, down // steps
            for cell in range(one, other, stride := way[1] * board.width + way[0]):
                strokes.setdefault(cell, set()).add(way)
                strokes.setdefault(cell + stride, set()).add((-way[0], -way[1]))
    return strokes


def _linked(
    symbol: str, ways: set[tuple[int, int]], is_absent: bool, width: int, style: str
) -> Text:
    """Draw a cell on a link: its piece or a dot, or a stretch of line if the cell is absent."""
    x, y = max(ways)
    stroke = _STROKES.get((x, y)) or _STROKES[-x, -y]  # A stroke looks the same from either end.
    middle = stroke if is_absent else symbol.strip() or "·"
    left, right = ("─" if (way, 0) in ways else " " for way in (-1, 1))
    before = width // 2
    shown = middle, "dim" if is_absent else style
    return Text.assemble(
        (left * before, "dim"), shown, (right * (width - before - len(middle)), "dim")
    )


def _is_solid(piece: Piece) -> bool:
    """Whether the piece is a plain block of its own colour."""
    return piece.glyphs == (("#",),) and marks.own_rgb(piece) is not None


def _ink_on(ground: str) -> str:
    red, green, blue = bytes.fromhex(ground[1:]) if ground.startswith("#") else (0, 0, 0)
    return "#000000" if 2 * red + 7 * green + blue > 1150 else "#ffffff"


def _centred(text: str, width: int) -> str:
    return set_cell_size(text.center(width) if width > 2 else text.rjust(width), width)


def _look(
    picture: marks.Picture, colors: Sequence[Color], index: int, is_legal: bool
) -> tuple[str, str]:
    cell = picture.board.cells[index]
    if cell is None:
        return "+" if is_legal else " ", _LEGAL
    own = f"bright_{colors[cell.seat - 1]}" if cell.seat else "white"
    symbol = _symbol(picture, cell)
    piece = picture.pieces.get(cell.piece)
    is_plain = cell.count is None and not (piece and piece.glyphs) and not picture.board.layout
    if len(colors) > 2 and cell.seat and is_plain and _is_shared(picture, cell):
        symbol = _SEAT_SYMBOLS[cell.seat - 1]
    return symbol, marks.own_rgb(piece) or own


def _is_shared(picture: marks.Picture, cell: Cell) -> bool:
    """Whether a lower seat has a piece on the board that looks the same."""
    seats = range(1, cell.seat or 0)
    lower = (each for each in picture.board.cells if each and each.seat in seats)
    return _symbol(picture, cell) in (_symbol(picture, each) for each in lower)


def _uncolored(picture: marks.Picture, index: int, width: int) -> str:
    cells = picture.board.cells
    if (cell := cells[index]) is None:
        return "·" if _square(picture.board, index) else " "
    symbol = _symbol(picture, cell)
    if cell.count is not None or width <= 2 or not _is_shared(picture, cell):
        return symbol
    return f"({symbol})" if cell.seat == 2 else f"{symbol}{cell.seat}"


def _symbol(picture: marks.Picture, cell: Cell) -> str:
    piece = picture.pieces.get(cell.piece)
    symbol = plain(piece.symbol[:1]) if piece else ""
    return symbol or "?" if cell.count is None else str(cell.count)


def _grounds(
    picture: marks.Picture, colors: Sequence[Color], picked: Collection[int], cursor: int | None
) -> list[str | None]:
    """Each cell's background: its square, its region's tint, or a mark."""
    board = picture.board
    grounds = [_square(board, index) for index in range(len(board.cells))]
    for index, rgb in board.layout.grounds if board.layout else ():
        grounds[index] = rgb
    for number, region in enumerate(board.regions):
        tint = region.rgb or (region.seat and _TINTS[colors[region.seat - 1]])
        for y in range(region.top, region.top + region.height):
            for x in range(region.left, region.left + region.width):
                # Regions alternate in shade, since dividers would take up rows.
                shade = _SQUARES[number % 2]
                grounds[y * board.width + x] = _tinted(shade, tint) if tint else shade
    for index, highlight in marks.game_highlights(picture):
        grounds[index] = _tinted(_SQUARES[0], highlight.rgb) if highlight.rgb else _WIN
    for cells, color in (
        (marks.highlighted_cells(picture, "win"), _WIN),
        (marks.highlighted_cells(picture, "hint"), _HINT),
        (picked, _PICKED),
        ([] if cursor is None else [cursor], _CURSOR),
    ):
        for index in cells:
            grounds[index] = color
    return grounds


def _square(board: Board, index: int) -> str | None:
    layout = board.layout or Layout()
    if index in layout.absent or layout.thin_rows or layout.thin_columns or layout.links:
        return None
    row, column = divmod(index, board.width)
    return _SQUARES[(board.height - row + column) % 2]


def _tinted(ground: str, tint: str) -> str:
    pairs = zip(bytes.fromhex(ground[1:]), bytes.fromhex(tint[1:]), strict=True)
    return "#" + bytes(round(old + (new - old) * _TINT_SHARE) for old, new in pairs).hex()
