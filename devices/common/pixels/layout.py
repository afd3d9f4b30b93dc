"""Where a board's cells, lines and border fall on a panel. A pixel is an index in reading order."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

from glowboard.devices.common import marks
from glowboard.protocol import state
from glowboard.protocol.state import Board

GLYPH_SIZE = 3

Pixels = tuple[int, ...]
Spans = list[tuple[int, int]]  # the start and length of each column, or of each row


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    def grown(self, by: int) -> "Box":
        return Box(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)


class Panel(NamedTuple):
    """The `border` is a separate `ring` of pixels, is `shared` with the board, or is `none`."""

    width: int
    height: int
    border: Literal["ring", "shared", "none"] = "shared"

    @property
    def whole(self) -> Box:
        """The area that can show a picture: everything but a separate ring."""
        return self.inner if self.border == "ring" else Box(0, 0, self.width, self.height)

    @property
    def inner(self) -> Box:
        return Box(1, 1, self.width - 2, self.height - 2)

    @property
    def corners(self) -> Pixels:
        return 0, self.width - 1, self.width * (self.height - 1), self.width * self.height - 1

    def pixels(self, box: Box) -> Pixels:
        """The box's pixels, clipped to the panel."""
        return _pixels(self, box)

    def ring(self) -> Pixels:
        """The outermost pixels, clockwise from the top left."""
        return _ring(self.width, self.height)


class Layout(NamedTuple):
    """Each cell has a box, and its pixels in `cells`. An absent cell may have none.

    `lines` run between cells and `dividers` round regions. Where the board leaves no `border`,
    `edge` has the panel's outermost pixels. `crowded` cells touch, and are too many to count.
    `tall` cells are stretched to show their counts. A `band` above the board has dice or words.
    """

    area: Box
    boxes: tuple[Box, ...]
    cells: tuple[Pixels, ...]
    lines: Pixels
    dividers: Pixels
    border: Pixels
    edge: Pixels
    crowded: bool
    tall: bool
    band: Box | None = None


