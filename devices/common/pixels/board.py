"""Drawing a board: its empty cells, its pieces and the marks on them."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from glowboard.devices.common import font, marks
from glowboard.devices.common.pixels.canvas import Canvas, scale_in
from glowboard.devices.common.pixels.colors import (
    BLACK,
    FAINT,
    TEXT,
    WHITE,
    Palette,
    Rgb,
    dim,
    from_hex,
    palette_of,
)
from glowboard.devices.common.pixels.layout import GLYPH_SIZE, Box, Layout, Panel, Pixels
from glowboard.devices.common.pixels.shapes import SEAT_GLYPHS, Shape, shape_of
from glowboard.devices.common.words import points
from glowboard.protocol.state import Board, Cell, Piece, State

TINT_LEVEL = 0.24
TALL_TINT_LEVEL = 0.16  # dimmer, so that the unlit part of a bar does not look lit
DIVIDER = dim(WHITE, 0.38)
_LEAST_RUN = 3  # pixels of edge; fewer would look like a piece

Shade = Callable[[int, Cell, Rgb], Rgb]


class _Sprite(NamedTuple):
    cell: Cell
    color: Rgb
    shape: Shape
    pixels: Pixels


class BoardPainter:
    """Draws the frames of one state. Cells are indices in reading order."""

    def __init__(self, panel: Panel, layout: Layout, state: State) -> None:
        self.panel, self.layout, self.state = panel, layout, state
        self.palette = palette_of(state)
        self._sprites = {
            index: self._sprite(index, cell)
            for index, cell in enumerate(state.board.cells)
            if cell and layout.cells[index]
        }
        self.legal = [index for index in marks.legal_cells(state) if layout.cells[index]]
        self.highlights = marks.game_highlights(state)
        self.hinted = marks.hinted_cells(state)
        self._background = _background(panel, layout, state.board, self.palette)
        self.border = layout.border or self._free_edge()

    def background(self, canvas: Canvas) -> None:
        canvas.frame[:] = self._background
        self._draw_points(canvas)

    def last_moves(self, canvas: Canvas) -> None:
        """Tint each `last_move` highlight that has an `rgb`, unless a plain piece hides it."""
        for each in self.state.highlights:
            if each.rgb and each.kind == "last_move":
                for index in marks.cells_of(self.state, (each.cell,)):
                    sprite = self._sprites.get(index)
                    if sprite is None or sprite.shape.figure:
                        level = 0.8 if len(self.layout.cells[index]) == 1 else 0.3
                        canvas.fill(self.layout.cells[index], dim(from_hex(each.rgb), level))

    def pieces(self, canvas: Canvas, shade: Shade) -> None:
        frame = canvas.frame
        for index, sprite in self._sprites.items():
            color = shade(index, sprite.cell, sprite.color)
            for pixels, level in sprite.shape.parts:
                shown = color if level == 1 else dim(color, level)
                for pixel in pixels:
                    frame[pixel] = shown

    def cover(self, canvas: Canvas, index: int, color: Rgb) -> None:
        """Colour a cell after its piece is drawn. A glyph or a number keeps its shape."""
        sprite, box = self._sprites.get(index), self.layout.boxes[index]
        side = min(box.width, box.height)
        if sprite and sprite.shape.figure:
            canvas.fill(_floor(self.panel, self.layout, box), dim(color, 0.35))
            canvas.fill(sprite.pixels, color)
        elif sprite is None and side > GLYPH_SIZE:  # a small square, unlike any piece
            canvas.fill(self.panel.pixels(box.grown(-(side // 4))), color)
        else:
            canvas.fill(self.layout.cells[index], color)

    def point_at(self, canvas: Canvas, index: int, color: Rgb) -> None:
        """Like `cover`, but a plain piece of 2×2 keeps half of its cell."""
        sprite, pixels = self._sprites.get(index), self.layout.cells[index]
        if sprite and not sprite.shape.figure and self.layout.boxes[index][2:] == (2, 2):
            canvas.fill(set(pixels).difference(sprite.pixels) or pixels[:2], color)
        else:
            self.cover(canvas, index, color)

    def dot(self, canvas: Canvas, index: int, color: Rgb) -> bool:
        """Light one pixel of a cell, if its piece can spare one. Returns whether it did."""
        sprite, box = self._sprites.get(index), self.layout.boxes[index]
        pixels = self.layout.cells[index]
        if sprite is None:
            free = pixels and (_middle(pixels, box),)
        else:
            order = pixels[::-1] if sprite.shape.figure and not self.layout.tall else pixels
            free = tuple([pixel for pixel in order if pixel not in sprite.pixels])
            if not free and len(pixels) == 4:  # three pixels still read as the piece
                free = pixels
        canvas.fill(free[:1], color)
        return bool(free)

    def ring(self, canvas: Canvas, index: int, color: Rgb) -> bool:
        """Light a cell's rim, if its piece leaves enough of it free. Returns whether it did."""
        sprite, box = self._sprites.get(index), self.layout.boxes[index]
        rim = set(self.layout.cells[index]).difference(self.panel.pixels(box.grown(-1)))
        rim.difference_update(sprite.pixels if sprite else ())
        is_enough = sprite is None or len(rim) >= 3
        canvas.fill(rim if is_enough else (), color)
        return is_enough

    def _free_edge(self) -> Pixels:
        """The outermost pixels outside the cells of pieces and legal moves, and clear of pieces."""
        if not self.layout.edge:
            return ()
        taken = {
            pixel for index in (*self._sprites, *self.legal) for pixel in self.layout.cells[index]
        }
        lit = {pixel for sprite in self._sprites.values() for pixel in sprite.pixels}
        edge = self.layout.edge
        beside = zip(edge, edge[1:] + edge[:1], edge[-1:] + edge[:-1], strict=True)
        free = {each for each, *near in beside if each not in taken and lit.isdisjoint(near)}
        runs = ([*run] for is_free, run in groupby(edge, free.__contains__) if is_free)
        return tuple([pixel for run in runs if len(run) >= _LEAST_RUN for pixel in run])

    def _sprite(self, index: int, cell: Cell) -> _Sprite:
        piece = self.state.pieces.get(cell.piece) or Piece(cell.piece, "")
        own = marks.own_rgb(piece)
        if cell.seat and len(self.state.players) > 2 and not piece.glyphs:
            piece = replace(piece, glyphs=(SEAT_GLYPHS[cell.seat - 1],))
        box, is_light = self.layout.boxes[index], _is_light(self.state.board, index)
        # Crowded pieces are shaded, which would flicker in real time or be misread as a count.
        # Crowded minor pieces are also halved, which suits pawns but not a board with a `layout`.
        is_plain = self.state.real_time or cell.count is not None
        is_plain = is_plain or (piece.minor and self.state.board.layout is not None)
        crowded = self.layout.crowded and not is_plain
        is_light = is_light and (self.palette.may_shade or cell.count is not None)
        shape = shape_of(self.panel, box, piece, cell.count, crowded, is_light)
        color = from_hex(own) if own else self.palette.side(cell.seat)
        return _Sprite(cell, color, shape, shape.pixels)

    def _draw_points(self, canvas: Canvas) -> None:
        """Draw the game's points above the board, if the panel has rows to spare."""
        text, inner = points(self.state), self.panel.inner
        if text is None or self.layout.band:
            return
        band = inner._replace(height=min(font.HEIGHT, self.layout.area.top - inner.top - 1))
        if scale_in(font.bitmap(text), band.width, band.height):
            canvas.stamp(font.bitmap(text), band, TEXT)


