"""What every display marks on a board. Cells are indices in reading order."""

from glowboard.protocol.cells import cell_indices
from glowboard.protocol.messages import ReplayStep
from glowboard.protocol.state import Board, Highlight, Piece, SeatNumber, State

_ENGINE_KINDS = ("last_move", "win", "hint")
_DARKEST_VISIBLE = 76

# Both types have a board, pieces and highlights.
Picture = State | ReplayStep


def cells_of(state: Picture, picks: tuple[str, ...]) -> list[int]:
    """The index of each pick that names a cell. Words are skipped."""
    indices = cell_indices(state.board.width, state.board.height)
    return [indices[pick] for pick in picks if pick in indices]


def has_bars(board: Board) -> bool:
    """Whether to draw counts as bars: the board has some, and is wide enough for tall cells."""
    is_wide = board.width >= 2 * board.height
    return is_wide and any(cell and cell.count is not None for cell in board.cells)


def column_cells(width: int, height: int, absent: tuple[int, ...], column: int) -> list[int]:
    """The cells of a column that are part of the board, from the top."""
    return [index for index in range(column, width * height, width) if index not in absent]


def highlighted_cells(state: Picture, kind: str) -> list[int]:
    return cells_of(state, tuple(each.cell for each in state.highlights if each.kind == kind))


def hinted_cells(state: State) -> list[int]:
    return highlighted_cells(state, "hint")


def game_highlights(state: Picture) -> list[tuple[int, Highlight]]:
    """The highlights other than the last move, a win and a hint, each with its cell's index."""
    return [
        (index, each)
        for each in state.highlights
        if each.kind not in _ENGINE_KINDS
        for index in cells_of(state, (each.cell,))
    ]


def person_is_to_move(state: State) -> bool:
    mover = state.player(state.to_move) if state.to_move else None
    return mover is not None and mover.kind != "computer" and not mover.out


def is_looking(state: State) -> bool:
    """Whether the Look menu is open, which is shown as a cursor on the board."""
    return bool(state.menu and state.menu.kind == "look" and state.menu.ids)


def shows_board(state: State) -> bool:
    in_game = state.phase not in ("welcome", "setup") and not state.asleep
    return in_game and (state.menu is None or is_looking(state))


def cursor_cell(state: State) -> int | None:
    if state.menu and is_looking(state):
        pick: str | None = state.menu.ids[state.menu.index]
    else:
        pick = state.cursor if person_is_to_move(state) else None
    return cell_indices(state.board.width, state.board.height).get(pick or "")


def legal_cells(state: State) -> list[int]:
    """The cells that a person may pick next. Empty if obvious: any cell, empty cell or column."""
    board = state.board
    if not person_is_to_move(state) or is_looking(state) or board.gravity:
        return []
    cells = cells_of(state, state.choices)
    present = set(range(len(board.cells))).difference(board.layout.absent if board.layout else ())
    empty = {index for index in present if board.cells[index] is None}
    return cells if state.picked or set(cells) not in (empty, present) else []


def edge_mark(arrow: str, left: int, top: int, width: int, height: int) -> list[tuple[int, int]]:
    """The pixels, as (x, y), in the middle of the side of a box that an arrow points at."""
    if arrow in ("left", "right"):
        x = left if arrow == "left" else left + width - 1
        return [(x, top + y) for y in range(3 * height // 8, height - 3 * height // 8)]
    y = top if arrow == "up" else top + height - 1
    return [(left + x, y) for x in range(3 * width // 8, width - 3 * width // 8)]


def own_rgb(piece: Piece | None) -> str | None:
    """A piece's own colour. Lights cannot show black, so a dark piece takes its player's."""
    is_visible = piece and piece.rgb and max(bytes.fromhex(piece.rgb[1:])) > _DARKEST_VISIBLE
    return piece.rgb if piece and is_visible else None


def side_rgb(state: State, seat: SeatNumber) -> str | None:
    """The colour of a player's pieces, or None if they take the player's colour."""
    key = state.player(seat).piece
    key = key or next((cell.piece for cell in state.board.cells if cell and cell.seat == seat), "")
    return own_rgb(state.pieces.get(key))
