"""Checking each answer that a game gives. The engine and `check_game` call games through this."""

import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, wraps
from itertools import pairwise
from math import inf
from numbers import Real
from typing import Any, ClassVar, TypeVar, cast
from zlib import crc32

import msgspec
from msgspec.structs import replace

from glowboard.games.check.declared import constants_of, sendable
from glowboard.games.check.faults import BadAnswer, blaming, fault_of, require
from glowboard.games.game import CHANCE, AnyGame, FinishedGame, HighlightStyle, Outcome
from glowboard.protocol.cells import cell_indices, cell_names
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import encode
from glowboard.protocol.state import (
    BACK,
    Board,
    BoardRegion,
    Cell,
    Highlight,
    Options,
    Piece,
    Result,
    SeatNumber,
    places_by,
    turn_order,
)
from glowboard.protocol.text import plain

Picks = tuple[str, ...]
Method = TypeVar("Method", bound=Callable[..., Any])

LONGEST_TEXT = 64
SHORTEST_TICK_SECONDS, LONGEST_TICK_SECONDS = 0.02, 60
MOST_DICE = 6
_KEPT_ITEMS = 2048
_KEPT_GAMES = 256
_Numbers = tuple[int, ...]


def _locating_faults(method: Method) -> Method:
    """Report an error as a fault in the game's method of the same name. Passes no keywords."""

    @wraps(method)
    def call(*arguments: Any) -> Any:
        if on_call := CheckedGame.on_call:
            on_call()
        try:
            return method(*arguments)
        except BaseException as error:
            raise fault_of(error, type(arguments[0].game), method.__name__)  # noqa: B904

    return cast(Method, call)


