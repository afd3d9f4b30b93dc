"""Dots and Boxes. Dots, lines and boxes are all cells, so 3×3 boxes make a board of 7×7.

A move is a line's cell. A set of cells is an integer's bits, in reading order.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from glowboard.games import Game, GameOptions, Layout, Outcome, Piece, Preset, cell_index

Count = Annotated[int, Meta(ge=1, le=9)]


class Size(GameOptions, frozen=True):
    columns: Annotated[Count, Meta(title="Boxes across")] = 3
    rows: Annotated[Count, Meta(title="Boxes down")] = 3
    players: Annotated[int, Meta(ge=2, le=4, title="Players")] = 2


class Sheet(NamedTuple):
    """The lines drawn, and each side's boxes. `again` says that `side` has just closed a box."""

    lines: int = 0
    boxes: tuple[int, ...] = (0, 0)
    side: int = 0
    again: bool = False


class DotsAndBoxes(Game[Sheet, int]):
    id = "dots"
    title = "Dots and Boxes"
    rules = (
        "Take turns to draw a line between two dots. Draw the fourth side of a box and it is "
        "yours, and you must move again. Whoever has most boxes at the end wins."
    )
    sides: Sequence[str] = ("Squares", "Rings", "Crosses", "Diamonds")
    side_pieces = ("square", "ring", "cross", "diamond")
    presets = (
        Preset("Dots and Boxes", {}),
        Preset("Dots for 3", {"players": 3}),
        Preset("Dots for 4", {"players": 4}),
    )
    options_type = Size
    match_games = 1
    pieces: ClassVar[Mapping[str, Piece]] = {
        "dot": Piece("dot", "·", (("...", ".#.", "..."),), "#606060", minor=True),
        "across": Piece("line", "─", (("...", "###", "..."),), "#ffffff"),
        "down": Piece("line", "│", ((".#.", ".#.", ".#."),), "#ffffff"),
        "square": Piece("box", "■", (("###", "###", "###"),)),
        "ring": Piece("box", "○", (("###", "#.#", "###"),)),
        "cross": Piece("box", "×", (("#.#", ".#.", "#.#"),)),
        "diamond": Piece("box", "◇", ((".#.", "#.#", ".#."),)),
    }

    def __init__(self, options: Size) -> None:
        super().__init__(options)
        self.sides = self.sides[: options.players]
        self.width, self.height = width, height = 2 * options.columns + 1, 2 * options.rows + 1
        self.layout = Layout(tuple(range(0, height, 2)), tuple(range(0, width, 2)))
        self.line_cells = range(1, width * height, 2)
        self.every_line = sum(1 << cell for cell in self.line_cells)
        self.every_box = sum(
            1 << row * width + column
            for row in range(1, height, 2)
            for column in range(1, width, 2)
        )

    def start(self) -> Sheet:
        return Sheet(boxes=(0,) * len(self.sides))

    def to_move(self, position: Sheet) -> int:
        return position.side

    def legal_moves(self, position: Sheet) -> list[int]:
        """The search tries these in order: lines that close a box, safe ones, then the rest."""
        two, three, _ = self._boxes_by_sides(position.lines)
        free = self.every_line ^ position.lines
        closing = free & self._around(three)
        giving = free & self._around(two) & ~closing
        moves = []
        for lines in (closing, free ^ closing ^ giving, giving):
            while lines:
                moves.append(cell := lines.bit_length() - 1)
                lines ^= 1 << cell
        return moves

    def play(self, position: Sheet, move: int) -> Sheet:
        lines, boxes, side, _ = position
        lines |= 1 << move
        closed = self._boxes_by_sides(lines)[2] ^ sum(boxes)
        if not closed:
            return Sheet(lines, boxes, (side + 1) % len(boxes))
        boxes = (*boxes[:side], boxes[side] | closed, *boxes[side + 1 :])
        return Sheet(lines, boxes, side, again=lines != self.every_line)

    def outcome(self, position: Sheet) -> Outcome | None:
        if position.lines != self.every_line:
            return None
        scores = self.scores(position)
        places = tuple(1 + sum(other > own for other in scores) for own in scores)
        if places.count(1) > 1:
            return Outcome(None, "equal_boxes", places=places)
        return Outcome(places.index(1), "most_boxes", places=places)

    def cells(self, position: Sheet) -> list[tuple[int | None, str] | None]:
        cells: list[tuple[int | None, str] | None] = [None] * (self.width * self.height)
        for cell in range(len(cells)):
            among_dots = cell // self.width % 2 == 0
            if position.lines >> cell & 1:
                cells[cell] = None, "across" if among_dots else "down"
            elif among_dots and cell not in self.line_cells:
                cells[cell] = None, "dot"
            for side, boxes in enumerate(position.boxes):
                if boxes >> cell & 1:
                    cells[cell] = side, self.side_pieces[side]
        return cells

    def move_text(self, move: int) -> str:
        return self.cell_name(move)

    def why_not(self, position: Sheet, picks: tuple[str, ...]) -> str:
        is_line = cell_index(self, picks[0]) in self.line_cells
        return "that line is drawn" if is_line else "choose a gap between two dots"

    def scores(self, position: Sheet) -> tuple[int, ...]:
        return tuple(map(int.bit_count, position.boxes))

    def status(self, position: Sheet) -> str | None:
        return "Move again" if position.again else None

    def evaluate(self, position: Sheet) -> float:
        """The lead in boxes, once the side to move has taken all that it can."""
        lines, boxes, side, _ = position
        _, three, four = self._boxes_by_sides(lines)
        while three:
            lines |= self._around(three)
            _, three, four = self._boxes_by_sides(lines)
        others = [each.bit_count() for each in boxes[:side] + boxes[side + 1 :]]
        lead = four.bit_count() - sum(others) - max(others)
        return lead / (self.every_box.bit_count() + 1)

    def _around(self, boxes: int) -> int:
        return boxes << 1 | boxes >> 1 | boxes << self.width | boxes >> self.width

    def _boxes_by_sides(self, lines: int) -> tuple[int, int, int]:
        """The boxes with exactly two, three and four sides drawn."""
        left, right, top, bottom = lines << 1, lines >> 1, lines << self.width, lines >> self.width
        four = left & right & top & bottom & self.every_box
        two_or_more = (
            left & right | top & bottom | (left | right) & (top | bottom)
        ) & self.every_box
        three = two_or_more & (left ^ right ^ top ^ bottom)
        return two_or_more ^ three ^ four, three, four
