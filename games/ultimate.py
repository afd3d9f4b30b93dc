"""Ultimate tic-tac-toe: nine small boards make one big one.

Boards, and the squares of each, are numbered 0 to 8 in reading order, and a set of them is an
integer's bits. A move is a board and a square.
"""

from collections.abc import Mapping
from functools import cache
from typing import ClassVar, NamedTuple

from glowboard.games import Game, Outcome, Piece, Region, cell_index

Move = tuple[int, int]
Pair = tuple[int, int]

ALL_NINE = 0b111_111_111
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
MASKS = [sum(1 << square for square in line) for line in LINES]
MEMBERS = [[each for each in range(9) if bits >> each & 1] for bits in range(512)]
HAS_LINE = [any(bits & mask == mask for mask in MASKS) for bits in range(512)]
PLACES = "top left,top,top right,left,centre,right,bottom left,bottom,bottom right"
PLAYABLE_RGB = "#ffb000"


class Boards(NamedTuple):
    """Each board's `marks` and the boards `won`, by side. `playable` is where `side` may play."""

    marks: tuple[Pair, ...] = ((0, 0),) * 9
    won: Pair = (0, 0)
    unfinished: int = ALL_NINE
    playable: int = ALL_NINE
    side: int = 0


def cell_of(board: int, square: int) -> int:
    return (board // 3 * 3 + square // 3) * 9 + board % 3 * 3 + square % 3


@cache
def chances(marks: Pair) -> tuple[float, float]:
    """Roughly how likely each side is to win a small board."""
    if HAS_LINE[marks[0]] or HAS_LINE[marks[1]]:
        return HAS_LINE[marks[0]], HAS_LINE[marks[1]]
    crosses, noughts = (
        sum(3 ** (mine & mask).bit_count() for mask in MASKS if not theirs & mask)
        for mine, theirs in (marks, marks[::-1])
    )
    return crosses / (crosses + noughts + 8), noughts / (crosses + noughts + 8)


class Ultimate(Game[Boards, Move]):
    id = "ultimate"
    title = "Ultimate tic-tac-toe"
    rules = (
        "Three in a row wins a small board, and three small boards in a row win the game. The "
        "square that you choose sends the other side to the small board in the same place. If "
        "that board is won or full, they may play on any other."
    )
    sides = side_pieces = ("X", "O")
    width = height = 9
    match_games = 1
    pieces: ClassVar[Mapping[str, Piece]] = {
        "X": Piece("cross", "X", (("#.#", ".#.", "#.#"),)),
        "O": Piece("nought", "O", (("###", "#.#", "###"),)),
    }

    def start(self) -> Boards:
        return Boards()

    def to_move(self, position: Boards) -> int:
        return position.side

    def legal_moves(self, position: Boards) -> list[Move]:
        """The search tries these in order, so those that win a board come first."""
        winning: list[Move] = []
        others: list[Move] = []
        for board in MEMBERS[position.playable]:
            marks = position.marks[board]
            mine = marks[position.side]
            for square in MEMBERS[ALL_NINE ^ marks[0] ^ marks[1]]:
                (winning if HAS_LINE[mine | 1 << square] else others).append((board, square))
        return winning + others

    def play(self, position: Boards, move: Move) -> Boards:
        marks, won, unfinished, _, side = position
        board, square = move
        crosses, noughts = marks[board]
        after = (crosses, noughts | 1 << square) if side else (crosses | 1 << square, noughts)
        if HAS_LINE[after[side]]:
            won = (won[0], won[1] | 1 << board) if side else (won[0] | 1 << board, won[1])
            # Fill the board with the winner's marks, for displays that draw no regions.
            after = (0, ALL_NINE) if side else (ALL_NINE, 0)
        if after[0] | after[1] == ALL_NINE:
            unfinished ^= 1 << board
        playable = 0 if HAS_LINE[won[side]] else unfinished & 1 << square or unfinished
        marks = (*marks[:board], after, *marks[board + 1 :])
        return Boards(marks, won, unfinished, playable, 1 - side)

    def outcome(self, position: Boards) -> Outcome | None:
        if position.playable:
            return None
        won = position.won[1 - position.side]
        boards = {board for mask in MASKS if won & mask == mask for board in MEMBERS[mask]}
        line = sorted(cell_of(board, square) for board in boards for square in range(9))
        return Outcome(1 - position.side, "line", tuple(line)) if line else Outcome(None, "full")

    def cells(self, position: Boards) -> list[tuple[int, str] | None]:
        cells: list[tuple[int, str] | None] = [None] * 81
        for board, marks in enumerate(position.marks):
            for side, piece in enumerate(self.side_pieces):
                for square in MEMBERS[marks[side]]:
                    cells[cell_of(board, square)] = side, piece
        return cells

    def move_text(self, move: Move) -> str:
        return self.cell_name(cell_of(*move))

    def regions(self, position: Boards) -> list[Region]:
        owners = {board: side for side in (0, 1) for board in MEMBERS[position.won[side]]}
        tints = dict.fromkeys(MEMBERS[position.playable], PLAYABLE_RGB)
        return [
            Region(board % 3 * 3, board // 3 * 3, 3, 3, owners.get(board), tints.get(board))
            for board in range(9)
        ]

    def why_not(self, position: Boards, picks: tuple[str, ...]) -> str | None:
        if self.cells(position)[cell_index(self, picks[0])]:
            return None
        return f"play in the {PLACES.split(',')[MEMBERS[position.playable][0]]} board"

    def status(self, position: Boards) -> str | None:
        boards = MEMBERS[position.playable]
        if len(boards) == 1:
            return f"Play {PLACES.split(',')[boards[0]]}"
        return "Play any board" if boards else None

    def evaluate(self, position: Boards) -> float:
        """Compare the sides' chances of three boards in a row. A choice of boards is a help."""
        x, o = zip(*map(chances, position.marks), strict=True)
        crosses = noughts = 0.0
        for a, b, c in LINES:
            crosses += x[a] * x[b] * x[c]
            noughts += o[a] * o[b] * o[c]
        mine, theirs = (noughts, crosses) if position.side else (crosses, noughts)
        mine *= 1.4 if position.playable.bit_count() > 1 else 1.1
        return (mine - theirs) / (mine + theirs + 0.1)