@lru_cache(maxsize=4)
def _background(panel: Panel, layout: Layout, board: Board, palette: Palette) -> tuple[Rgb, ...]:
    """Lines, a chequer or a dot in each empty cell, under the regions' dividers and tints."""
    canvas = Canvas(panel)
    tints = _tints(board, palette, TALL_TINT_LEVEL if layout.tall else TINT_LEVEL)
    # Dim crowded squares of several pixels, or they would compete with the pieces.
    chequer = (
        dim(palette.empty, 0.7) if layout.crowded and len(layout.cells[0]) > 1 else palette.empty
    )
    canvas.fill(layout.lines, palette.empty)
    canvas.fill(layout.dividers, DIVIDER)
    absent = board.layout.absent if board.layout else ()
    thin_rows = board.layout.thin_rows if board.layout else ()
    thin_columns = board.layout.thin_columns if board.layout else ()
    for index, (box, pixels) in enumerate(zip(layout.boxes, layout.cells, strict=True)):
        row, column = divmod(index, board.width)
        is_empty = board.cells[index] is None
        if index in absent:
            continue
        if index in tints:
            canvas.fill(_floor(panel, layout, box), tints[index])
            if is_empty and board.layout and board.layout.offset_rows and len(pixels) > 1:
                canvas.frame[_middle(pixels, box)] = DIVIDER
        elif board.layout and board.layout.links:
            canvas.fill(
                [_middle(pixels, box)] if is_empty else pixels, DIVIDER if is_empty else BLACK
            )
        elif board.checkered:
            is_clear = is_empty or min(box.width, box.height) >= GLYPH_SIZE
            canvas.fill(pixels, chequer if _is_light(board, index) and is_clear else BLACK)
        elif thin_rows or thin_columns:
            is_dot = row in thin_rows and column in thin_columns
            canvas.fill(pixels if is_dot else (), DIVIDER)
        elif is_empty and not layout.lines:
            # Dim one-pixel cells, or a field of grey pixels would hide the dividers.
            is_lone = layout.dividers and len(pixels) == 1
            canvas.frame[_middle(pixels, box)] = dim(FAINT, 0.75) if is_lone else palette.empty
    return tuple(canvas.frame)


def _is_light(board: Board, index: int) -> bool:
    row, column = divmod(index, board.width)
    return (board.height - row + column) % 2 == 0


def _tints(board: Board, palette: Palette, level: float) -> dict[int, Rgb]:
    grounds = board.layout.grounds if board.layout else ()
    return {index: dim(from_hex(rgb), 2 * level) for index, rgb in grounds} | {
        y * board.width + x: dim(color, level)
        for region in board.regions
        if region.seat or region.rgb
        for color in [from_hex(region.rgb) if region.rgb else palette.side(region.seat)]
        for y in range(region.top, region.top + region.height)
        for x in range(region.left, region.left + region.width)
    }


def _floor(panel: Panel, layout: Layout, box: Box) -> Pixels:
    """The pixels to tint. A narrow, tall cell leaves a column dark before the next."""
    return panel.pixels(box._replace(width=1) if layout.tall and box.width == 2 else box)


def _middle(pixels: Pixels, box: Box) -> int:
    return pixels[(box.height - 1) // 2 * box.width + (box.width - 1) // 2]
