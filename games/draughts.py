"""English draughts, or checkers.

A move is the cells that a piece visits. A set of cells is an integer's bits, in reading order.
"""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import ClassVar, NamedTuple

from glowboard.games import FinishedGame, Game, Outcome, Piece, cell_index

Path = tuple[int, ...]

DARK_SQUARES = 0x55AA_55AA_55AA_55AA
HOME_ROW = (0xFF << 56, 0xFF)
FAR_HALF = (0xFFFF_FFFF, 0xFFFF_FFFF << 32)
CENTRE = 0x0000_3C3C_3C3C_0000
# A step off the left or right edge wraps round onto a light square, where nothing can stand.
FORWARD, EVERY_WAY = ((-9, -7), (7, 9)), (-9, -7, 7, 9)
FORTY_MOVES_EACH = 80
# Books number the dark squares from the first side's right-hand corner.
_DARK_NAMES = [f"{'hgfedcba'[x]}{y + 1}" for y in range(8) for x in range(8) if (x + y) % 2]
NUMBERED = {str(number): name for number, name in enumerate(_DARK_NAMES, start=1)}
_FEN_TAG = re.compile(r'(?i)\[\s*FEN\s+"([^"]*)"')
_USUAL_FENS = (
    "B:W21-32:B1-12",
    "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12",
)

DISC = (("...", "###", "###"), ("....", ".##.", "####", ".##."))
RING = (("...", "#.#", "###"), ("....", ".##.", "#..#", ".##."))
DISC_KING = (("#.#", "###", "###"), ("#..#", "####", "####", "####"))
RING_KING = (("#.#", ".#.", "#.#"), ("#..#", "####", "#..#", "####"))


class Men(NamedTuple):
    """`mine` belongs to `side`, who is to move. `quiet` counts kings' non-captures in a row."""

    mine: int
    theirs: int
    kings: int
    side: int
    quiet: int = 0


def next_to(cells: int, step: int) -> int:
    """The cells from which this step leads to one of `cells`."""
    return cells >> step if step > 0 else cells << -step


def each(cells: int) -> Iterator[int]:
    while cells:
        yield (cell := cells.bit_length() - 1)
        cells ^= 1 << cell


def captures(path: Path, steps: tuple[int, ...], theirs: int, empty: int) -> list[Path]:
    """Every way to finish a capture that has got as far as `path`."""
    at, paths = path[-1], []
    for step in steps:
        if next_to(theirs & next_to(empty, step), step) >> at & 1:
            paths += captures((*path, at + 2 * step), steps, theirs ^ 1 << at + step, empty)
    return paths or [path]


