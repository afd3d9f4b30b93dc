"""The rules of tic-tac-toe. A move is a cell, and a set of cells is an integer's bits."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from glowboard.games import Game, GameOptions, Outcome, Piece, Preset, Solver
from glowboard.games.lines import bits, line_masks
from glowboard.games.tictactoe.board import LINE_BASE, Board, Marks, balance

Length = Annotated[int, Meta(ge=3, le=19)]

CROSS = (
    ("#.#", ".#.", "#.#"),
    ("#..#", ".##.", ".##.", "#..#"),
    ("#...#", ".#.#.", "..#..", ".#.#.", "#...#"),
    ("#.....#", ".#...#.", "..#.#..", "...#...", "..#.#..", ".#...#.", "#.....#"),
)
NOUGHT = (
    ("###", "#.#", "###"),
    (".##.", "#..#", "#..#", ".##."),
    (".###.", "#...#", "#...#", "#...#", ".###."),
    ("..###..", ".#...#.", "#.....#", "#.....#", "#.....#", ".#...#.", "..###.."),
)


class Size(GameOptions, frozen=True):
    width: Annotated[Length, Meta(title="Width")] = 3
    height: Annotated[Length, Meta(title="Height")] = 3
    k: Annotated[Length | None, Meta(title="In a row")] = None


class TicTacToe(Game[Marks, int]):
    id = "tictactoe"
    title = "Tic-tac-toe"
    rules = (
        "Take turns to mark an empty cell. The first to make a straight line across, down or "
        "diagonally wins. It takes three in a row on 3×3; on other boards the game says how many."
    )
    sides = side_pieces = ("X", "O")
    options_type = Size
    presets = (
        Preset("Tic-tac-toe 3×3", {"width": 3, "height": 3}),
        Preset("Tic-tac-toe 4×4", {"width": 4, "height": 4}),
        Preset("Tic-tac-toe 5×5", {"width": 5, "height": 5, "k": 4}),
        Preset("Five in a row", {"width": 15, "height": 15, "k": 5}),
    )
    pieces: ClassVar[Mapping[str, Piece]] = {
        "X": Piece("cross", "X", CROSS),
        "O": Piece("nought", "O", NOUGHT),
    }

    def __init__(self, options: Size) -> None:
        self.width, self.height = options.width, options.height
        self.k = options.k or min(self.width, self.height, 5)
        if self.k > (longer := max(self.width, self.height)):
            board = f"{self.width}×{self.height}"
            raise ValueError(f"{self.k} in a row (k) does not fit on {board}: at most {longer} do")
        super().__init__(replace(options, k=self.k))
        self.size = self.width * self.height
        if self.k == 5 and self.size > 100:
            self.title = "Five in a row"
        self.full = (1 << self.size) - 1
        self.lines = line_masks(self.width, self.height, self.k)
        self.lines_through: list[list[int]] = [[] for _ in range(self.size)]
        for line in self.lines:
            for cell in bits(line):
                self.lines_through[cell].append(line)

    def start(self) -> Marks:
        return Marks()

    def to_move(self, position: Marks) -> int:
        return (position.crosses | position.noughts).bit_count() % 2

    def legal_moves(self, position: Marks) -> list[int]:
        taken = position.crosses | position.noughts
        return [cell for cell in range(self.size) if not taken >> cell & 1]

    def play(self, position: Marks, move: int) -> Marks:
        side = self.to_move(position)
        mine, won = position[side] | 1 << move, 0
        for line in self.lines_through[move]:
            if mine & line == line:
                won |= line
        return Marks(position.crosses, mine, won) if side else Marks(mine, position.noughts, won)

    def outcome(self, position: Marks) -> Outcome | None:
        if position.won:
            return Outcome(1 - self.to_move(position), "line", tuple(bits(position.won)))
        if position.crosses | position.noughts == self.full:
            return Outcome(None, "full")
        return None

    def cells(self, position: Marks) -> list[tuple[int, str] | None]:
        crosses, noughts, _ = position
        return [
            (0, "X") if crosses >> cell & 1 else (1, "O") if noughts >> cell & 1 else None
            for cell in range(self.size)
        ]

    def move_text(self, move: int) -> str:
        return self.cell_name(move)

    def status(self, position: Marks) -> str | None:
        return None if self.size == 9 else f"Get {self.k} in a row"

    def evaluate(self, position: Marks) -> float:
        side = self.to_move(position)
        mine, theirs = position[side], position[1 - side]
        return balance(self._weight(mine, theirs), self._weight(theirs, mine))

    def solver(self, settings: Mapping[str, Any]) -> Solver[Marks, int]:
        from glowboard.games.tictactoe.solver import LineSolver  # The engine never needs it.

        if unknown := [key for key in settings if key != "settings_folder"]:
            raise ValueError(f"it has no settings, so remove {', '.join(unknown)}")
        return LineSolver(Board(self.width, self.height, self.k, self.lines))

    def _weight(self, marks: int, other_marks: int) -> int:
        open_lines = [line for line in self.lines if not line & other_marks]
        return sum([LINE_BASE ** (line & marks).bit_count() for line in open_lines])
