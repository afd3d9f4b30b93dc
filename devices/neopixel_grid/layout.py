"""Where a board's cells, lines and border fall on a panel. A pixel is an index in reading order."""

from functools import lru_cache
from typing import Literal, NamedTuple

from glowboard.protocol.state import Board

GLYPH_SIZE = 3

Pixels = tuple[int, ...]


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


class Panel(NamedTuple):
    """The outermost pixels are a `ring` of their own, `shared` with the board, or no border."""

    width: int
    height: int
    border: Literal["ring", "shared", "none"] = "shared"

    @property
    def whole(self) -> Box:
        """All that can show a picture."""
        return self.inner if self.border == "ring" else Box(0, 0, self.width, self.height)

    @property
    def inner(self) -> Box:
        return Box(1, 1, self.width - 2, self.height - 2)

    @property
    def corners(self) -> Pixels:
        return 0, self.width - 1, self.width * (self.height - 1), self.width * self.height - 1

    def pixels(self, box: Box) -> Pixels:
        return _pixels(self.width, box)

    def ring(self) -> Pixels:
        """Clockwise from the top left."""
        return _ring(self.width, self.height)


class Layout(NamedTuple):
    """`origins` has each cell's top left pixel, and `cells` all of its pixels."""

    size: int
    origins: Pixels
    cells: tuple[Pixels, ...]
    lines: Pixels
    border: Pixels


def layout_of(panel: Panel, board: Board) -> Layout | None:
    """None if the board does not fit."""
    return _layout(panel, board.width, board.height, board.checkered, board.gravity)


@lru_cache(maxsize=16)
def _layout(panel: Panel, columns: int, rows: int, checkered: bool, gravity: bool) -> Layout | None:
    ringed = panel.border != "none" and columns <= panel.width - 2 and rows <= panel.height - 2
    room = panel.inner if ringed else panel.whole
    size = min(room.width // columns, room.height // rows)
    if size < 1:
        return None
    lined_size = min((room.width + 1) // columns, (room.height + 1) // rows) - 1
    lined = not checkered and lined_size > 1 and lined_size >= min(size, GLYPH_SIZE)
    size = lined_size if lined else size
    xs = _starts(room.left, room.width, columns, size, lined)
    ys = _starts(room.top, room.height, rows, size, lined)
    area = Box(xs[0], ys[0], xs[-1] + size - xs[0], ys[-1] + size - ys[0])
    cells = tuple(panel.pixels(Box(x, y, size, size)) for y in ys for x in xs)
    between = set(panel.pixels(area)).difference(*cells)
    border = panel.ring() if ringed else _free_strips(panel, area)
    if gravity and panel.border == "shared":  # a lit row below would read as a row of pieces
        border = tuple(pixel for pixel in border if pixel < panel.width * (panel.height - 1))
    origins = tuple(cell[0] for cell in cells)
    return Layout(size, origins, cells, tuple(sorted(between)) if lined else (), border)


def _starts(start: int, room: int, count: int, size: int, lined: bool) -> list[int]:
    """Where each cell begins along one axis. An odd spare pixel goes before the board."""
    spare = room - count * size
    if lined:
        gaps = list(range(count))
    elif size >= GLYPH_SIZE and count % 2 == 0 and spare >= count - 2:
        # Glyphs that touch are hard to read: with one gap too few, only the middle pair touches.
        gaps = [cell - (spare == count - 2 and cell >= count // 2) for cell in range(count)]
    else:
        gaps = [0] * count
    first = start + (spare - gaps[-1] + 1) // 2
    return [first + cell * size + gap for cell, gap in enumerate(gaps)]


def _free_strips(panel: Panel, area: Box) -> Pixels:
    """The outermost rows that the board leaves free, or else such columns."""
    if panel.border == "none":
        return ()
    rows = [y for y in (0, panel.height - 1) if not 0 <= y - area.top < area.height]
    columns = [x for x in (0, panel.width - 1) if not 0 <= x - area.left < area.width]
    strips = [Box(0, y, panel.width, 1) for y in rows]
    strips = strips or [Box(x, 0, 1, panel.height) for x in columns]
    return tuple(pixel for strip in strips for pixel in panel.pixels(strip))


@lru_cache(maxsize=1024)
def _pixels(stride: int, box: Box) -> Pixels:
    return tuple(
        y * stride + x
        for y in range(box.top, box.top + box.height)
        for x in range(box.left, box.left + box.width)
    )


@lru_cache(maxsize=16)
def _ring(width: int, height: int) -> Pixels:
    last = width * height - 1
    top, right = range(width), range(width - 1, last, width)
    bottom, left = range(last, last - width, -1), range(last - width + 1, 0, -width)
    return tuple(dict.fromkeys([*top, *right, *bottom, *left]))
