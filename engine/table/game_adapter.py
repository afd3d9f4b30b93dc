"""The one place where the engine calls a game. Any call may raise `GameFault`."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec import Struct

from glowboard.games.checked import CheckedGame, checked, seat_of
from glowboard.games.game import AnyGame
from glowboard.games.library import Library
from glowboard.games.notation import find_move, split_moves
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import BACK, Board, Highlight, Options, Piece, Result, SeatNumber

RECENT_MOVES = 6
_FIRST = itemgetter(0)

Picks = tuple[str, ...]


class Ply(Struct, frozen=True):
    """A position and how it came about, linked to the one `before` so that undo replays nothing.

    `mover` is the side that made the last move, and `latest` holds the cells of each side's.
    `recent` holds the last few moves as a move list writes them. `has_moved` goes by side.
    """

    position: Any
    before: "Ply | None" = None
    mover: int = 0
    latest: tuple[Picks, Picks] = ((), ())
    last_move: str | None = None
    number: int = 0
    recent: tuple[str, ...] = ()
    has_moved: tuple[bool, bool] = (False, False)


class Failure(NamedTuple):
    """What a game did wrong, and when."""

    text: str
    at: float


class GamePosition(Struct, frozen=True):
    """A position with all that the table needs from its game, worked out once per move.

    It has a `failure` if the game could not go on from here.
    """

    game: AnyGame
    rules: CheckedGame
    first: SeatNumber
    ply: Ply
    to_move: SeatNumber
    result: Result | None
    moves: Mapping[str, Any]
    paths: Mapping[Picks, str]
    first_picks: Picks
    board: Board
    pieces: dict[str, Piece]
    highlights: tuple[Highlight, ...]
    sides: tuple[str, str]
    side_pieces: tuple[str, str] | None
    scores: tuple[int, int] | None
    status: str | None
    board_digest: int
    failure: Failure | None = None

    def movers(self) -> Iterator[SeatNumber]:
        """The seat that made each move, the latest first."""
        ply = self.ply
        while ply.before is not None:
            yield seat_of(ply.mover, self.first)
            ply = ply.before

    def has_moved(self, seat: SeatNumber) -> bool:
        return self.ply.has_moved[seat != self.first]

    def rewound(self, count: int) -> "GamePosition":
        ply = self.ply
        for _ in range(count):
            ply = ply.before or ply
        with self.rules.call:
            return _position_at(self.rules, self.first, ply)

    def begun_by(self, first: SeatNumber) -> "GamePosition":
        """The same position, with the sides given to other seats."""
        with self.rules.call:
            return _position_at(self.rules, first, self.ply)

    def is_draw_on_time(self) -> bool:
        with self.rules.call:
            return self.rules.is_draw_on_time(self.ply.position, int(self.to_move != self.first))

    def choices(self, picked: Picks) -> Picks:
        if not picked:
            return self.first_picks
        depth = len(picked)
        onward = (path[depth] for path in self.paths if path[:depth] == picked)
        return (*_in_cursor_order(self.rules, onward), BACK)

    def why_not(self, pick: str) -> str:
        """Why a pick that is not among the choices cannot be made."""
        index = cell_indices(self.board.width, self.board.height).get(pick)
        if index is None:
            return f"'{pick}' is not one of the choices"
        board = self.board
        if board.gravity and all(board.cells[index % board.width :: board.width]):
            return f"column {board.labels()[0][index % board.width]} is full"
        places_pieces = all(len(path) == 1 for path in self.paths)
        taken = places_pieces and self.board.cells[index] is not None
        return f"{pick} is taken" if taken else f"{pick} cannot be played now"

    def legal_text(self, text: str) -> str:
        """The move as its game spells it, or a `Refusal`."""
        if text in self.moves:
            return text
        with self.rules.call:
            return self.rules.move_text([find_move(self.game, self.ply.position, text)])[0]

    def describe(self, text: str) -> tuple[str, Picks]:
        """A legal move in words, and the cells that it touches."""
        with self.rules.call:
            position, move = self.ply.position, self.moves[text]
            words = self.rules.describe_move(position, move)
            return words or text, _cells_of(self.rules, position, move, text)

    def after(self, text: str) -> "GamePosition":
        with self.rules.call:
            side = int(self.to_move != self.first)
            ply = _extend(self.rules, self.ply, side, self.moves[text], text)
            return _position_at(self.rules, self.first, ply)


def set_up(
    library: Library,
    game_id: str,
    options: Options,
    first: SeatNumber,
    moves: Iterable[str] = (),
    as_typed: bool = False,
) -> tuple[GamePosition, tuple[str, ...]]:
    """The position after some moves, and those moves as the game spells them.

    `as_typed`, a text may hold several, such as `1. e4 c5` or `4435`. It is taken apart only if
    it is no move as it stands, so no game's own spelling is misread.
    """
    rules = checked(library.create(game_id, options))
    with rules.call:
        ply, spelled = Ply(rules.start()), []
    unread = deque(moves)
    while unread:
        text = unread.popleft()
        with rules.call:
            try:
                move = find_move(rules.game, ply.position, text)
            except Refusal as refusal:
                may_be_several = as_typed and refusal.code == "illegal_move" and text.strip()
                if not may_be_several or (parts := split_moves(rules.game, text)) == [text]:
                    raise
                unread.extendleft(reversed(parts))
                continue
            spelled += rules.move_text([move])
            ply = _extend(rules, ply, rules.to_move(ply.position), move, spelled[-1])
    with rules.call:
        return _position_at(rules, first, ply), tuple(spelled)


def _cells_of(rules: CheckedGame, position: Any, move: Any, text: str) -> Picks:
    picks = rules.picks(position, [move])[0] if "picks" in rules.defines else (text,)
    return tuple(filter(rules.cell_indices.__contains__, picks))


def _extend(rules: CheckedGame, ply: Ply, side: int, move: Any, text: str) -> Ply:
    position, defines = ply.position, rules.defines
    words = rules.describe_move(position, move) if "describe_move" in defines else text
    cells = _cells_of(rules, position, move, text)
    number = ("move_number" in defines and rules.move_number(position)) or f"{ply.number + 1}."
    return Ply(
        rules.play(position, move),
        ply,
        side,
        (ply.latest[0], cells) if side else (cells, ply.latest[1]),
        words,
        ply.number + 1,
        (*ply.recent[1 - RECENT_MOVES :], f"{number} {words or text}"),
        (ply.has_moved[0], True) if side else (True, ply.has_moved[1]),
    )


def _position_at(rules: CheckedGame, first: SeatNumber, ply: Ply) -> GamePosition:
    position, constants = ply.position, rules.constants
    result = rules.outcome(position, first)
    moves, paths = ({}, {}) if result else rules.moves(position)
    board, digest = rules.board(position, first)
    return GamePosition(
        game=rules.game,
        rules=rules,
        first=first,
        ply=ply,
        to_move=seat_of(rules.to_move(position, result is not None), first),
        result=result,
        moves=moves,
        paths=paths,
        first_picks=_in_cursor_order(rules, map(_FIRST, paths)),
        board=board,
        pieces=rules.pieces(board),
        highlights=_highlights(rules, first, ply, result),
        sides=constants.sides,
        side_pieces=constants.side_pieces,
        scores=rules.scores(position) if "scores" in rules.defines else None,
        status=rules.status(position) if "status" in rules.defines else None,
        board_digest=digest,
    )


def _highlights(
    rules: CheckedGame, first: SeatNumber, ply: Ply, result: Result | None
) -> tuple[Highlight, ...]:
    # The newer move comes last, so that it is drawn on top.
    rgb = rules.constants.last_move_rgb
    marks = []
    for side in (1 - ply.mover, ply.mover):
        seat = seat_of(side, first)
        for cell in ply.latest[side]:
            marks.append(Highlight(cell, "last_move", seat, rgb[side]))
    if "highlights" in rules.defines:
        marks += rules.highlights(ply.position)
    if result:
        marks += [Highlight(cell, "win", result.winner) for cell in result.line]
    return tuple(marks)


def _in_cursor_order(rules: CheckedGame, picks: Iterable[str]) -> Picks:
    """Cells in reading order, or left to right under gravity; then words, in the game's order."""
    return tuple(sorted(dict.fromkeys(picks), key=rules.cursor_order.__getitem__))
