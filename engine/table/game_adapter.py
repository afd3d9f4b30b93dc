"""A position with all that the table needs from its game, worked out once per move.

This is the only place where the engine calls a game, so a plug-in that raises is caught here.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from msgspec import Struct

from glowboard.games.game import AnyGame
from glowboard.games.library import Library
from glowboard.games.notation import board_of, find_move, seat_of
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import BACK, Board, Highlight, Options, Piece, Result, SeatNumber

Picks = tuple[str, ...]


class Trail(NamedTuple):
    """A position and how it came about, linked to the one `before` so that undo replays nothing.

    `mover` is the side that made the last move, and `latest` holds the cells of each side's.
    """

    position: Any
    before: "Trail | None" = None
    mover: int = 0
    latest: tuple[Picks, Picks] = ((), ())
    last_move: str | None = None


class Situation(Struct, frozen=True):
    game: AnyGame
    first: SeatNumber
    trail: Trail
    to_move: SeatNumber
    result: Result | None
    moves: Mapping[str, Any]
    paths: Mapping[Picks, str]
    first_picks: Picks
    board: Board
    pieces: dict[str, Piece]
    highlights: tuple[Highlight, ...]

    def movers(self) -> Iterator[SeatNumber]:
        """The seat that made each move, the latest first."""
        trail = self.trail
        while trail.before is not None:
            yield seat_of(trail.mover, self.first)
            trail = trail.before

    def rewound(self, count: int) -> "Situation":
        trail = self.trail
        for _ in range(count):
            trail = trail.before or trail
        with _blaming(self.game.id):
            return _survey(self.game, self.first, trail)

    def choices(self, picked: Picks) -> Picks:
        if not picked:
            return self.first_picks
        depth = len(picked)
        onward = (path[depth] for path in self.paths if path[:depth] == picked)
        return (*_in_cursor_order(self.game, onward), BACK)

    def objection(self, pick: str) -> str:
        """Why a pick that is not among the choices cannot be made."""
        index = cell_indices(self.board.width, self.board.height).get(pick)
        if index is None:
            return f"'{pick}' is not one of the choices"
        places_pieces = all(len(path) == 1 for path in self.paths)
        taken = places_pieces and self.board.cells[index] is not None
        return f"{pick} is taken" if taken else f"{pick} cannot be played now"

    def legal_text(self, text: str) -> str:
        """The move as its game spells it, or a `Refusal`."""
        if text in self.moves:
            return text
        with _blaming(self.game.id):
            return self.game.move_text(find_move(self.game, self.trail.position, text))

    def describe(self, text: str) -> tuple[str, Picks]:
        """A legal move in words, and the cells that it touches."""
        with _blaming(self.game.id):
            position, move = self.trail.position, self.moves[text]
            cells = _cells_among(self.game, self.game.picks(position, move))
            return self.game.describe_move(position, move), cells

    def after(self, text: str) -> "Situation":
        with _blaming(self.game.id):
            return _survey(self.game, self.first, _extend(self.game, self.trail, self.moves[text]))


def set_up(
    library: Library, game_id: str, options: Options, first: SeatNumber, moves: Iterable[str] = ()
) -> tuple[Situation, tuple[str, ...]]:
    """The situation after some moves, and those moves as the game spells them."""
    with _blaming(game_id):
        game = library.create(game_id, options)
        trail, spelled = Trail(game.start()), []
        for text in moves:
            move = find_move(game, trail.position, text)
            spelled.append(game.move_text(move))
            trail = _extend(game, trail, move)
        return _survey(game, first, trail), tuple(spelled)


@contextmanager
def _blaming(game_id: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except (Exception, SystemExit) as error:
        raise Refusal("game_error", f"{game_id} failed: {type(error).__name__}: {error}") from error


def _extend(game: AnyGame, trail: Trail, move: Any) -> Trail:
    position = trail.position
    side = game.to_move(position)
    cells = _cells_among(game, game.picks(position, move))
    return Trail(
        game.play(position, move),
        trail,
        side,
        (trail.latest[0], cells) if side else (cells, trail.latest[1]),
        game.describe_move(position, move),
    )


def _survey(game: AnyGame, first: SeatNumber, trail: Trail) -> Situation:
    position = trail.position
    outcome = game.outcome(position)
    result, moves = None, {}
    if outcome is None:
        moves = {game.move_text(move): move for move in game.legal_moves(position)}
        if not moves:
            raise ValueError("the game has no outcome, yet no legal move")
    else:
        winner = None if outcome.winner is None else seat_of(outcome.winner, first)
        result = Result(winner, outcome.reason, tuple(map(game.cell_name, outcome.line)))
    paths = {tuple(game.picks(position, move)): text for text, move in moves.items()}
    board = board_of(game, position, first)
    return Situation(
        game=game,
        first=first,
        trail=trail,
        to_move=seat_of(game.to_move(position), first),
        result=result,
        moves=moves,
        paths=paths,
        first_picks=_in_cursor_order(game, [path[0] for path in paths]),
        board=board,
        pieces=_pieces(game, board),
        highlights=_highlights(game, first, trail, result),
    )


def _highlights(
    game: AnyGame, first: SeatNumber, trail: Trail, result: Result | None
) -> tuple[Highlight, ...]:
    # The newer move comes last, so that it is drawn on top.
    rgb = game.last_move_rgb or (None, None)
    marks = [
        Highlight(cell, "last_move", seat_of(side, first), rgb[side])
        for side in (1 - trail.mover, trail.mover)
        for cell in trail.latest[side]
    ]
    marks += [Highlight(game.cell_name(at), kind) for at, kind in game.highlights(trail.position)]
    if result:
        marks += [Highlight(cell, "win", result.winner) for cell in result.line]
    return tuple(marks)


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
