"""Snake for one to four, in real time.

At a tick each living side chooses a direction in turn, with no wait between them. After the last,
all the snakes step at once. Chance lays the food.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from glowboard.games import CHANCE, Game, GameOptions, Outcome, Piece, Preset

WAYS = ("up", "right", "down", "left")  # clockwise
TURNS = {"port": -1, "starboard": 1}
START_LENGTH = 3
WALL = -1


class Field(GameOptions, frozen=True):
    players: Annotated[int, Meta(ge=1, le=4, title="Players")] = 1
    size: Annotated[int, Meta(ge=8, le=26, title="Cells across")] = 14
    speed: Annotated[int, Meta(ge=1, le=20, title="Steps a second")] = 4


class Body(NamedTuple):
    """`cells` has the head first. `place` is the snake's final rank, or 0 until it crashes."""

    cells: tuple[int, ...]
    way: str
    place: int = 0


class Pit(NamedTuple):
    snakes: tuple[Body, ...]
    food: int | None = None
    side: int = 0


class Snake(Game[Pit, str | int]):
    id = "snake"
    title = "Snake"
    rules = (
        "Steer to the food, which makes you longer. Do not hit a wall or a snake. With three "
        "buttons, left and right turn you. Against others, the last one alive wins."
    )
    sides: Sequence[str] = ("Adder", "Boa", "Cobra", "Mamba")
    side_pieces = ("square", "ring", "cross", "diamond")
    options_type = Field
    presets = (
        Preset("Snake", {}),
        Preset("Snake 8×8", {"size": 8, "speed": 3}),
        *(Preset(f"Snake for {players}", {"players": players}) for players in (2, 3, 4)),
    )
    match_games = 1
    buttons: ClassVar[Mapping[str, str]] = {way: way for way in WAYS}
    three_buttons: ClassVar[Mapping[str, str]] = {"left": "port", "right": "starboard"}
    reasons: ClassVar[Mapping[str, str]] = {"crash": "Crash", "full": "No room left"}
    pieces: ClassVar[Mapping[str, Piece]] = {
        "food": Piece("food", "♥", ((".#.", "###", ".#."),), "#ffffff"),
        "head": Piece("head", "●", (("###", "###", "###"),)),
        "square": Piece("body", "■", (("###", "###", "###"),), minor=True),
        "ring": Piece("body", "○", (("###", "#.#", "###"),), minor=True),
        "cross": Piece("body", "×", (("#.#", ".#.", "#.#"),), minor=True),
        "diamond": Piece("body", "◇", ((".#.", "#.#", ".#."),), minor=True),
    }

    def __init__(self, options: Field) -> None:
        super().__init__(options)
        self.sides = self.sides[: options.players]
        self.width = self.height = size = options.size
        # For each cell, its neighbour in each direction, or `WALL`.
        self.next_to = [
            {
                "up": cell - size if cell >= size else WALL,
                "right": cell + 1 if (cell + 1) % size else WALL,
                "down": cell + size if cell + size < size * size else WALL,
                "left": cell - 1 if cell % size else WALL,
            }
            for cell in range(size * size)
        ]

    def start(self) -> Pit:
        """Each snake starts near a corner, and heads clockwise."""
        size, last = self.width, self.width**2 - 1
        top = tuple(size + step for step in reversed(range(START_LENGTH)))
        right = tuple(size * step + size - 2 for step in reversed(range(START_LENGTH)))
        bottom, left = (tuple(last - cell for cell in cells) for cells in (top, right))
        snakes = Body(top, "right"), Body(bottom, "left"), Body(right, "down"), Body(left, "up")
        return Pit(snakes[: len(self.sides)])

    def to_move(self, position: Pit) -> int:
        return CHANCE if position.food is None else position.side

    def chances(self, position: Pit) -> list[tuple[str | int, float]]:
        taken = bodies(position.snakes)
        return [(cell, 1) for cell in range(self.width**2) if cell not in taken]

    def tick_seconds(self, position: Pit) -> float:
        return 1 / self.options.speed if position.side == living(position.snakes)[0] else 0

    def legal_moves(self, position: Pit) -> list[str | int]:
        """Straight on comes first, so it is the idle move."""
        way = position.snakes[position.side].way
        return [way, turned(way, -1), turned(way, 1)]

    def read_move(self, position: Pit, text: str) -> str | None:
        return turned(position.snakes[position.side].way, TURNS[text]) if text in TURNS else None

    def play(self, position: Pit, move: str | int) -> Pit:
        snakes, food, side = position
        if isinstance(move, int):
            return Pit(snakes, move, side)
        snakes = (*snakes[:side], Body(snakes[side].cells, move), *snakes[side + 1 :])
        if later := [each for each in living(snakes) if each > side]:
            return Pit(snakes, food, later[0])
        snakes = self._stepped(snakes, food)
        alive = living(snakes)
        is_eaten = any(snakes[each].cells[0] == food for each in alive)
        return Pit(snakes, None if is_eaten else food, min(alive, default=0))

    def outcome(self, position: Pit) -> Outcome | None:
        snakes, alive = position.snakes, living(position.snakes)
        if len(alive) < min(2, len(snakes)):
            reason = "crash"
        elif position.food is None and len(bodies(snakes)) == self.width**2:
            reason = "full"
        else:
            return None
        places = tuple(snake.place or 1 for snake in snakes)
        return Outcome(alive[0] if len(alive) == 1 else None, reason, places=places)

    def cells(self, position: Pit) -> list[tuple[int | None, str] | None]:
        cells: list[tuple[int | None, str] | None] = [None] * self.width**2
        if position.food is not None:
            cells[position.food] = None, "food"
        # A crashed snake is hidden until the game ends.
        shown = range(len(self.sides)) if self.outcome(position) else living(position.snakes)
        for side in shown:
            for index, cell in enumerate(position.snakes[side].cells):
                cells[cell] = side, self.side_pieces[side] if index else "head"
        return cells

    def move_text(self, move: str | int) -> str:
        return self.cell_name(move) if isinstance(move, int) else move

    def scores(self, position: Pit) -> list[int]:
        return [len(snake.cells) - START_LENGTH for snake in position.snakes]

    def evaluate(self, position: Pit) -> float:
        """Above all the snake needs room to move. Then length counts, and then nearness to food."""
        snake, size = position.snakes[position.side], self.width
        if snake.place:
            return -0.99
        head, length = snake.cells[0], len(snake.cells)
        seen, reached = {WALL, *bodies(position.snakes)}, [head]
        for cell in reached:
            if len(reached) > length:
                break
            onward = [each for each in self.next_to[cell].values() if each not in seen]
            reached += onward
            seen.update(onward)
        food = head if position.food is None else position.food
        far = abs(head % size - food % size) + abs(head // size - food // size)
        shut_in = 0.9 - 0.4 * len(reached) / length if len(reached) <= length else 0
        return (length - far / (2 * size)) / (2 * size**2) - shut_in

    def _stepped(self, snakes: tuple[Body, ...], food: int | None) -> tuple[Body, ...]:
        """A head may enter the cell that a tail leaves. Two heads in one cell both crash."""
        moved = {}
        for side in living(snakes):
            cells, way, _ = snakes[side]
            head = self.next_to[cells[0]][way]
            moved[side] = (head, *(cells if head == food else cells[:-1]))
        taken = [WALL, *(cell for cells in moved.values() for cell in cells)]
        safe = {side: cells for side, cells in moved.items() if taken.count(cells[0]) == 1}
        return tuple(
            Body(safe[side], snake.way)
            if side in safe
            else snake._replace(place=snake.place or len(safe) + 1)
            for side, snake in enumerate(snakes)
        )


def turned(way: str, quarters: int) -> str:
    return WAYS[(WAYS.index(way) + quarters) % 4]


def living(snakes: Sequence[Body]) -> list[int]:
    return [side for side, snake in enumerate(snakes) if not snake.place]


def bodies(snakes: Sequence[Body]) -> set[int]:
    return {cell for snake in snakes if not snake.place for cell in snake.cells}
