"""Drawing a board: its empty cells, its pieces and the marks on them."""

from collections.abc import Callable
from functools import lru_cache

from glowboard.devices.neopixel_grid.canvas import Bitmap, Canvas, bitmap_offsets, scale_in
from glowboard.devices.neopixel_grid.colors import FAINT, Rgb, dim, from_hex, piece_color
from glowboard.devices.neopixel_grid.layout import GLYPH_SIZE, Layout
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.state import Cell, State

MINOR_LEVEL = 0.5

Shade = Callable[[int, Cell, Rgb], Rgb]


class BoardPainter:
    """Cells are indices in reading order."""

    def __init__(self, canvas: Canvas, layout: Layout, state: State) -> None:
        self.canvas, self.layout, self.state = canvas, layout, state
        self.indices = cell_indices(state.board.width, state.board.height)
        self._glyphs = {
            name: _glyph_offsets(piece.glyphs, layout.size, canvas.panel.width)
            for name, piece in state.pieces.items()
        }

    def marked(self, kind: str) -> list[int]:
        cells = (each.cell for each in self.state.highlights if each.kind == kind)
        return [self.indices[cell] for cell in cells if cell in self.indices]

    def has_glyph(self, index: int) -> bool:
        cell = self.state.board.cells[index]
        return bool(cell and self._glyphs.get(cell.piece))

    def background(self) -> None:
        """Mark the empty cells: lines, a chequer, or a dot in each."""
        board, layout = self.state.board, self.layout
        self.canvas.fill(layout.lines, FAINT)
        if layout.lines:
            return
        dot = (layout.size - 1) // 2 * (layout.size + 1)
        for index, pixels in enumerate(layout.cells):
            if board.checkered:
                row, column = divmod(index, board.width)
                if (board.height - row + column) % 2 == 0:
                    self.canvas.fill(pixels, FAINT)
            elif board.cells[index] is None:
                self.canvas.frame[pixels[dot]] = FAINT

    def last_moves(self) -> list[tuple[int, Rgb]]:
        """The cells of recent moves that come with a colour of their own."""
        return [
            (self.indices[each.cell], from_hex(each.rgb))
            for each in self.state.highlights
            if each.rgb and each.kind == "last_move" and each.cell in self.indices
        ]

    def underlay(self, index: int, color: Rgb) -> None:
        """Colour a cell before its piece is drawn. A piece with no glyph hides it."""
        self.canvas.fill(
            self.layout.cells[index], dim(color, 0.45 if self.has_glyph(index) else 0.8)
        )

    def pieces(self, shade: Shade) -> None:
        state, layout = self.state, self.layout
        colors: dict[Cell, Rgb] = {}
        # A long row of plain squares that touch cannot be counted, so each gets a darker corner.
        notched = layout.size == 2 and not layout.lines and state.board.width > 4
        for index, cell in enumerate(state.board.cells):
            if cell is None:
                continue
            if cell not in colors:
                colors[cell] = self._color_of(cell)
            color = shade(index, cell, colors[cell])
            if glyph := self._glyphs.get(cell.piece):
                origin = layout.origins[index]
                self.canvas.fill([origin + offset for offset in glyph], color)
            else:
                self.canvas.fill(layout.cells[index], color)
                if notched:
                    self.canvas.frame[layout.cells[index][1]] = dim(color, 0.5)

    def cover(self, index: int, color: Rgb) -> None:
        """Colour a cell after its piece is drawn. A glyph keeps its shape."""
        cell = self.state.board.cells[index]
        pixels, size = self.layout.cells[index], self.layout.size
        if cell and (glyph := self._glyphs.get(cell.piece)):
            self.canvas.fill(pixels, dim(color, 0.35))
            self.canvas.fill([pixels[0] + offset for offset in glyph], color)
        elif cell is None and size > GLYPH_SIZE:  # a small square, unlike any piece
            inset = range(size // 4, size - size // 4)
            self.canvas.fill([pixels[y * size + x] for y in inset for x in inset], color)
        else:
            self.canvas.fill(pixels, color)

    def _color_of(self, cell: Cell) -> Rgb:
        piece = self.state.pieces.get(cell.piece)
        color = piece_color(self.state, cell.seat, piece)
        is_plain_minor = piece and piece.minor and not self._glyphs[cell.piece]
        return dim(color, MINOR_LEVEL) if is_plain_minor else color


@lru_cache(maxsize=64)
def _glyph_offsets(glyphs: tuple[Bitmap, ...], size: int, stride: int) -> tuple[int, ...]:
    """The pixels of the largest glyph that fits a cell."""
    fitting = [glyph for glyph in glyphs if scale_in(glyph, size, size)]
    if size < GLYPH_SIZE or not fitting:
        return ()
    return bitmap_offsets(max(fitting, key=len), size, size, stride)
