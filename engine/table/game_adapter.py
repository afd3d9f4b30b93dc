"""The one place where the engine calls a game, and so where a game's faults are caught."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from msgspec import Struct

from glowboard.games.game import AnyGame, HighlightStyle, hooks_of
from glowboard.games.library import Library
from glowboard.games.notation import board_of, find_move, seat_of
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import BACK, Board, Highlight, Options, Piece, Result, SeatNumber

RECENT_MOVES = 6

Picks = tuple[str, ...]


class Ply(NamedTuple):
    """A position and how it came about, linked to the one `before` so that undo replays nothing.

    `mover` is the side that made the last move, and `latest` holds the cells of each side's.
    `recent` holds the last few moves as a move list writes them.
    """

    position: Any
    before: "Ply | None" = None
    mover: int = 0
    latest: tuple[Picks, Picks] = ((), ())
    last_move: str | None = None
    number: int = 0
    recent: tuple[str, ...] = ()


class GamePosition(Struct, frozen=True):
    """A position with all that the table needs from its game, worked out once per move."""

    game: AnyGame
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

    def movers(self) -> Iterator[SeatNumber]:
        """The seat that made each move, the latest first."""
        ply = self.ply
        while ply.before is not None:
            yield seat_of(ply.mover, self.first)
            ply = ply.before

    def rewound(self, count: int) -> "GamePosition":
        ply = self.ply
        for _ in range(count):
            ply = ply.before or ply
        with _reporting_faults(self.game.id):
            return _position_at(self.game, self.first, ply)

    def begun_by(self, first: SeatNumber) -> "GamePosition":
        """The same position, with the sides given to other seats."""
        with _reporting_faults(self.game.id):
            return _position_at(self.game, first, self.ply)

    def is_draw_on_time(self) -> bool:
        with _reporting_faults(self.game.id):
            side = int(self.to_move != self.first)
            return hooks_of(self.game).is_draw_on_time(self.ply.position, side)

    def choices(self, picked: Picks) -> Picks:
        if not picked:
            return self.first_picks
        depth = len(picked)
        onward = (path[depth] for path in self.paths if path[:depth] == picked)
        return (*_in_cursor_order(self.game, onward), BACK)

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
        with _reporting_faults(self.game.id):
            return self.game.move_text(find_move(self.game, self.ply.position, text))

    def describe(self, text: str) -> tuple[str, Picks]:
        """A legal move in words, and the cells that it touches."""
        with _reporting_faults(self.game.id):
            position, move = self.ply.position, self.moves[text]
            cells = _cells_among(self.game, self.game.picks(position, move))
            return self.game.describe_move(position, move), cells

    def after(self, text: str) -> "GamePosition":
        with _reporting_faults(self.game.id):
            return _position_at(
                self.game, self.first, _extend(self.game, self.ply, self.moves[text])
            )


def set_up(
    library: Library, game_id: str, options: Options, first: SeatNumber, moves: Iterable[str] = ()
) -> tuple[GamePosition, tuple[str, ...]]:
    """The position after some moves, and those moves as the game spells them."""
    with _reporting_faults(game_id):
        game = library.create(game_id, options)
        ply, spelled = Ply(game.start()), []
        for text in moves:
            move = find_move(game, ply.position, text)
            spelled.append(game.move_text(move))
            ply = _extend(game, ply, move)
        return _position_at(game, first, ply), tuple(spelled)


@contextmanager
def _reporting_faults(game_id: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except (Exception, SystemExit) as error:
        raise Refusal("game_error", f"{game_id} failed: {type(error).__name__}: {error}") from error


def _extend(game: AnyGame, ply: Ply, move: Any) -> Ply:
    position = ply.position
    side = game.to_move(position)
    cells = _cells_among(game, game.picks(position, move))
    words = game.describe_move(position, move)
    number = hooks_of(game).move_number(position) or f"{ply.number + 1}."
    return Ply(
        game.play(position, move),
        ply,
        side,
        (ply.latest[0], cells) if side else (cells, ply.latest[1]),
        words,
        ply.number + 1,
        (*ply.recent[1 - RECENT_MOVES :], f"{number} {words}"),
    )


def _position_at(game: AnyGame, first: SeatNumber, ply: Ply) -> GamePosition:
    position, hooks = ply.position, hooks_of(game)
    outcome = game.outcome(position)
    result, moves = None, {}
    if outcome is None:
        moves = {game.move_text(move): move for move in game.legal_moves(position)}
        if not moves:
            raise ValueError("the game has no outcome, yet no legal move")
    else:
        winner = None if outcome.winner is None else seat_of(outcome.winner, first)
        words = hooks.reasons.get(outcome.reason, _as_words(outcome.reason)) or None
        result = Result(winner, outcome.reason, tuple(map(game.cell_name, outcome.line)), words)
    paths = {tuple(game.picks(position, move)): text for text, move in moves.items()}
    board = board_of(game, position, first)
    return GamePosition(
        game=game,
        first=first,
        ply=ply,
        to_move=seat_of(game.to_move(position), first),
        result=result,
        moves=moves,
        paths=paths,
        first_picks=_in_cursor_order(game, [path[0] for path in paths]),
        board=board,
        pieces=_pieces(game, board),
        highlights=_highlights(game, first, ply, result),
        sides=game.sides,
        side_pieces=hooks.side_pieces,
        scores=hooks.scores(position),
        status=hooks.status(position),
    )


def _highlights(
    game: AnyGame, first: SeatNumber, ply: Ply, result: Result | None
) -> tuple[Highlight, ...]:
    # The newer move comes last, so that it is drawn on top.
    rgb = game.last_move_rgb or (None, None)
    marks = [
        Highlight(cell, "last_move", seat_of(side, first), rgb[side])
        for side in (1 - ply.mover, ply.mover)
        for cell in ply.latest[side]
    ]
    for cell, kind in game.highlights(ply.position):
        style = hooks_of(game).highlight_styles.get(kind) or HighlightStyle(text=_as_words(kind))
        marks.append(Highlight(game.cell_name(cell), kind, None, style.rgb, style.look, style.text))
    if result:
        marks += [Highlight(cell, "win", result.winner) for cell in result.line]
    return tuple(marks)


def _as_words(word: str) -> str:
    return word.replace("_", " ").capitalize()


def _pieces(game: AnyGame, board: Board) -> dict[str, Piece]:
    """The game's own descriptions, and a plain one for any piece that it leaves out."""
    pieces = dict(game.pieces)
    for cell in board.cells:
        if cell is not None and cell.piece not in pieces:
            pieces[cell.piece] = Piece(cell.piece, cell.piece[:1])
    return pieces


def _cells_among(game: AnyGame, picks: Iterable[str]) -> Picks:
    indices = cell_indices(game.width, game.height)
    return tuple([pick for pick in picks if pick in indices])


def _in_cursor_order(game: AnyGame, picks: Iterable[str]) -> Picks:
    """Cells in reading order, or left to right under gravity; then words, in the game's order."""
    indices = cell_indices(game.width, game.height)
    last, period = len(indices), game.width if game.gravity else len(indices)
    return tuple(
        sorted(
            dict.fromkeys(picks),
            key=lambda pick: indices[pick] % period if pick in indices else last,
        )
    )
