"""The rules of Connect Four. A move is a column, and a set of cells is an integer's bits.

Bits run up each column in turn. A spare bit on top of each keeps lines from wrapping round.
"""

from collections.abc import Mapping
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from glowboard.games import Game, GameOptions, Outcome, Piece
from glowboard.games.lines import bits

Length = Annotated[int, Meta(ge=4, le=19)]

DISC = (
    (".#.", "###", ".#."),
    (".##.", "####", "####", ".##."),
    (".###.", "#####", "#####", "#####", ".###."),
    ("..###..", ".#####.", "#######", "#######", "#######", ".#####.", "..###.."),
)
RING = (
    (".#.", "#.#", ".#."),
    (".##.", "#..#", "#..#", ".##."),
    (".###.", "##.##", "#...#", "##.##", ".###."),
    ("..###..", ".#####.", "##...##", "##...##", "##...##", ".#####.", "..###.."),
)


class Size(GameOptions, frozen=True):
    width: Annotated[Length, Meta(title="Width")] = 7
    height: Annotated[Length, Meta(title="Height")] = 6


class Discs(NamedTuple):
    """`mine` belongs to the side to move."""

    mine: int = 0
    theirs: int = 0


class ConnectFour(Game[Discs, int]):
    id = "connect4"
    title = "Connect Four"
    sides = ("Discs", "Rings")
    options_type = Size
    gravity = True
    pieces: ClassVar[Mapping[str, Piece]] = {
        "disc": Piece("disc", "●", DISC),
        "ring": Piece("ring", "○", RING),
    }

    def __init__(self, options: Size) -> None:
        super().__init__(options)
        self.width, self.height = options.width, options.height
        self.stride = self.height + 1
        self.bottom = sum(1 << column * self.stride for column in range(self.width))
        self.columns = [((1 << self.height) - 1) << each for each in bits(self.bottom)]
        self.full = sum(self.columns)

    def start(self) -> Discs:
        return Discs()

    def to_move(self, position: Discs) -> int:
        return (position.mine | position.theirs).bit_count() % 2

    def legal_moves(self, position: Discs) -> list[int]:
        landings = self.landings(position)
        return [column for column, cells in enumerate(self.columns) if landings & cells]

    def play(self, position: Discs, move: int) -> Discs:
        return Discs(position.theirs, position.mine | self.landings(position) & self.columns[move])

    def outcome(self, position: Discs) -> Outcome | None:
        discs, won = position.theirs, 0
        for step in (1, self.stride - 1, self.stride, self.stride + 1):
            pairs = discs & discs >> step
            if starts := pairs & pairs >> 2 * step:
                won |= starts | starts << step | starts << 2 * step | starts << 3 * step
        if won:
            line = tuple(sorted(map(self._cell, bits(won))))
            return Outcome(1 - self.to_move(position), "line", line)
        return Outcome(None, "full") if position.mine | discs == self.full else None

    def cells(self, position: Discs) -> list[tuple[int, str] | None]:
        cells: list[tuple[int, str] | None] = [None] * (self.width * self.height)
        for side, piece in enumerate(self.pieces):
            for bit in bits(position[side ^ self.to_move(position)]):
                cells[self._cell(bit)] = (side, piece)
        return cells

    def move_text(self, move: int) -> str:
        return str(move + 1)

    def picks(self, position: Discs, move: int) -> tuple[str]:
        landing = self.landings(position) & self.columns[move]
        return (self.cell_name(self._cell(landing.bit_length() - 1)),)

    def landings(self, position: Discs) -> int:
        """The lowest free cell of each column."""
        return ((position.mine | position.theirs) + self.bottom) & self.full

    def _cell(self, bit: int) -> int:
        column, rank = divmod(bit, self.stride)
        return (self.height - 1 - rank) * self.width + column