class CheckedGame:
    """Wraps a game, and raises `GameFault` for any answer that breaks the rules of `Game`.

    `first` is the seat that has side 0. Get an instance from `checked`, to share its caches.
    A host sets `on_call` to send a heartbeat, so that a slow game is not taken for a hung one.
    """

    on_call: ClassVar[Callable[[], bool] | None] = None

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        with blaming(type(game)):
            self.constants = constants_of(game)
        self.defines = self.constants.defines
        board = self.constants.empty_board
        self.cell_indices = cell_indices(board.width, board.height)
        self._names = cell_names(board.width, board.height)
        self._absent = board.layout.absent if board.layout else ()
        self.sides = range(len(self.constants.sides))
        self._orders = {side + 1: turn_order(side + 1, len(self.sides)) for side in self.sides}
        self._cells = {first: _Converted(partial(self._cell, first)) for first in self._orders}
        self._regions = {first: _Converted(partial(self._region, first)) for first in self._orders}
        self._words, self._paths = _Converted(_move_text), _Converted(self._path)
        self._omits_pieces = False

    @_locating_faults
    def start(self) -> Any:
        return self.game.start()

    @_locating_faults
    def play(self, position: Any, move: Any) -> Any:
        return self.game.play(position, move)

    @_locating_faults
    def to_move(self, position: Any) -> int:
        side = self.game.to_move(position)
        if side == CHANCE:
            require("chances" in self.defines, "`to_move` gave CHANCE, but there is no `chances`")
        elif side not in self.sides:
            raise BadAnswer(f"`to_move` is {self._side_words}, not {_shown(side)}")
        return int(side)

    @_locating_faults
    def legal_moves(self, position: Any) -> Sequence[Any]:
        moves = _sequence(self.game.legal_moves(position), "moves")
        require(moves, "there is no legal move, yet no outcome either")
        return moves

    def moves(self, position: Any) -> Sequence[Any]:
        """The legal moves, or those that chance may make."""
        if "chances" in self.defines and self.to_move(position) == CHANCE:
            return self.chances(position)[0]
        return self.legal_moves(position)

    @_locating_faults
    def chances(self, position: Any) -> tuple[list[Any], list[float]]:
        """The moves that can happen, and their weights."""
        moves, weights = [], []
        for pair in _sequence(self.game.chances(position), "(move, weight) pairs"):
            if not (isinstance(pair, tuple | list) and len(pair) == 2):
                raise BadAnswer(f"{_shown(pair)} is not a (move, weight) pair")
            if not (isinstance(pair[1], Real) and 0 <= float(pair[1]) < inf):
                raise BadAnswer(f"a weight is a number from 0 up, not {_shown(pair[1])}")
            if pair[1]:
                moves.append(pair[0])
                weights.append(float(pair[1]))
        require(moves, "`chances` must give a move whose weight is above 0")
        return moves, weights

    @_locating_faults
    def dice(self, move: Any) -> tuple[int, ...]:
        faces: tuple[int, ...] = sendable(self.game.dice(move), _Numbers, "a roll")
        is_roll = len(faces) <= MOST_DICE and all(1 <= face <= 6 for face in faces)
        require(is_roll, f"a roll is up to {MOST_DICE} faces from 1 to 6, not {faces}")
        return faces

    @_locating_faults
    def tick_seconds(self, position: Any) -> float | None:
        seconds = self.game.tick_seconds(position)
        if seconds is None:
            return None
        least, most = SHORTEST_TICK_SECONDS, LONGEST_TICK_SECONDS
        if not (isinstance(seconds, int | float) and (seconds == 0 or least <= seconds <= most)):
            raise BadAnswer(f"a tick is None, 0, or {least} to {most} s, not {_shown(seconds)}")
        return float(seconds)

    @_locating_faults
    def idle_move(self, position: Any) -> Any:
        move = self.game.idle_move(position)
        if move not in self.legal_moves(position):
            raise BadAnswer(f"the idle move {_shown(move)} is not a legal move")
        return move

    @_locating_faults
    def move_text(self, moves: Sequence[Any]) -> dict[str, Any]:
        """The moves by their texts."""
        texts = self._words.of(list(map(self.game.move_text, moves)))
        by_text = dict(zip(texts, moves))  # noqa: B905 (`strict` costs time)
        if len(by_text) < len(texts):
            raise BadAnswer(f"two moves share the text {max(texts, key=texts.count)!r}")
        return by_text

    @_locating_faults
    def picks(self, position: Any, moves: Mapping[str, Any]) -> dict[str, Picks]:
        """The picks of each move, by its text."""
        if "picks" not in self.defines:
            return dict(zip(moves, self._paths.of(list(zip(moves)))))  # noqa: B905
        picks = self.game.picks
        paths = self._paths.of([picks(position, move) for move in moves.values()])
        if len(set(paths)) < len(paths) or len(set(map(len, paths))) > 1:
            for (path, text), (longer, other) in pairwise(sorted(zip(paths, moves, strict=True))):
                if longer[: len(path)] == path:
                    raise BadAnswer(f"the picks of {other} begin with all those of {text}")
        return dict(zip(moves, paths))  # noqa: B905

    @_locating_faults
    def describe_move(self, position: Any, move: Any) -> str:
        return _line(self.game.describe_move(position, move), "a move's description")

    @_locating_faults
    def outcome(self, position: Any, first: SeatNumber = 1) -> Result | None:
        outcome = self.game.outcome(position)
        if outcome is None:
            return None
        if not isinstance(outcome, Outcome):
            raise BadAnswer(f"{_shown(outcome)} is not an Outcome or None")
        if not self._is_side_or_none(outcome.winner):
            raise BadAnswer(f"the winner is None, {self._side_words}, not {_shown(outcome.winner)}")
        reason = _word(outcome.reason, "the reason")
        line = tuple(map(self._cell_name, _sequence(outcome.line, "cells in a line")))
        words = self.constants.reasons.get(reason, _as_words(reason))
        by_seat = sorted(zip(self._orders[first], self._places(outcome), strict=True))
        places = tuple(place for _, place in by_seat)
        return Result(self._seat(outcome.winner, first), reason, line, words or None, places)

    def board(self, position: Any, first: SeatNumber) -> tuple[Board, int]:
        """The board, and a digest of its cells that is the same whoever began."""
        cells, digest = self.cells(position, first)
        regions = self.regions(position, first) if "regions" in self.defines else ()
        return replace(self.constants.empty_board, cells=cells, regions=regions), digest

    @_locating_faults
    def cells(self, position: Any, first: SeatNumber) -> tuple[tuple[Cell | None, ...], int]:
        contents = _sequence(self.game.cells(position), "cells")
        if len(contents) != len(self._names):
            raise BadAnswer(f"`cells` must give {len(self._names)} cells, not {len(contents)}")
        cells = self._cells[1].of(contents)
        if self._absent and any(cells[at] for at in self._absent):
            raise BadAnswer("a piece stands on an absent cell")
        return cells if first == 1 else self._cells[first].of(contents), crc32(encode(cells))

    def pieces(self, board: Board) -> dict[str, Piece]:
        """The game's `pieces`, plus a default for any piece on the board that is not in them."""
        own = self.constants.pieces
        if not self._omits_pieces:
            return own
        omitted = [cell.piece for cell in board.cells if cell and cell.piece not in own]
        return own | {key: Piece(key, key[:1]) for key in omitted}

    @_locating_faults
    def highlights(self, position: Any) -> list[Highlight]:
        marks = []
        for mark in _sequence(self.game.highlights(position), "highlights"):
            try:
                cell, kind = mark
                name, kind = self._cell_name(cell), _word(kind, "the kind")
            except (TypeError, ValueError, BadAnswer):
                raise BadAnswer(f"{_shown(mark)} is not a cell and a kind of one word") from None
            style = self.constants.styles.get(kind) or HighlightStyle(text=_as_words(kind))
            marks.append(Highlight(name, kind, None, style.rgb, style.look, style.text))
        return marks

    @_locating_faults
    def regions(self, position: Any, first: SeatNumber) -> tuple[BoardRegion, ...]:
        return self._regions[first].of(_sequence(self.game.regions(position), "regions"))

    @_locating_faults
    def scores(self, position: Any) -> tuple[int, ...] | None:
        scores = self.game.scores(position)
        return None if scores is None else self._by_side(scores, "the score")

    @_locating_faults
    def status(self, position: Any) -> str | None:
        return _line_or_none(self.game.status(position), "the status")

    @_locating_faults
    def move_number(self, position: Any) -> str | None:
        return _line_or_none(self.game.move_number(position), "a move's number")

    @_locating_faults
    def read_move(self, position: Any, text: str) -> Any:
        """People type anything, so a `ValueError` means only that the text is not a move."""
        try:
            return self.game.read_move(position, text)
        except ValueError:
            return None

    @_locating_faults
    def read_moves(self, position: Any, text: str) -> list[str] | None:
        try:
            moves = self.game.read_moves(position, text)
        except ValueError as error:
            raise Refusal("illegal_move", plain(str(error))) from None
        return None if moves is None else list(self._words.of(_sequence(moves, "moves")))

    @_locating_faults
    def read_options(self, text: str) -> Options:
        options: Options = sendable(self.game.read_options(text), Options, "options")
        return options

    @_locating_faults
    def why_not(self, position: Any, picks: Picks) -> str | None:
        return _line_or_none(self.game.why_not(position, picks), "a reason")

    @_locating_faults
    def is_draw_on_time(self, position: Any, side: int) -> bool:
        return bool(self.game.is_draw_on_time(position, side))

    @_locating_faults
    def evaluate(self, position: Any) -> float | None:
        value = self.game.evaluate(position)
        if value is not None and not (hasattr(value, "__float__") and -1 < value < 1):
            raise BadAnswer(f"`evaluate` gave {_shown(value)}, not between -1 and 1")
        return value

    @_locating_faults
    def export(self, finished: FinishedGame) -> str:
        return cast(str, sendable(self.game.export(finished), str, "an export"))

    @property
    def _side_words(self) -> str:
        numbers = {1: "0", 2: "0 or 1"}.get(len(self.sides), f"0 to {self.sides[-1]}")
        return f"{numbers} (see `sides`)"

    def _is_side_or_none(self, side: Any) -> bool:
        return side is None or side in self.sides

    def _seat(self, side: int | None, first: SeatNumber) -> SeatNumber | None:
        return None if side is None else self._orders[first][int(side)]

    def _by_side(self, numbers: Any, what: str) -> tuple[int, ...]:
        checked: tuple[int, ...] = sendable(numbers, _Numbers, what)
        require(len(checked) == len(self.sides), f"{what} needs one number for each side")
        return checked

    def _places(self, outcome: Outcome) -> tuple[int, ...]:
        if not outcome.places:
            return places_by([side != outcome.winner for side in self.sides])
        places = places_by(self._by_side(outcome.places, "`places`"))
        first = places.index(1) if places.count(1) == 1 else None
        is_agreed = outcome.winner == first or len(places) == 1
        require(is_agreed, "the winner must be the only side in first place, or None if they tie")
        return places

    def _cell_name(self, cell: Any) -> str:
        if not (hasattr(cell, "__index__") and 0 <= cell < len(self._names)):
            raise BadAnswer(f"a cell is an index below {len(self._names)}, not {_shown(cell)}")
        return self._names[int(cell)]

    def _path(self, picks: Any) -> Picks:
        rule = f"the picks {_shown(picks)} must be a tuple of at least one cell name or word"
        require(isinstance(picks, tuple) and picks, rule)
        require(BACK not in picks, f"the pick '{BACK}' is reserved")
        for pick in picks:
            is_absent = self.cell_indices.get(_line(pick, "a pick")) in self._absent
            require(not is_absent, f"the absent cell {pick} cannot be picked")
        return tuple(map(str, picks))

    def _cell(self, first: SeatNumber, held: Any) -> Cell | None:
        if held is None:
            return None
        if not (isinstance(held, tuple) and len(held) in (2, 3)):
            raise BadAnswer(f"a cell is None or a tuple (side, piece), not {_shown(held)}")
        if not self._is_side_or_none(held[0]):
            raise BadAnswer(f"a cell's side is None, {self._side_words}, not {_shown(held[0])}")
        given = Cell(self._seat(held[0], first), _line(held[1], "the piece"), *held[2:])
        cell: Cell = sendable(given, Cell, f"the cell {_shown(held)}")
        require((cell.count or 0) >= 0, f"the count {cell.count} is below 0")
        self._omits_pieces |= cell.piece not in self.constants.pieces
        return cell

    def _region(self, first: SeatNumber, given: Any) -> BoardRegion:
        if not (isinstance(given, tuple) and len(given) == 6 and self._is_side_or_none(given[4])):
            raise BadAnswer(
                f"{_shown(given)} is not a Region whose side is None, {self._side_words}"
            )
        left, top, width, height, side, rgb = given
        region = BoardRegion(left, top, width, height, self._seat(side, first), rgb)
        region = sendable(region, BoardRegion, "a region")
        board = self.constants.empty_board
        try:
            return Board(board.width, board.height, board.cells, regions=(region,)).regions[0]
        except ValueError as error:
            raise BadAnswer(str(error)) from None