class _Axis(NamedTuple):
    """A board's columns or rows. `thin` ones are a pixel wide. `cuts` are the edges of regions."""

    cells: int
    thin: frozenset[int]
    cuts: frozenset[int]

    def size_in(self, room: int, gaps: int = 0) -> int:
        return (room - gaps - len(self.thin)) // (self.cells - len(self.thin))

    def spans(self, start: int, room: int, size: int, gaps: Iterable[int]) -> Spans:
        """Centre the cells, with a blank pixel before each in `gaps`. An odd pixel goes first."""
        before = Counter(gaps)
        lengths = [1 if each in self.thin else size for each in range(self.cells)]
        ends = list(accumulate(length + before[each] for each, length in enumerate(lengths)))
        first = start + (room - ends[-1] + 1) // 2
        return [(first + end - length, length) for end, length in zip(ends, lengths, strict=True)]

    def spare_gaps(self, room: int, size: int) -> Iterable[int]:
        """Gaps that keep glyphs apart. If there is room for all but one, the middle pair touch."""
        spare = room - self.cells * size
        if self.thin or size < GLYPH_SIZE or self.cells % 2 or spare < self.cells - 2:
            return ()
        return set(range(1, self.cells)) - {self.cells // 2 if spare == self.cells - 2 else 0}


class _Outline(NamedTuple):
    """The properties of a board that decide its layout."""

    width: int
    height: int
    checkered: bool
    gravity: bool
    layout: state.Layout
    regions: tuple[Box, ...]
    tall: bool

    def axes(self) -> tuple[_Axis, _Axis]:
        def axis(count: int, thin: tuple[int, ...], edges: Iterable[int]) -> _Axis:
            some_thin = frozenset(thin if len(set(thin)) < count else ())
            return _Axis(count, some_thin, frozenset(edges) - {0, count})

        xs = (x for box in self.regions for x in (box.left, box.left + box.width))
        ys = (y for box in self.regions for y in (box.top, box.top + box.height))
        layout = self.layout
        return axis(self.width, layout.thin_columns, xs), axis(self.height, layout.thin_rows, ys)


_PLAIN = state.Layout()


def layout_of(
    panel: Panel, board: Board, has_dice: bool = False, has_words: bool = False
) -> Layout | None:
    """None if the board does not fit."""
    regions = tuple([Box(each.left, each.top, each.width, each.height) for each in board.regions])
    tall = marks.has_bars(board)
    size, flags = (board.width, board.height), (board.checkered, board.gravity)
    outline = _Outline(*size, *flags, board.layout or _PLAIN, regions, tall)
    rows = 5 if panel.whole.height < 24 else 8 if has_dice else 6
    banded = (has_dice or has_words) and _under_band(panel, outline, rows, 1 if has_words else 2)
    return banded or _layout(panel, outline, panel.whole)


@lru_cache(maxsize=16)
def _under_band(panel: Panel, board: _Outline, rows: int, least: int) -> Layout | None:
    """The layout under a band of `rows`. None if that shrinks cells to below `least` pixels."""
    whole = panel.whole
    rest = whole._replace(top=whole.top + rows, height=whole.height - rows)
    full = _layout(panel, board, whole)
    below = _layout(panel, board, rest) if rest.height >= 2 * rows else None
    if not (full and below) or _cell_size(below) < min(_cell_size(full), least):
        return None
    taken = {pixel for pixels in below.cells for pixel in pixels}
    sides = set(panel.pixels(rest)) if panel.border == "shared" else set(below.border)
    border = [each for each in panel.ring() if each in sides and each not in taken]
    if panel.border == "shared":  # two upright strips: a lit row below would read as cells
        border = [each for each in border if each % panel.width in (0, panel.width - 1)]
    return below._replace(band=whole._replace(height=rows), border=tuple(border), edge=())


def _cell_size(layout: Layout) -> int:
    return max(min(box.width, box.height) for box in layout.boxes)


@lru_cache(maxsize=16)
def _layout(panel: Panel, board: _Outline, whole: Box) -> Layout | None:
    if board.width > whole.width or board.height > whole.height:
        return None
    if board.layout.offset_rows and (slanted := _slanted(panel, board, whole)):
        return slanted
    across, down = board.axes()

    def size_in(room: Box, gaps: tuple[int, int] = (0, 0)) -> int:
        return min(across.size_in(room.width, gaps[0]), down.size_in(room.height, gaps[1]))

    # Cells of 2×2 are worth more than a ring of border.
    least = 2 if size_in(whole) >= 2 else 1
    has_ring = panel.border == "shared" and size_in(whole.grown(-1)) >= least and not board.tall
    room = whole.grown(-1) if has_ring else whole
    size, every_gap = size_in(room), (board.width - 1, board.height - 1)
    is_plain = not (board.checkered or across.thin or down.thin or board.tall)
    # Drop the lines if they leave no room for glyphs, except in regions, whose glyphs would merge.
    least_lined = 2 if board.regions else min(size, GLYPH_SIZE)
    lined = is_plain and size_in(room, every_gap) >= max(2, least_lined)
    divided = size_in(room, (len(across.cuts), len(down.cuts)))
    # Among cells of one pixel, a divider looks like more cells. A wide, dark gap does not.
    is_tiled = len(board.regions) == (len(across.cuts) + 1) * (len(down.cuts) + 1) > 1
    apart = is_tiled and size == size_in(room, (2 * len(across.cuts), 2 * len(down.cuts))) == 1
    gaps: tuple[Iterable[int], Iterable[int]]
    if apart:
        gaps = [*across.cuts] * 2, [*down.cuts] * 2
    elif lined:
        size, gaps = size_in(room, every_gap), (range(1, board.width), range(1, board.height))
    elif (across.cuts or down.cuts) and divided >= min(size, GLYPH_SIZE):
        size, gaps = divided, (across.cuts, down.cuts)
    else:
        gaps = across.spare_gaps(room.width, size), down.spare_gaps(room.height, size)
    xs = across.spans(room.left, room.width, size, gaps[0])
    ys = down.spans(room.top, room.height, size, gaps[1])
    boxes = [Box(x, y, width, height) for y, height in ys for x, width in xs]
    if board.tall:
        boxes = _tall_boxes(panel, board, whole)
    area = _around(box for box in boxes if box.width)
    cells = tuple(map(panel.pixels, boxes))
    between = set(panel.pixels(area)).difference(*cells)
    absent = set(board.layout.absent)
    present = [box for index, box in enumerate(boxes) if index not in absent]
    lines = between & {each for box in present for each in panel.pixels(box.grown(1))}
    border = panel.ring() if has_ring or panel.border == "ring" else _free_strips(panel, area)
    if board.gravity and panel.border == "shared":  # a lit row below would read as pieces
        bottom = panel.width * (panel.height - 1)
        start = border.index(bottom) if bottom in border else 0
        border = tuple(pixel for pixel in border[start:] + border[:start] if pixel < bottom)
    dividers = set() if board.tall or apart else between & _outlines(panel, board, boxes)
    if links := board.layout.links:
        lined, lines = (
            True,
            {each for one, other in links for each in _link(panel, boxes[one], boxes[other])},
        )
    touch = not lined and not any(gaps) and not (across.thin or down.thin)
    return Layout(
        area=area,
        boxes=tuple(boxes),
        cells=cells,
        # Lines as well as dividers would outweigh small cells.
        lines=tuple(sorted(lines)) if lined and (size > 2 or not dividers) else (),
        dividers=tuple(sorted(dividers)),
        border=border,
        edge=panel.ring() if not border and panel.border == "shared" and size >= 2 else (),
        crowded=touch and max(board.width, board.height) > 3,
        tall=board.tall,
    )


def _slanted(panel: Panel, board: _Outline, room: Box) -> Layout | None:
    """Hexagons: each row lies half a cell further right. None if that is too wide."""
    size = min(2 * room.width // (2 * board.width + board.height - 1), room.height // board.height)
    if not size:
        return None
    left = room.left + (room.width - size * board.width - size * (board.height - 1) // 2) // 2
    top = room.top + (room.height - size * board.height) // 2
    drawn = size - 1 if size > 2 else size  # which leaves a gap, where there is room
    boxes = tuple(
        Box(left + size * x + size * y // 2, top + size * y, drawn, drawn)
        for y in range(board.height)
        for x in range(board.width)
    )
    area = _around(boxes)
    border = panel.ring() if panel.border == "ring" else _free_strips(panel, area)
    return Layout(area, boxes, tuple(map(panel.pixels, boxes)), (), (), border, (), False, False)


def _link(panel: Panel, one: Box, other: Box) -> set[int]:
    """A straight line between the middles of two cells."""
    (x, y), (to_x, to_y) = (
        (box.left + (box.width - 1) // 2, box.top + (box.height - 1) // 2) for box in (one, other)
    )
    steps = max(abs(to_x - x), abs(to_y - y), 1)
    return {
        round(y + (to_y - y) * step / steps) * panel.width + round(x + (to_x - x) * step / steps)
        for step in range(steps + 1)
    }


def _tall_boxes(panel: Panel, board: _Outline, room: Box) -> list[Box]:
    """Share each column's height among its cells, leaving a border row at each end if it fits."""
    is_framed = panel.border == "shared" and room == panel.whole
    if is_framed and room.height - 2 >= GLYPH_SIZE * board.height:
        room = Box(0, 1, room.width, room.height - 2)

    def spans(start: int, length: int, count: int, least_apart: int) -> Spans:
        axis = _Axis(count, frozenset(), frozenset())
        if (size := axis.size_in(length, count - 1)) >= least_apart:
            return axis.spans(start, length, size, range(1, count))
        return axis.spans(start, length, axis.size_in(length), ())

    boxes = [Box(0, 0, 0, 0)] * (board.width * board.height)
    for column, (x, width) in enumerate(spans(room.left, room.width, board.width, 2)):
        cells = marks.column_cells(board.width, board.height, board.layout.absent, column)
        ys = spans(room.top, room.height, len(cells), 2) if cells else []
        for index, (y, height) in zip(cells, ys, strict=True):
            boxes[index] = Box(x, y, width, height)
    return boxes


def _around(boxes: Iterable[Box]) -> Box:
    corners = [(x, y, x + width, y + height) for x, y, width, height in boxes] or [(0, 0, 0, 0)]
    lefts, tops, rights, bottoms = zip(*corners, strict=True)
    return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def _outlines(panel: Panel, board: _Outline, boxes: list[Box]) -> set[int]:
    """The pixels just outside each region."""
    pixels: set[int] = set()
    for left, top, width, height in board.regions:
        first = top * board.width + left
        box = _around((boxes[first], boxes[first + (height - 1) * board.width + width - 1]))
        pixels |= set(panel.pixels(box.grown(1))).difference(panel.pixels(box))
    return pixels


def _free_strips(panel: Panel, area: Box) -> Pixels:
    """The panel's top and bottom rows, where the board leaves them free, or else its sides."""
    if panel.border == "none":
        return ()
    rows = [y for y in (0, panel.height - 1) if not 0 <= y - area.top < area.height]
    columns = [x for x in (0, panel.width - 1) if not 0 <= x - area.left < area.width]
    if rows:
        return tuple(pixel for pixel in panel.ring() if pixel // panel.width in rows)
    return tuple(pixel for pixel in panel.ring() if pixel % panel.width in columns)


@lru_cache(maxsize=2048)
def _pixels(panel: Panel, box: Box) -> Pixels:
    return tuple(
        y * panel.width + x
        for y in range(max(0, box.top), min(panel.height, box.top + box.height))
        for x in range(max(0, box.left), min(panel.width, box.left + box.width))
    )


@lru_cache(maxsize=16)
def _ring(width: int, height: int) -> Pixels:
    last = width * height - 1
    top, right = range(width), range(width - 1, last, width)
    bottom, left = range(last, last - width, -1), range(last - width + 1, 0, -width)
    return tuple(dict.fromkeys([*top, *right, *bottom, *left]))
