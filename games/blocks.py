"""Blocks: shapes fall into a well, and full rows clear. For one, in real time.

There are ten ticks a second, so that a press shows quickly. A shape falls a row every few ticks.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import ClassVar, NamedTuple

from glowboard.games import CHANCE, Game, Outcome, Piece

WIDTH, HEIGHT = 10, 16
EMPTY_ROW = "." * WIDTH
POINTS = (0, 1, 3, 5, 8)  # by the rows cleared at once
# Each shape's colour, and its cells as (column, row) offsets from the cell that it turns about.
SHAPES = {
    "I": ("#00e0ff", ((-1, 0), (0, 0), (1, 0), (2, 0))),
    "O": ("#ffe000", ((0, 0), (1, 0), (0, 1), (1, 1))),
    "T": ("#c040ff", ((-1, 0), (0, 0), (1, 0), (0, 1))),
    "S": ("#00ff40", ((0, 0), (1, 0), (-1, 1), (0, 1))),
    "Z": ("#ff2020", ((-1, 0), (0, 0), (0, 1), (1, 1))),
    "J": ("#2060ff", ((-1, 0), (0, 0), (1, 0), (1, 1))),
    "L": ("#ff8000", ((-1, 0), (0, 0), (1, 0), (-1, 1))),
}


class Shape(NamedTuple):
    name: str
    column: int = 4
    row: int = 0
    turns: int = 0

    def cells(self) -> list[tuple[int, int]]:
        cells = list(SHAPES[self.name][1])
        for _ in range(0 if self.name == "O" else self.turns):
            cells = [(-y, x) for x, y in cells]
        return [(self.column + x, self.row + y) for x, y in cells]


class Well(NamedTuple):
    """`rows` hold the names of the shapes that have landed. The first of `shapes` is falling."""

    rows: tuple[str, ...] = (EMPTY_ROW,) * HEIGHT
    shapes: tuple[Shape, ...] = ()
    ticks: int = 0
    cleared: int = 0
    score: int = 0

    def fits(self, shape: Shape) -> bool:
        """A shape may reach above the well as it turns."""
        return all(
            0 <= x < WIDTH and y < HEIGHT and (y < 0 or self.rows[y][x] == ".")
            for x, y in shape.cells()
        )

    def dropped(self, shape: Shape) -> Shape:
        while self.fits(lower := shape._replace(row=shape.row + 1)):
            shape = lower
        return shape

    def rows_with(self, shape: Shape) -> list[str]:
        rows = list(self.rows)
        for x, y in shape.cells():
            if y >= 0:
                rows[y] = rows[y][:x] + shape.name + rows[y][x + 1 :]
        return rows

    def landing(self, shape: Shape) -> "Well":
        kept = [row for row in self.rows_with(shape) if "." in row]
        full = HEIGHT - len(kept)
        rows = (*[EMPTY_ROW] * full, *kept)
        return Well(rows, self.shapes[1:], 0, self.cleared + full, self.score + POINTS[full])


class Blocks(Game[Well, str]):
    id = "blocks"
    title = "Blocks"
    rules = (
        "Move the falling shape left and right, and turn it with up or ok. Down drops it. Fill a "
        "row to clear it: several at once score more. The game ends when the well is full."
    )
    sides = ("Player",)
    width, height = WIDTH, HEIGHT
    match_games = 1
    three_buttons: ClassVar[Mapping[str, str]] = {"left": "left", "right": "right", "ok": "turn"}
    buttons: ClassVar[Mapping[str, str]] = {**three_buttons, "up": "turn", "down": "drop"}
    reasons: ClassVar[Mapping[str, str]] = {"full": "The well is full"}
    pieces: ClassVar[Mapping[str, Piece]] = {
        name: Piece("block", "■", (("#",),), rgb) for name, (rgb, _) in SHAPES.items()
    }

    def start(self) -> Well:
        return Well()

    def to_move(self, position: Well) -> int:
        return CHANCE if len(position.shapes) < 2 else 0

    def chances(self, position: Well) -> list[tuple[str, float]]:
        return [(name, 1) for name in SHAPES]

    def tick_seconds(self, position: Well) -> float:
        return 0.1

    def legal_moves(self, position: Well) -> list[str]:
        """`wait` comes first, so it is the idle move."""
        return ["wait", "left", "right", "turn", "drop"]

    def play(self, position: Well, move: str) -> Well:
        if move in SHAPES:
            return position._replace(shapes=(*position.shapes, Shape(move)))
        shape, following = position.shapes
        if move == "drop":
            return position.landing(position.dropped(shape))
        shape = next(filter(position.fits, tries(shape, move)), shape)
        ticks = (position.ticks + 1) % max(1, 8 - position.cleared // 5)
        if ticks == 0:
            if not position.fits(lower := shape._replace(row=shape.row + 1)):
                return position.landing(shape)
            shape = lower
        return position._replace(shapes=(shape, following), ticks=ticks)

    def outcome(self, position: Well) -> Outcome | None:
        is_full = position.shapes and not position.fits(position.shapes[0])
        return Outcome(None, "full") if is_full else None

    def cells(self, position: Well) -> list[tuple[None, str] | None]:
        rows = position.rows_with(position.shapes[0]) if position.shapes else position.rows
        return [None if name == "." else (None, name) for name in "".join(rows)]

    def move_text(self, move: str) -> str:
        return move

    def scores(self, position: Well) -> tuple[int]:
        return (position.score,)

    def status(self, position: Well) -> str | None:
        return f"Next: {position.shapes[1].name}" if len(position.shapes) > 1 else None

    def evaluate(self, position: Well) -> float:
        """Rates the well as if the shape were dropped now: low, even and without holes is best."""
        rows = position.landing(position.dropped(position.shapes[0])).rows
        stacks = ["".join(column).lstrip(".") for column in zip(*rows, strict=True)]
        heights, holes = [len(stack) for stack in stacks], "".join(stacks).count(".")
        steps = sum(abs(one - other) for one, other in pairwise(heights))
        return -(sum(heights) + 6 * holes + steps) / 1500


def tries(shape: Shape, move: str) -> list[Shape]:
    """Where a move would put the shape, best first. A turn may nudge it away from a wall."""
    shifts = {"wait": (), "left": (-1,), "right": (1,), "turn": (0, -1, 1, -2, 2)}[move]
    turns = (shape.turns + (move == "turn")) % 4
    return [shape._replace(column=shape.column + shift, turns=turns) for shift in shifts]
