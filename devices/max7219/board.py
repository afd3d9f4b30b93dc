"""A board in one colour: shapes and blinking tell the seats and the marks apart."""

from math import ceil
from typing import NamedTuple

from glowboard.devices.common import marks, words
from glowboard.devices.common.scene import SHORT_OF_TIME_SECONDS, Scene
from glowboard.devices.common.timing import hint_is_lit
from glowboard.protocol.state import Board, Cell, State

MATRIX_SIZE = 8
MOST_SEATS = 2

Frame = frozenset[tuple[int, int]]  # the lit pixels, as (x, y) from the top left
Offsets = tuple[tuple[int, int], ...]

_SHAPES = {1: ((0, 0), (1, 0), (0, 1), (1, 1)), 2: ((0, 0), (1, 1)), None: ((0, 1), (1, 1))}
_ORBIT = ((0, 0), (1, 0), (1, 1), (0, 1))
_CORNERS = frozenset((x, y) for x in (0, MATRIX_SIZE - 1) for y in (0, MATRIX_SIZE - 1))
_CROSSINGS = ((2, 2), (5, 2), (5, 5), (2, 5))  # of the gaps in a 3×3 board


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def is_square(self) -> bool:
        """Whether the box is 2×2, which is room for a seat's shape."""
        return self.width == self.height == 2

    def at(self, offsets: Offsets) -> Frame:
        return frozenset((self.left + x, self.top + y) for x, y in offsets)

    def filled(self, count: int = MATRIX_SIZE**2) -> Frame:
        """`count` of the box's pixels, from the bottom up."""
        pixels = [(x, y) for y in range(self.height)[::-1] for x in range(self.width)]
        return self.at(tuple(pixels[: max(count, 0)]))


def fits(board: Board) -> bool:
    return max(board.width, board.height) <= MATRIX_SIZE


def boxes_of(board: Board) -> list[Box]:
    """Cells are 2×2 with gaps up to a 3×3 board, 2×2 without gaps up to 4×4, then one pixel.

    On a wide board with counts, the cells of each column share its whole height, as bars.
    """
    longer = max(board.width, board.height)
    size, pitch = (2, 3) if longer <= 3 else (2, 2) if longer == 4 else (1, 1)
    left, top = (
        (MATRIX_SIZE - pitch * (cells - 1) - size + 1) // 2 for cells in (board.width, board.height)
    )
    rows, columns = range(board.height), range(board.width)
    boxes = [Box(left + pitch * x, top + pitch * y, size, size) for y in rows for x in columns]
    absent = board.layout.absent if board.layout else ()
    if marks.has_bars(board):
        for column in columns:
            cells = marks.column_cells(board.width, board.height, absent, column)
            for place, index in enumerate(cells):
                step = (MATRIX_SIZE + 1) // len(cells)
                boxes[index] = boxes[index]._replace(top=place * step, height=step - 1)
    return [Box(0, 0, 0, 0) if index in absent else box for index, box in enumerate(boxes)]


def draw_pieces(state: State, boxes: list[Box], now: float) -> Frame:
    """Seat 1 is a square and seat 2 a diagonal. With no room for shapes, seat 2 blinks.

    In real time, neutral pieces with no room for a shape blink quickly, unlike the players'.
    """
    winking: set[int | None] = {2} if now % 1.5 >= 1.1 else set()
    has_own = any(each and each.seat for each in state.board.cells)
    if state.real_time and has_own and now % 0.5 >= 0.3:
        winking.add(None)

    def piece(cell: Cell, box: Box) -> Frame:
        if cell.count is not None:
            return box.filled(cell.count)
        if box.is_square:
            return box.at(_SHAPES[cell.seat])
        return frozenset() if cell.seat in winking else box.filled()

    held = zip(state.board.cells, boxes, strict=True)
    return frozenset().union(*(piece(cell, box) for cell, box in held if cell))


def draw_playing(state: State, scene: Scene, now: float) -> Frame:
    boxes, since_focus = boxes_of(state.board), now - scene.focus_at
    track, left = _clock_track(state, boxes), scene.seconds_left(state.to_move, now)
    frame = draw_pieces(state, boxes, now).union(track[: ceil(len(track) * scene.share_left(now))])
    is_short = left is not None and left < SHORT_OF_TIME_SECONDS and not track
    if (is_short or words.has_fault(state)) and now % 1 < 0.2:
        frame ^= _CORNERS
    # Legal cells, highlights and the hint each blink at their own rhythm, to tell them apart.
    inverted = set(marks.legal_cells(state) if since_focus % 2 >= 1.85 else ())
    if (now - scene.turn_at) % 1.2 >= 0.7:
        inverted.update(index for index, _ in marks.game_highlights(state))
    if hint_is_lit(now - scene.alert_at):
        inverted.update(marks.hinted_cells(state))
    for index in inverted:
        frame ^= boxes[index].filled()
    if (arrow := words.arrow_in_focus(state)) and since_focus % 0.5 < 0.3:
        frame ^= frozenset(marks.edge_mark(arrow, 0, 0, MATRIX_SIZE, MATRIX_SIZE))
    cursor = marks.cursor_cell(state)
    if cursor is None:
        return frame
    box = boxes[cursor]
    if box.is_square:  # one dot that circles its cell, as no piece does
        return frame ^ box.at((_ORBIT[int(since_focus / 0.15) % 4],))
    cell = state.board.cells[cursor]
    pixels = box.filled(cell.count or 1) if cell and cell.count is not None else box.filled()
    return frame | pixels if since_focus % 0.5 < 0.3 else frame - pixels


def draw_result(state: State, now: float, elapsed: float) -> Frame:
    """The final board, with its winning line blinking."""
    boxes = boxes_of(state.board)
    line = marks.cells_of(state, state.result.line) if state.result and elapsed % 1 >= 0.7 else ()
    return draw_pieces(state, boxes, now).difference(*(boxes[index].filled() for index in line))


def _clock_track(state: State, boxes: list[Box]) -> Offsets:
    """The pixels that show the time left: the top row if free, or four between a 3×3's cells."""
    if not state.clock:
        return ()
    if all(box.top > 0 for box in boxes if box.height):
        return tuple((x, 0) for x in range(MATRIX_SIZE))
    return _CROSSINGS if state.board.width == state.board.height == 3 else ()
