"""Ludo for two to four, on the German board of 40 squares, which fits a 16×16 panel.

A pawn is held as its steps from its own start square: 0 to 39 round the track, 40 to 43 at home.
A move is the name of a pawn's cell, `pass`, or the face that the die shows.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from glowboard.games import (
    CHANCE,
    Game,
    GameOptions,
    Layout,
    Outcome,
    Piece,
    Preset,
    Region,
    cell_index,
)

SIZE, LAP, YARD, LAST = 11, 40, -1, 43
Pawns = tuple[int, ...]


def turned(cells: Sequence[int], corner: int) -> list[int]:
    """The same cells for another corner of the board, clockwise from the top left."""
    for _ in range(corner):
        cells = [cell % SIZE * SIZE + SIZE - 1 - cell // SIZE for cell in cells]
    return list(cells)


QUARTER = list(accumulate([1] * 4 + [-SIZE] * 4 + [1], initial=4 * SIZE))
TRACK = [cell for corner in range(4) for cell in turned(QUARTER, corner)]
PATHS = [turned([*TRACK, 56, 57, 58, 59], corner) for corner in range(4)]
YARDS = [turned([0, 1, 11, 12], corner) for corner in range(4)]


class Players(GameOptions, frozen=True):
    players: Annotated[int, Meta(ge=2, le=4, title="Players")] = 2


class Race(NamedTuple):
    """Each side's pawns, in order. `die` is 0 until it has been rolled for `side`."""

    pawns: tuple[Pawns, ...]
    side: int = 0
    die: int = 0


class Ludo(Game[Race, str]):
    id = "ludo"
    title = "Ludo"
    real_pieces = False  # Empty squares are drawn as pieces, so switches cannot follow the pawns.
    rules = (
        "Move a pawn by the die, clockwise. Land on another player's pawn to send it back. A six "
        "brings a pawn in, and rolls again. While pawns wait, you must bring one in if you can, "
        "and clear your start square. The first with all four pawns home wins."
    )
    sides: Sequence[str] = ("Discs", "Rings", "Crosses", "Diamonds")
    side_pieces = ("disc", "ring", "cross", "diamond")
    options_type = Players
    presets = (
        Preset("Ludo", {}),
        Preset("Ludo for 3", {"players": 3}),
        Preset("Ludo for 4", {"players": 4}),
    )
    width = height = SIZE
    match_games = 1
    reasons: ClassVar[Mapping[str, str]] = {"home": "All home"}
    pieces: ClassVar[Mapping[str, Piece]] = {
        "track": Piece("square", "·", (("...", ".#.", "..."),), "#606060", minor=True),
        "home": Piece("home square", "∘", (("...", ".#.", "..."),), minor=True),
        "disc": Piece("pawn", "●", (("###", "###", "###"),)),
        "ring": Piece("pawn", "○", (("###", "#.#", "###"),)),
        "cross": Piece("pawn", "×", (("#.#", ".#.", "#.#"),)),
        "diamond": Piece("pawn", "◇", ((".#.", "#.#", ".#."),)),
    }

    def __init__(self, options: Players) -> None:
        super().__init__(options)
        self.sides = self.sides[: options.players]
        corners = (0, 2) if options.players == 2 else range(options.players)
        self.paths = [PATHS[corner] for corner in corners]
        self.yards = [YARDS[corner] for corner in corners]
        used = {cell for cells in self.paths + self.yards for cell in cells}
        self.layout = Layout(absent=tuple(sorted(set(range(SIZE * SIZE)) - used)))
        # By side, the steps that each cell's name stands for.
        self.steps = [
            {self.cell_name(cell): step for step, cell in enumerate(path)} for path in self.paths
        ]

    def start(self) -> Race:
        return Race(((YARD, YARD, YARD, 0),) * len(self.sides))

    def to_move(self, position: Race) -> int:
        return position.side if position.die else CHANCE

    def chances(self, position: Race) -> list[tuple[str, float]]:
        return [(face, 1) for face in "123456"]

    def dice(self, move: str) -> list[int]:
        return [int(move)]

    def legal_moves(self, position: Race) -> list[str]:
        own, side, die = position.pawns[position.side], position.side, position.die
        if YARD in own and die == 6 and 0 not in own:
            return [self.cell_name(self.yards[side][own.count(YARD) - 1])]
        free = [step for step in own if 0 <= step <= LAST - die and step + die not in own]
        if YARD in own and 0 in free:
            free = [0]
        return [self.cell_name(self.paths[side][step]) for step in free] or ["pass"]

    def play(self, position: Race, move: str) -> Race:
        pawns, side, die = position
        if not die:
            return Race(pawns, side, int(move))
        if move != "pass":
            old = self.steps[side].get(move, YARD)
            new = 0 if old == YARD else old + die
            landing = self.cell_name(self.paths[side][new])
            pawns = tuple(
                moved(own, old, new) if each == side else moved(own, steps.get(landing), YARD)
                for each, (own, steps) in enumerate(zip(pawns, self.steps, strict=True))
            )
        return Race(pawns, side if die == 6 else (side + 1) % len(pawns))

    def outcome(self, position: Race) -> Outcome | None:
        if max(position.pawns)[0] < LAP:
            return None
        gone = [sum(own) for own in position.pawns]
        places = tuple(1 + sum(other > own for other in gone) for own in gone)
        return Outcome(places.index(1), "home", places=places)

    def cells(self, position: Race) -> list[tuple[int | None, str] | None]:
        held: dict[int, tuple[int | None, str]] = dict.fromkeys(TRACK, (None, "track"))
        for side, path in enumerate(self.paths):
            held |= dict.fromkeys(path[LAP:], (side, "home"))
        for side, own in enumerate(position.pawns):
            for index, step in enumerate(own):
                cell = self.yards[side][index] if step == YARD else self.paths[side][step]
                held[cell] = side, self.side_pieces[side]
        return [held.get(cell) for cell in range(SIZE * SIZE)]

    def regions(self, position: Race) -> list[Region]:
        corners = [divmod(min(yard), SIZE) for yard in self.yards]
        return [Region(left, top, 2, 2, side) for side, (top, left) in enumerate(corners)]

    def move_text(self, move: str) -> str:
        return move

    def why_not(self, position: Race, picks: tuple[str, ...]) -> str:
        own, side, cell = position.pawns[position.side], position.side, cell_index(self, picks[0])
        if cell in self.yards[side]:
            return "only a six brings the next pawn in"
        step = self.steps[side].get(picks[0])
        if step is None or step not in own:
            return "choose one of your pawns"
        if step + position.die > LAST or step + position.die in own:
            return f"that pawn cannot go {position.die}"
        return "clear your start square" if 0 in own else "you must bring a pawn in"

    def scores(self, position: Race) -> list[int]:
        return [sum(step >= LAP for step in own) for own in position.pawns]

    def evaluate(self, position: Race) -> float:
        """The lead in steps over the others' average, with a bonus for pawns in play or at home."""
        worth = [
            sum(step + 10 * (step >= 0) + 15 * (step >= LAP) for step in own)
            for own in position.pawns
        ]
        own = worth.pop(position.side)
        return (own - sum(worth) / len(worth)) / 300


def moved(pawns: Pawns, old: int | None, new: int) -> Pawns:
    """The pawns with one moved from `old` to `new`, or unchanged if none is at `old`."""
    if old not in pawns:
        return pawns
    index = pawns.index(old)
    return tuple(sorted((*pawns[:index], new, *pawns[index + 1 :])))
