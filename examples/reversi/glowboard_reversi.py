"""Reversi: trap a line of the other side's discs between two of yours, and they turn over."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

from glowboard.games import Game, Outcome, Piece

PASS = -1
EVERY_CELL = (1 << 64) - 1
NOT_LEFT, NOT_RIGHT = 0xFEFE_FEFE_FEFE_FEFE, 0x7F7F_7F7F_7F7F_7F7F
CORNERS = 0x8100_0000_0000_0081
# For each direction: how far a step moves a cell's bit, and where it can land without wrapping.
DIRECTIONS = [(step, NOT_LEFT) for step in (-7, 1, 9)]
DIRECTIONS += [(step, NOT_RIGHT) for step in (-9, -1, 7)]
DIRECTIONS += [(step, EVERY_CELL) for step in (-8, 8)]


class Discs(NamedTuple):
    """Sets of cells, as bits in reading order. `mine` belongs to `side`, who is to move."""

    mine: int
    theirs: int
    side: int


def runs(origins: int, theirs: int) -> Iterator[tuple[int, int]]:
    """In each direction: their discs that run on from the origins, and the cells just beyond."""
    for step, landing in DIRECTIONS:
        run, beyond, edge = 0, 0, origins
        while edge:
            edge = (edge << step if step > 0 else edge >> -step) & landing
            beyond |= edge & ~theirs if run else 0
            edge &= theirs
            run |= edge
        yield run, beyond


def openings(mine: int, theirs: int) -> int:
    """The empty cells where a disc of mine would turn some of theirs."""
    cells = 0
    for _, beyond in runs(mine, theirs):
        cells |= beyond
    return cells & ~mine


class Reversi(Game[Discs, int]):
    id = "reversi"
    title = "Reversi"
    sides = ("Discs", "Rings")
    width = height = 8
    checkered = True
    match_games = 1
    pieces: ClassVar[Mapping[str, Piece]] = {
        "disc": Piece("disc", "●", ((".#.", "###", ".#."), (".##.", "####", "####", ".##."))),
        "ring": Piece("ring", "○", ((".#.", "#.#", ".#."), (".##.", "#..#", "#..#", ".##."))),
    }

    def start(self) -> Discs:
        return Discs(mine=1 << 27 | 1 << 36, theirs=1 << 28 | 1 << 35, side=0)

    def to_move(self, position: Discs) -> int:
        return position.side

    def legal_moves(self, position: Discs) -> list[int]:
        cells = openings(position.mine, position.theirs)
        return [cell for cell in range(64) if cells >> cell & 1] or [PASS]

    def play(self, position: Discs, move: int) -> Discs:
        mine, theirs, side = position
        disc = 0 if move == PASS else 1 << move
        turned = sum(run for run, beyond in runs(disc, theirs) if beyond & mine)
        return Discs(theirs ^ turned, mine | turned | disc, 1 - side)

    def outcome(self, position: Discs) -> Outcome | None:
        mine, theirs, side = position
        if openings(mine, theirs) or openings(theirs, mine):
            return None
        if lead := mine.bit_count() - theirs.bit_count():
            return Outcome(side if lead > 0 else 1 - side, "most_discs")
        return Outcome(None, "equal_discs")

    def cells(self, position: Discs) -> list[tuple[int, str] | None]:
        discs, rings = position[position.side], position[1 - position.side]
        return [
            (0, "disc") if discs >> cell & 1 else (1, "ring") if rings >> cell & 1 else None
            for cell in range(64)
        ]

    def move_text(self, move: int) -> str:
        return "pass" if move == PASS else self.cell_name(move)

    def evaluate(self, position: Discs) -> float:
        """Corners can never be turned, and having moves to choose from wins the middle game."""
        mine, theirs, _ = position
        corners = (mine & CORNERS).bit_count() - (theirs & CORNERS).bit_count()
        freedom = openings(mine, theirs).bit_count() - openings(theirs, mine).bit_count()
        return (12 * corners + freedom) / 120
