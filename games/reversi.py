"""Reversi: trap a line of the other side's discs between two of yours, and they turn over.

A move is a cell, or `PASS`. A set of cells is an integer's bits, in reading order.
"""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from glowboard.games import Game, Outcome, Piece, cell_index

PASS = -1
EVERY_CELL = (1 << 64) - 1
INNER_COLUMNS = 0x7E7E_7E7E_7E7E_7E7E
CORNERS = 0x8100_0000_0000_0081
EDGES = 0x3C00_8181_8181_003C
BY_CORNERS = 0x42C3_0000_0000_C342
# The search tries moves in the order given, so the most promising cells come first.
BEST_FIRST = (CORNERS, EVERY_CELL ^ CORNERS ^ BY_CORNERS, BY_CORNERS)
# How far one step moves a bit, and where a trapped disc can lie without the line wrapping round.
DIRECTIONS = ((1, INNER_COLUMNS), (7, INNER_COLUMNS), (8, EVERY_CELL), (9, INNER_COLUMNS))

DISC = (("###", "###", "###"), (".##.", "####", "####", ".##."))
RING = (("###", "#.#", "###"), (".##.", "#..#", "#..#", ".##."))


class Discs(NamedTuple):
    """`mine` belongs to `side`, who is to move, and may play on the `playable` cells."""

    mine: int
    theirs: int
    side: int
    playable: int


def playable_cells(mine: int, theirs: int) -> int:
    """The empty cells where a disc of mine would turn some of theirs."""
    cells = 0
    for step, inner in DIRECTIONS:
        between = theirs & inner
        forward, backward = mine << step & between, mine >> step & between
        while forward or backward:
            forward, backward = forward << step, backward >> step
            cells |= forward | backward
            forward, backward = forward & between, backward & between
    return cells & (EVERY_CELL ^ mine ^ theirs)


def turned_by(disc: int, mine: int, theirs: int) -> int:
    turned = 0
    for step, inner in DIRECTIONS:
        between = theirs & inner
        run, cell = 0, disc << step
        while cell & between:
            run, cell = run | cell, cell << step
        if cell & mine:
            turned |= run
        run, cell = 0, disc >> step
        while cell & between:
            run, cell = run | cell, cell >> step
        if cell & mine:
            turned |= run
    return turned


class Reversi(Game[Discs, int]):
    id = "reversi"
    title = "Reversi"
    rules = (
        "Place a piece so that it traps a straight line of the other side's pieces against one of "
        "yours. Those pieces become yours. If you cannot trap any, you pass. When neither side "
        "can move, the one with more pieces wins."
    )
    sides = ("Discs", "Rings")
    side_pieces = ("disc", "ring")
    width = height = 8
    checkered = True
    match_games = 1
    pieces: ClassVar[Mapping[str, Piece]] = {
        "disc": Piece("disc", "●", DISC),
        "ring": Piece("ring", "○", RING),
    }

    def start(self) -> Discs:
        mine, theirs = 1 << 27 | 1 << 36, 1 << 28 | 1 << 35
        return Discs(mine, theirs, 0, playable_cells(mine, theirs))

    def to_move(self, position: Discs) -> int:
        return position.side

    def legal_moves(self, position: Discs) -> list[int]:
        moves = []
        for group in BEST_FIRST:
            cells = position.playable & group
            while cells:
                moves.append(cell := cells.bit_length() - 1)
                cells ^= 1 << cell
        return moves or [PASS]

    def play(self, position: Discs, move: int) -> Discs:
        mine, theirs, side, _ = position
        if move != PASS:
            turned = turned_by(1 << move, mine, theirs)
            mine, theirs = mine | turned | 1 << move, theirs ^ turned
        return Discs(theirs, mine, 1 - side, playable_cells(theirs, mine))

    def outcome(self, position: Discs) -> Outcome | None:
        mine, theirs, side, playable = position
        if playable or playable_cells(theirs, mine):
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

    def read_move(self, position: Discs, text: str) -> int | None:
        return PASS if text.lower() in ("pa", "ps") else None

    def why_not(self, position: Discs, picks: tuple[str, ...]) -> str | None:
        is_free = self.cells(position)[cell_index(self, picks[0])] is None
        return f"{picks[0]} traps no piece" if is_free else None

    def scores(self, position: Discs) -> tuple[int, int]:
        return position[position.side].bit_count(), position[1 - position.side].bit_count()

    def status(self, position: Discs) -> str | None:
        return None if position.playable or self.outcome(position) else "No move: pass"

    def evaluate(self, position: Discs) -> float:
        """Corners can never be turned, and having moves to choose from wins the middle game."""
        mine, theirs, _, playable = position
        empty = CORNERS & ~(mine | theirs)
        # A disc diagonally next to an empty corner tends to give that corner away.
        risky = (empty << 9 | empty << 7 | empty >> 7 | empty >> 9) & 0x0042_0000_0000_4200
        points = 2 * (playable.bit_count() - playable_cells(theirs, mine).bit_count())
        for cells, worth in ((CORNERS, 25), (risky, -10), (EDGES, 1)):
            points += worth * ((mine & cells).bit_count() - (theirs & cells).bit_count())
        return points / (abs(points) + 60)
