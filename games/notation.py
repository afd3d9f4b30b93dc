"""Between a game's own positions and moves, and the protocol's boards and move texts."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from glowboard.games.game import AnyGame, hooks_of
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Board, BoardRegion, Cell, SeatNumber, other_seat


def seat_of(side: int, first: SeatNumber) -> SeatNumber:
    """The seat that began the game has side 0."""
    return other_seat(first) if side else first


def board_of(game: AnyGame, position: Any, first: SeatNumber = 1) -> Board:
    cells = tuple([held and _cell(held, first) for held in game.cells(position)])
    hooks = hooks_of(game)
    regions = [
        BoardRegion(left, top, width, height, None if side is None else seat_of(side, first), rgb)
        for left, top, width, height, side, rgb in hooks.regions(position)
    ]
    flags = game.checkered, game.facing, game.gravity
    return Board(game.width, game.height, cells, *flags, hooks.layout, tuple(regions))


@lru_cache(maxsize=1024)
def _cell(held: tuple[Any, ...], first: SeatNumber) -> Cell:
    side, *piece_and_count = held
    return Cell(None if side is None else seat_of(side, first), *piece_and_count)


def find_move(game: AnyGame, position: Any, text: str) -> Any:
    """The legal move with this text, or a `Refusal` that says why there is none."""
    if game.outcome(position) is not None:
        raise Refusal("illegal_move", f"the game is over before {text}")
    moves = {game.move_text(move): move for move in game.legal_moves(position)}
    for spelling in (text, text.strip().lower()):
        if spelling in moves:
            return moves[spelling]
    meant = hooks_of(game).read_move(position, text)
    if meant is not None and (spelling := game.move_text(meant)) in moves:
        return moves[spelling]
    cell = cell_indices(game.width, game.height).get(text)
    taken = cell is not None and game.cells(position)[cell] is not None
    if taken and all(each in cell_indices(game.width, game.height) for each in moves):
        raise Refusal("illegal_move", f"{text} is taken")
    examples = ", ".join(list(moves)[:4])
    raise Refusal(
        "illegal_move", f"'{text}' is not a legal move here. Moves are written like {examples}"
    )


def replay(game: AnyGame, moves: Iterable[str]) -> Any:
    """The position after these move texts."""
    position = game.start()
    for text in moves:
        position = game.play(position, find_move(game, position, text))
    return position
