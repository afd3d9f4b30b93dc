"""A position as plain data: all that a table needs from its game."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from glowboard.games.check.answers import Picks
from glowboard.games.game import CHANCE
from glowboard.host.loader import Variant
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.state import BACK, Board, Highlight, Piece, Result, SeatNumber


class Picture(Struct, frozen=True):
    """The position after `moves`, which are as the game spells them.

    In real time `moves` and `moved_by` are empty, so that a tick costs no more as a game goes on.

    order: the seat of each side. `sides`, `side_pieces` and `scores` go by side.
    moved_by: the side that made each move, or `CHANCE`.
    added: the chance and tick moves that `advance` played.
    roll: the dice since a player last moved.
    tick_seconds: how long until the next tick. is_chance: chance has yet to move.
    spared: the seats that would draw, and not lose, by resigning or running out of time.
    last_move, last_picks: the last move in words, and its picks.
    recent: the last few moves, as a move list writes them.
    legal: the picks of each legal move, by its text.
    board_digest: a hash of the cells, to tell whether a replay of the moves leads here again.
    """

    variant: Variant
    order: tuple[SeatNumber, ...]
    moves: tuple[str, ...]
    moved_by: tuple[int, ...]
    last_move: str | None
    last_picks: Picks
    recent: tuple[str, ...]
    to_move: SeatNumber
    result: Result | None
    legal: dict[str, Picks]
    first_picks: Picks
    board: Board
    board_digest: int
    pieces: dict[str, Piece]
    highlights: tuple[Highlight, ...]
    sides: tuple[str, ...]
    side_pieces: tuple[str, ...] | None
    scores: tuple[int, ...] | None
    status: str | None
    spared: tuple[SeatNumber, ...]
    added: tuple[str, ...]
    roll: tuple[int, ...]
    tick_seconds: float | None
    is_chance: bool

    def movers(self) -> Iterator[SeatNumber]:
        """The seat that made each move since chance's last move, the latest first."""
        sides = takewhile(CHANCE.__ne__, reversed(self.moved_by))
        return (self.order[side] for side in sides)

    def side_of(self, seat: SeatNumber) -> int:
        return self.order.index(seat)

    @property
    def points(self) -> tuple[int, ...] | None:
        """The scores by seat."""
        scores = self.scores
        return scores and tuple(scores[self.side_of(seat)] for seat in sorted(self.order))

    def choices(self, picked: Picks) -> Picks:
        if not picked:
            return self.first_picks
        depth = len(picked)
        onward = (path[depth] for path in self.legal.values() if path[:depth] == picked)
        return (*in_cursor_order(self.board, onward), BACK)

    def move_picked(self, picked: Picks) -> str | None:
        """The move that these picks complete."""
        return next((text for text, path in self.legal.items() if path == picked), None)

    def why_not(self, picks: Picks) -> str:
        """Why the last pick cannot be made, for a game that does not say."""
        board, label = self.board, self.board.label(picks[-1])
        index = cell_indices(board.width, board.height).get(picks[-1])
        if index is None:
            return f"'{label}' is not one of the choices"
        if len(picks) > 1:
            return f"{label} cannot follow {board.label(picks[-2])}"
        if board.gravity and all(board.cells[index % board.width :: board.width]):
            return f"column {board.labels()[0][index % board.width]} is full"
        held = board.cells[index]
        if held and held.seat and held.seat != self.to_move and self._moves_pieces():
            return f"{label} is not yours"
        is_taken = held and held.seat and not self._moves_pieces()
        return f"{label} is taken" if is_taken else f"{label} cannot be played now"

    def _moves_pieces(self) -> bool:
        cells, indices = self.board.cells, cell_indices(self.board.width, self.board.height)
        held = [cells[indices[pick]] for pick in self.first_picks if pick in indices]
        return any(each and each.seat == self.to_move for each in held)


class Effect(Struct, frozen=True):
    """What a move does to real pieces: the cells that it `clears` and `fills`.

    swaps: the move's picks that are occupied both before and after, as in a capture.
    cells: every cell that the move picks or changes, so that a hand may touch it.
    may_go_on: another legal move includes this one's picks or changes, and adds more.
    """

    clears: frozenset[str]
    fills: frozenset[str]
    swaps: frozenset[str]
    cells: frozenset[str]
    may_go_on: bool


def in_cursor_order(board: Board, picks: Iterable[str]) -> Picks:
    """Cells in reading order, or left to right under gravity; then words, in the game's order."""
    rank = _ranks(board.width, board.height, board.gravity).__getitem__
    return tuple(sorted(dict.fromkeys(picks), key=rank))


class _Ranks(dict[str, int]):
    def __missing__(self, _word: str) -> int:
        return len(self)


@lru_cache(maxsize=64)
def _ranks(width: int, height: int, gravity: bool) -> Mapping[str, int]:
    period = width if gravity else width * height
    return _Ranks({name: index % period for name, index in cell_indices(width, height).items()})