class _Converted(dict[Any, Any]):
    """Caches the result of `convert` for each value from a game, so that it is checked once."""

    def __init__(self, convert: Callable[[Any], Any]) -> None:
        self._convert = convert

    def of(self, items: Sequence[Any]) -> tuple[Any, ...]:
        try:
            return tuple(map(self.__getitem__, items))
        except TypeError:  # A list cannot be a key, and `convert` says what is wrong with it.
            return tuple(map(self._convert, items))

    def __missing__(self, item: Any) -> Any:
        if len(self) >= _KEPT_ITEMS:
            self.clear()
        converted = self[item] = self._convert(item)
        return converted


_checked: dict[int, CheckedGame] = {}


def checked(game: AnyGame) -> CheckedGame:
    # Keyed by id, since a game need not be hashable. An entry holds its game, so no id is reused.
    found = _checked.get(id(game))
    if found is None:
        if len(_checked) >= _KEPT_GAMES:
            _checked.clear()
        found = _checked[id(game)] = CheckedGame(game)
    return found


def create(game: type[AnyGame], options: Mapping[str, Any]) -> AnyGame:
    """The game with these options, or a `Refusal` that says what is wrong."""
    with blaming(game, "__init__"):
        try:
            instance = game(msgspec.convert(options, game.options_type))
        except ValueError as error:
            raise Refusal("bad_input", plain(f"{game.id} options: {error}")) from None
    return checked(instance).game


def _line(text: Any, what: str) -> str:
    if not isinstance(text, str):
        raise BadAnswer(f"{what} must be a str, not {_shown(text)}")
    if not (text.isprintable() and 1 <= len(text) <= LONGEST_TEXT):
        raise BadAnswer(f"{what} {_shown(text)} is not one line of 1 to {LONGEST_TEXT} characters")
    return text


def _line_or_none(text: Any, what: str) -> str | None:
    return None if text in (None, "") else _line(text, what)


def _word(text: Any, what: str) -> str:
    require(" " not in _line(text, what), f"{what} {_shown(text)} is not one word")
    return cast(str, sendable(text, str, what))


def _move_text(text: Any) -> str:
    return _word(text, "a move's text")


def _sequence(values: Any, what: str) -> Sequence[Any]:
    if type(values) in (list, tuple):
        return cast(Sequence[Any], values)
    require(isinstance(values, Iterable), f"{_shown(values)} is not a sequence of {what}")
    return list(values)


def _as_words(word: str) -> str:
    return word.replace("_", " ").capitalize()


_shown = reprlib.repr