class Draughts(Game[Men, Path]):
    id = "draughts"
    title = "Draughts"
    rules = (
        "Move a piece one square diagonally forward, or capture by jumping over a piece of the "
        "other side. You must capture if you can, and keep jumping while you can. A piece that "
        "reaches the far row becomes a king, which also moves backwards. Whoever cannot move loses."
    )
    sides = ("Discs", "Rings")
    side_pieces = ("disc", "ring")
    width = height = 8
    checkered = facing = True
    match_games = 1
    export_format = "pdn"
    pieces: ClassVar[Mapping[str, Piece]] = {
        "disc": Piece("man", "●", DISC, minor=True),
        "ring": Piece("man", "○", RING, minor=True),
        "disc_king": Piece("king", "♚", DISC_KING),
        "ring_king": Piece("king", "♔", RING_KING),
    }

    def start(self) -> Men:
        return Men(DARK_SQUARES & 0xFF_FFFF << 40, DARK_SQUARES & 0xFF_FFFF, kings=0, side=0)

    def to_move(self, position: Men) -> int:
        return position.side

    def legal_moves(self, position: Men) -> list[Path]:
        mine, theirs, kings, side, _ = position
        empty, jumpers = DARK_SQUARES ^ mine ^ theirs, 0
        moves: list[Path] = []
        for step in EVERY_WAY:
            if movers := mine if step in FORWARD[side] else mine & kings:
                free = next_to(empty, step)
                jumpers |= movers & next_to(theirs & free, step)
                moves += [(cell, cell + step) for cell in each(movers & free)]
        if not jumpers:
            return moves
        moves = []
        for cell in each(jumpers):
            steps = EVERY_WAY if kings >> cell & 1 else FORWARD[side]
            moves += captures((cell,), steps, theirs, empty | 1 << cell)
        return sorted(moves, key=len, reverse=True)

    def play(self, position: Men, move: Path) -> Men:
        mine, theirs, kings, side, quiet = position
        origin, target = 1 << move[0], 1 << move[-1]
        quiet = quiet + 1 if kings & origin else 0
        if is_capture(move):
            taken = sum(1 << (one + other) // 2 for one, other in pairwise(move))
            theirs, kings, quiet = theirs ^ taken, kings & ~taken, 0
        if kings & origin or target & HOME_ROW[1 - side]:
            kings = kings & ~origin | target
        return Men(theirs, mine ^ origin | target, kings, 1 - side, quiet)

    def outcome(self, position: Men) -> Outcome | None:
        mine, theirs, _, side, quiet = position
        empty = DARK_SQUARES ^ mine ^ theirs
        # Finding one free step avoids listing every move.
        if not (mine & next_to(empty, FORWARD[side][0]) or self.legal_moves(position)):
            return Outcome(1 - side, "blocked" if mine else "all_captured")
        return Outcome(None, "forty_moves") if quiet >= FORTY_MOVES_EACH else None

    def cells(self, position: Men) -> list[tuple[int, str] | None]:
        cells: list[tuple[int, str] | None] = [None] * 64
        for side, piece in enumerate(self.side_pieces):
            for cell in each(position[side ^ position.side]):
                cells[cell] = side, f"{piece}_king" if position.kings >> cell & 1 else piece
        return cells

    def move_text(self, move: Path) -> str:
        return "".join(map(self.cell_name, move))

    def picks(self, position: Men, move: Path) -> tuple[str, ...]:
        return tuple(map(self.cell_name, move))

    def describe_move(self, position: Men, move: Path) -> str:
        return ("x" if is_capture(move) else "-").join(map(self.cell_name, move))

    def read_move(self, position: Men, text: str) -> Path | None:
        """Squares by name or by number. A capture may give only its ends, if that is enough."""
        words = re.split("[-x:×]", text.strip().lower())
        names = [NUMBERED.get(word, word) for word in words]
        moves = {self.picks(position, move): move for move in self.legal_moves(position)}
        meant = [move for path, move in moves.items() if names in ([*path], [path[0], path[-1]])]
        return meant[0] if len(meant) == 1 else None

    def read_moves(self, position: Men, text: str) -> None:
        """Refuse a FEN tag for another start, or its moves would be played on the wrong board."""
        if (tag := _FEN_TAG.search(text)) and tag[1].upper().strip(" .") not in _USUAL_FENS:
            raise ValueError("draughts starts only from the usual position, not from a FEN tag's")

    def why_not(self, position: Men, picks: tuple[str, ...]) -> str:
        cell, must_capture = cell_index(self, picks[-1]), self.status(position)
        if len(picks) == 1 and not position.mine >> cell & 1:
            return "choose one of your pieces"
        if must_capture:
            return "keep jumping" if len(picks) > 2 else "you must capture"
        if len(picks) == 1:
            return "that piece is blocked"
        if (position.mine | position.theirs) >> cell & 1:
            return f"{picks[-1]} is taken"
        is_beside = cell - cell_index(self, picks[0]) in EVERY_WAY and DARK_SQUARES >> cell & 1
        return "only a king moves back" if is_beside else "move one square diagonally"

    def export(self, finished: FinishedGame) -> str:
        """PDN, in which the side that begins is Black."""
        result = {0: "1-0", 1: "0-1", None: "1/2-1/2"}[finished.winner]
        black, white = finished.names
        tags = {"Site": finished.table, "Date": finished.local_date, "Black": black, "White": white}
        tags = {"Event": "Glowboard game", **tags, "Result": result, "GameType": "21"}
        numbers, words = {name: number for number, name in NUMBERED.items()}, []
        for index, text in enumerate(finished.moves):
            names = re.findall("..", text)
            mark = "x" if is_capture(tuple(cell_index(self, name) for name in names)) else "-"
            words += [f"{index // 2 + 1}."] * (1 - index % 2) + [
                mark.join(map(numbers.__getitem__, names))
            ]
        head = "".join(
            f"[{key} {json.dumps(value, ensure_ascii=False)}]\n" for key, value in tags.items()
        )
        return f"{head}\n{textwrap.fill(' '.join([*words, result]), 79, break_on_hyphens=False)}"

    def scores(self, position: Men) -> tuple[int, int]:
        """How many pieces each side has captured."""
        discs, rings = position[position.side], position[1 - position.side]
        return 12 - rings.bit_count(), 12 - discs.bit_count()

    def status(self, position: Men) -> str | None:
        must_capture = not self.outcome(position) and is_capture(self.legal_moves(position)[0])
        return "Must capture" if must_capture else None

    def evaluate(self, position: Men) -> float:
        """A lead counts for more as pieces come off, so the side that is ahead trades."""
        mine, theirs, kings, side, _ = position
        ours, others = worth(mine, kings, side), worth(theirs, kings, 1 - side)
        return (ours - others) / (ours + others + 100)


def is_capture(move: Path) -> bool:
    return abs(move[0] - move[1]) > 9


def worth(pieces: int, kings: int, side: int) -> int:
    """A man is 100. One that guards the home row, or has crossed the middle, is a little more."""
    placed = pieces & ~kings & (HOME_ROW[side] | FAR_HALF[side])
    material = 100 * pieces.bit_count() + 40 * (pieces & kings).bit_count()
    return material + 6 * placed.bit_count() + 4 * (pieces & CENTRE).bit_count()
