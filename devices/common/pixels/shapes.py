"""Which pixels of its cell a piece lights, so that it reads as one piece at any size."""

from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from glowboard.devices.common import font
from glowboard.devices.common.pixels.canvas import Bitmap, bitmap_offsets, scale_in
from glowboard.devices.common.pixels.layout import GLYPH_SIZE, Box, Panel, Pixels
from glowboard.protocol.state import Piece

MINOR_LEVEL = 0.55
SHADE_LEVEL = 0.68
_TALLY = 5
_FULL_COUNT = 8
# One glyph per seat, for three or more players whose pieces have none: colour alone is not enough.
SEAT_GLYPHS = (
    ("###", "###", "###"),
    ("###", "#.#", "###"),
    ("#.#", ".#.", "#.#"),
    (".#.", "#.#", ".#."),
    (".#.", "###", ".#."),
    ("#..", "##.", "###"),
)


class Shape(NamedTuple):
    """Groups of pixels, each with its share of the piece's colour.

    A `figure` is a glyph or a number, which a mark on its cell must not hide.
    """

    parts: tuple[tuple[Pixels, float], ...]
    figure: bool = False

    @property
    def pixels(self) -> Pixels:
        return tuple([pixel for pixels, _ in self.parts for pixel in pixels])


@lru_cache(maxsize=2048)
def shape_of(
    panel: Panel, box: Box, piece: Piece, count: int | None, crowded: bool, is_light: bool
) -> Shape:
    """`is_light` is true for every second cell, as on a chessboard, so neighbours can differ."""
    pixels, side = panel.pixels(box), min(box.width, box.height)
    if count is not None and (number := _number(panel, box, count, is_light)):
        return number
    # A piece with its own colour and glyph shows its count by its look, so it needs no pips.
    if count is not None and not (piece.rgb and piece.glyphs):
        return _pips(panel, box, count)
    glyphs = [glyph for glyph in piece.glyphs if scale_in(glyph, box.width, box.height)]
    if glyphs and side >= GLYPH_SIZE:
        return _figure(panel, box, max(glyphs, key=len))
    if crowded and side == 2:
        if piece.minor:  # the half nearer the middle, clear of a back row
            pixels = pixels[2:] if 2 * box.top < panel.height else pixels[:2]
        # With no room for a gap, a change of shade shows where the next piece begins.
        return Shape(((pixels, SHADE_LEVEL if is_light else 1.0),))
    if crowded and side > 2:
        pixels = panel.pixels(box._replace(width=box.width - 1, height=box.height - 1))
    is_dimmed = piece.minor and max(bytes.fromhex((piece.rgb or "#ffffff")[1:])) > 127
    return Shape(((pixels, MINOR_LEVEL if is_dimmed else 1.0),))


def _figure(panel: Panel, box: Box, bitmap: Bitmap) -> Shape:
    origin = box.top * panel.width + box.left
    offsets = bitmap_offsets(bitmap, box.width, box.height, panel.width)
    return Shape(((tuple([origin + offset for offset in offsets]), 1.0),), figure=True)


def _number(panel: Panel, box: Box, count: int, is_raised: bool) -> Shape | None:
    """The count as a figure, its digits side by side or else stacked. None if neither fits.

    In tall cells every second number stands higher, or a row of them would read as one number.
    """
    if box.height > 2 * max(box.width, font.HEIGHT):
        height = max(box.height // 2, len(str(count)) * (font.HEIGHT + 1) - 1)
        height = min(height, box.height)
        box = box._replace(top=box.top + (0 if is_raised else box.height - height), height=height)
    stacked = [row for digit in str(count) for row in (*font.bitmap(digit), "")]
    for bitmap in (font.bitmap(str(count)), tuple(stacked[:-1])):
        if scale_in(bitmap, box.width, box.height):
            return _figure(panel, box, bitmap)
    return None


def _pips(panel: Panel, box: Box, count: int) -> Shape:
    """Light `count` pixels from the bottom left, in fives. A one-pixel cell uses brightness."""
    pixels = panel.pixels(box)
    if len(pixels) == 1:
        return Shape(((pixels, 0.3 + 0.7 * min(max(count, 0), _FULL_COUNT) / _FULL_COUNT),))
    stack = [pixel for x in range(box.width) for pixel in pixels[x :: box.width][::-1]]
    lit = tuple(stack[: max(count, 0)])
    fives = [lit[start : start + _TALLY] for start in range(0, len(lit), _TALLY)]
    return Shape(tuple(zip(fives, cycle((1.0, SHADE_LEVEL)))), figure=True)
