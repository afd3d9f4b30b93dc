"""Kalah, the best-known mancala game, with six pits of four seeds a side.

Holes are numbered in the order of sowing: South's pits 0 to 5 and store 6, then North's pits 7 to
12 and store 13. A move is a pit.
"""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from glowboard.games import Game, Layout, Outcome, Piece, Region

PITS = (range(6), range(7, 13))
STORES = (6, 13)
# The cell that shows each hole, on a board of 8 by 3 with a store at each end.
CELLS = (17, 18, 19, 20, 21, 22, 15, 6, 5, 4, 3, 2, 1, 8)
# For each pit, the holes that its seeds fall into. They skip the other side's store.
SOWING = {
    pit: [hole % 14 for hole in range(pit + 1, pit + 57) if hole % 14 != STORES[1 - side]]
    for side in (0, 1)
    for pit in PITS[side]
}


class Seeds(NamedTuple):
    """`again` says that `side` has just earned another move."""

    holes: tuple[int, ...]
    side: int
    again: bool = False


class Kalah(Game[Seeds, int]):
    id = "kalah"
    title = "Kalah"
    real_pieces = False  # A switch cannot count the pieces on its cell.
    rules = (
        "Empty one of your pits and sow its seeds anticlockwise, one to a hole, skipping the other "
        "side's store. End in your store to move again. End in an empty pit of yours to capture "
        "that seed with any opposite. When a row is empty, the other side keeps its own seeds, "
        "and the fuller store wins."
    )
    sides = ("South", "North")
    side_pieces = ("many", "many")
    width, height = 8, 3
    facing = True
    match_games = 1
    layout = Layout(absent=tuple(cell for cell in range(24) if cell not in CELLS))
    # A display that cannot show a number still shows roughly how full a hole is.
    pieces: ClassVar[Mapping[str, Piece]] = {
        "one": Piece("seed", "·", (("...", ".#.", "..."),), minor=True),
        "few": Piece("seeds", "∴", ((".#.", "...", "#.#"),)),
        "many": Piece("seeds", "●", ((".#.", "###", ".#."),)),
    }

    def start(self) -> Seeds:
        return Seeds((4, 4, 4, 4, 4, 4, 0) * 2, side=0)

    def to_move(self, position: Seeds) -> int:
        return position.side

    def legal_moves(self, position: Seeds) -> list[int]:
        """The search tries these in order, so those that earn another move come first."""
        holes, side, _ = position
        store = STORES[side]
        again: list[int] = []
        others: list[int] = []
        for pit in reversed(PITS[side]):
            if seeds := holes[pit]:
                (again if pit + seeds % 13 == store else others).append(pit)
        return again + others

    def play(self, position: Seeds, move: int) -> Seeds:
        holes, side = list(position.holes), position.side
        sown = SOWING[move][: holes[move]]
        holes[move] = 0
        for hole in sown:
            holes[hole] += 1
        last, store = sown[-1], STORES[side]
        if holes[last] == 1 and last in PITS[side] and holes[12 - last]:
            holes[store] += 1 + holes[12 - last]
            holes[last] = holes[12 - last] = 0
        if not (any(holes[:6]) and any(holes[7:13])):
            return Seeds((0,) * 6 + (sum(holes[:7]),) + (0,) * 6 + (sum(holes[7:]),), 1 - side)
        return Seeds(tuple(holes), side if last == store else 1 - side, last == store)

    def outcome(self, position: Seeds) -> Outcome | None:
        south, north = position.holes[6], position.holes[13]
        if south + north < 48:
            return None
        if south == north:
            return Outcome(None, "equal_seeds")
        return Outcome(0 if south > north else 1, "most_seeds")

    def cells(self, position: Seeds) -> list[tuple[int, str, int] | None]:
        cells: list[tuple[int, str, int] | None] = [None] * 24
        for hole, seeds in enumerate(position.holes):
            if seeds:
                piece = "one" if seeds == 1 else "few" if seeds <= 4 else "many"
                cells[CELLS[hole]] = hole // 7, piece, seeds
        return cells

    def move_text(self, move: int) -> str:
        return self.cell_name(CELLS[move])

    def why_not(self, position: Seeds, picks: tuple[str, ...]) -> str:
        own = [self.move_text(pit) for pit in PITS[position.side]]
        return "that pit is empty" if picks[0] in own else "choose a pit in your own row"

    def regions(self, position: Seeds) -> list[Region]:
        """Each side's row of pits, and its store."""
        south = [Region(1, 2, 6, 1, side=0), Region(7, 1, 1, 1, side=0)]
        return [*south, Region(1, 0, 6, 1, side=1), Region(0, 1, 1, 1, side=1)]

    def scores(self, position: Seeds) -> tuple[int, int]:
        return position.holes[6], position.holes[13]

    def status(self, position: Seeds) -> str | None:
        return "Move again" if position.again else None

    def evaluate(self, position: Seeds) -> float:
        """The lead in seeds. A seed still in a side's row counts a quarter of one in its store."""
        holes, side, _ = position
        lead = holes[6] - holes[13] + (sum(holes[:6]) - sum(holes[7:13])) / 4
        lead = (-lead if side else lead) + 2  # having the move is worth about two seeds
        return lead / (abs(lead) + 12)
