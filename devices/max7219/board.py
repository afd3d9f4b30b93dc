"""A board in one colour: shapes and blinking tell the seats and the cursor apart."""

from typing import NamedTuple

from glowboard.devices.common.timing import hint_is_lit
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.state import Board, State

MATRIX_SIZE = 8

Frame = frozenset[tuple[int, int]]  # the lit pixels, as (x, y) from the top left

_SQUARE = ((0, 0), (1, 0), (0, 1), (1, 1))
_SHAPES = {1: _SQUARE, 2: ((0, 0), (1, 1)), None: ((0, 1), (1, 1))}
_ORBIT = ((0, 0), (1, 0), (1, 1), (0, 1))


class Grid(NamedTuple):
    size: int
    origins: list[tuple[int, int]]

    def shape(self, index: int, offsets: tuple[tuple[int, int], ...] = _SQUARE) -> Frame:
        left, top = self.origins[index]
        return frozenset((left + x, top + y) for x, y in (offsets if self.size > 1 else [(0, 0)]))


def fits(board: Board) -> bool:
    return max(board.width, board.height) <= MATRIX_SIZE


def grid_of(board: Board) -> Grid:
    """3×3 has cells of 2×2 at 0, 3 and 6; larger boards lose the gaps, and then the size."""
    longer = max(board.width, board.height)
    size, pitch = (2, 3) if longer <= 3 else (2, 2) if longer == 4 else (1, 1)
    left, top = (
        (MATRIX_SIZE - pitch * (cells - 1) - size + 1) // 2 for cells in (board.width, board.height)
    )
    rows, columns = range(board.height), range(board.width)
    return Grid(size, [(left + pitch * x, top + pitch * y) for y in rows for x in columns])


def draw_pieces(state: State, now: float) -> Frame:
    """Seat 1 is a square and seat 2 a diagonal. At one pixel a cell, seat 2 blinks instead."""
    grid = grid_of(state.board)
    winking = grid.size == 1 and now % 1.5 >= 1.1
    return frozenset().union(
        *(
            grid.shape(index, _SHAPES[cell.seat])
            for index, cell in enumerate(state.board.cells)
            if cell and not (winking and cell.seat == 2)
        )
    )


def draw_playing(state: State, now: float, since_focus: float, since_alert: float) -> Frame:
    frame, grid = draw_pieces(state, now), grid_of(state.board)
    indices = cell_indices(state.board.width, state.board.height)
    if hint_is_lit(since_alert):
        hinted = [each.cell for each in state.highlights if each.kind == "hint"]
        for index in (indices[cell] for cell in hinted if cell in indices):
            frame ^= grid.shape(index)
    cursor = indices.get(state.cursor or "")
    if cursor is None or (state.to_move and state.player(state.to_move).kind == "computer"):
        return frame
    if grid.size > 1:  # one dot that circles its cell, as no piece does
        return frame ^ grid.shape(cursor, (_ORBIT[int(since_focus / 0.15) % 4],))
    pixel = grid.shape(cursor)
    return frame | pixel if since_focus % 0.5 < 0.3 else frame - pixel


def draw_result(state: State, now: float, elapsed: float) -> Frame:
    """The final board, with its winning line blinking."""
    frame, grid = draw_pieces(state, now), grid_of(state.board)
    indices = cell_indices(state.board.width, state.board.height)
    line = state.result.line if state.result and elapsed % 1 >= 0.7 else ()
    return frame.difference(*(grid.shape(indices[cell]) for cell in line if cell in indices))
