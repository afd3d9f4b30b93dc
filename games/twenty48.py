"""2048, a game for one. Chance lays a tile after each move, and the arrows are the moves."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from math import tanh
from typing import Annotated, ClassVar, Literal, NamedTuple

from msgspec import Meta

from glowboard.games import CHANCE, Game, GameOptions, Outcome, Piece, Preset

# A tile is held as its power of two, and an empty cell as 0.
Row = tuple[int, ...]
# A direction, or the cell and power of a new tile.
Move = str | tuple[int, int]

# Each tile's colour differs clearly from the last, since a small panel has no room for numbers.
COLOURS = (
    "#707070", "#ffffff", "#ffd000", "#ff6000", "#ff0000", "#ff40c0",
    "#8000ff", "#0040ff", "#00d0ff", "#00ff40", "#c0ff00",
)  # fmt: skip


class Goal(GameOptions, frozen=True):
    goal: Annotated[Literal[256, 512, 1024, 2048, 4096, 131072], Meta(title="Tile to make")] = 2048


class Tiles(NamedTuple):
    """`due` is how many tiles chance has yet to lay."""

    cells: Row = (0,) * 16
    score: int = 0
    due: int = 2


class Twenty48(Game[Tiles, Move]):
    id = "2048"
    title = "2048"
    rules = (
        "Slide all the tiles up, down, left or right. Two equal tiles that meet become one, and "
        "you score it. Make the 2048 tile before nothing can move."
    )
    sides = ("Player",)
    width = height = 4
    options_type = Goal
    presets = (Preset("2048", {}), Preset("2048 and on", {"goal": 131072}))
    match_games = 1
    buttons: ClassVar[Mapping[str, str]] = {way: way for way in ("left", "right", "up", "down")}
    reasons: ClassVar[Mapping[str, str]] = {"stuck": "No move left", "goal": "You made it"}
    pieces: ClassVar[Mapping[str, Piece]] = {
        str(2**power): Piece("tile", "■", (("#",),), COLOURS[(power - 1) % len(COLOURS)])
        for power in range(1, 18)
    }

    def start(self) -> Tiles:
        return Tiles()

    def to_move(self, position: Tiles) -> int:
        return CHANCE if position.due else 0

    def chances(self, position: Tiles) -> list[tuple[Move, float]]:
        free = [cell for cell, power in enumerate(position.cells) if not power]
        return [((cell, power), weight) for cell in free for power, weight in ((1, 9), (2, 1))]

    def legal_moves(self, position: Tiles) -> list[Move]:
        return [way for way in self.buttons if slid(position.cells, way)[0] != position.cells]

    def play(self, position: Tiles, move: Move) -> Tiles:
        cells, score, due = position
        if isinstance(move, str):
            cells, points = slid(cells, move)
            return Tiles(cells, score + points, 1)
        cell, power = move
        return Tiles((*cells[:cell], power, *cells[cell + 1 :]), score, due - 1)

    def outcome(self, position: Tiles) -> Outcome | None:
        if 2 ** max(position.cells) >= self.options.goal:
            return Outcome(0, "goal")
        if 0 in position.cells or self.legal_moves(position):
            return None
        return Outcome(None, "stuck")

    def cells(self, position: Tiles) -> list[tuple[None, str, int] | None]:
        return [(None, str(2**power), 2**power) if power else None for power in position.cells]

    def move_text(self, move: Move) -> str:
        return move if isinstance(move, str) else f"{self.cell_name(move[0])}={2 ** move[1]}"

    def scores(self, position: Tiles) -> tuple[int]:
        return (position.score,)

    def evaluate(self, position: Tiles) -> float:
        """How tidy the board is after its best move."""
        boards = [slid(position.cells, way)[0] for way in self.buttons]
        moved = [rows(cells) + columns(cells) for cells in boards if cells != position.cells]
        return tanh(max((sum(map(tidiness, lines)) for lines in moved), default=0) / 1e6)


def rows(cells: Row) -> tuple[Row, ...]:
    return cells[:4], cells[4:8], cells[8:12], cells[12:]


def columns(cells: Row) -> tuple[Row, ...]:
    return cells[::4], cells[1::4], cells[2::4], cells[3::4]


@lru_cache(maxsize=64)
def slid(cells: Row, way: str) -> tuple[Row, int]:
    """The cells after a move, and its points."""
    across, backwards = way in ("left", "right"), way in ("right", "down")
    lines = [merged(line, backwards) for line in (rows(cells) if across else columns(cells))]
    (a, b, c, d), points = zip(*lines, strict=True)
    return a + b + c + d if across else sum(columns(a + b + c + d), ()), sum(points)


@lru_cache(maxsize=16_384)
def merged(line: Row, backwards: bool) -> tuple[Row, int]:
    """One line slid to its start, or else to its end. A tile merges only once in a move."""
    step = -1 if backwards else 1
    waiting, done, points = [power for power in line[::step] if power], [], 0
    while waiting:
        power = waiting.pop(0)
        if waiting[:1] == [power]:
            power = waiting.pop(0) + 1
            points += 2**power
        done.append(power)
    return (*done, 0, 0, 0, 0)[:4][::step], points


@lru_cache(maxsize=16_384)
def tidiness(line: Row) -> float:
    """A line is good if it has room, has tiles to merge, and only rises or only falls."""
    merges = sum(one == other for one, other in pairwise(filter(None, line)))
    steps = [one**4 - other**4 for one, other in pairwise(line)]
    disorder = min(sum(max(step, 0) for step in steps), sum(max(-step, 0) for step in steps))
    bulk: float = sum(power**3.5 for power in line)
    return 25 * line.count(0) + 120 * merges - 4 * disorder - bulk
