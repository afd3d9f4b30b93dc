"""The boundary round a game: all that it gives is checked here, and its errors are located.

These checks refuse only what could not be stored or shown. `conformance.py` adds stricter ones.
"""

import re
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial, wraps
from inspect import isfunction
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeVar, cast
from zlib import crc32

import msgspec
from msgspec.structs import asdict

from glowboard.games.faults import BadAnswer, GameFault, call_of, explain, is_ctrl_c
from glowboard.games.game import AnyGame, FinishedGame, Game, HighlightStyle, Hooks, hooks_of
from glowboard.protocol.cells import MAX_SIDE, cell_indices
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import (
    Board,
    BoardRegion,
    Cell,
    Highlight,
    Layout,
    Options,
    Piece,
    Result,
    Rgb,
    SeatNumber,
    other_seat,
)

Picks = tuple[str, ...]
Method = TypeVar("Method", bound=Callable[..., Any])

_KEPT_ITEMS = _KEPT_PICKS = 2048
_KEPT_GAMES = 256
_SEATS: tuple[SeatNumber, ...] = (1, 2)
_Scores = tuple[int, int]
_Style = tuple[Rgb, str | None, Literal["fill", "ring", "dot"]]
_RGB_PATTERN = re.compile(r"`str` matching regex '\^#[^']*'")  # in msgspec's words
_encode = msgspec.json.Encoder().encode


class Constants(NamedTuple):
    """What a game with its options says once, whatever the position."""

    sides: tuple[str, str]
    last_move_rgb: tuple[str | None, str | None]
    side_pieces: tuple[str, str] | None
    styles: Mapping[str, HighlightStyle]
    reasons: Mapping[str, str | None]
    empty_board: Board


def _locating_faults(method: Method) -> Method:
    """For a method that calls the game's method of the same name. It takes no keywords."""
    member = "" if method.__name__.startswith("_") else method.__name__

    @wraps(method)
    def call(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except BaseException as error:
            if isinstance(error, Refusal) or is_ctrl_c(error):
                raise
            game = type(arguments[0].game)
            raise GameFault(call_of(game).name, explain(error, game, member)) from error

    return cast(Method, call)


class CheckedGame:
    """A game whose answers devices can read. Anything else raises `GameFault`.

    `first` is the seat that has side 0. Get one from `checked`, which shares its caches.
    `defines` names the optional methods that the game has, so that a move need not call the rest.
    """

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.call = call_of(type(game))
        self._hooks = hooks_of(game)
        self.defines = _optional_methods_of(game)
        self._cells = {first: _Converted(partial(self._cell, first)) for first in _SEATS}
        self._regions = {first: _Converted(partial(self._region, first)) for first in _SEATS}
        self._pieces: dict[str, Piece] = {}
        self._omits_pieces = False
        self._names = _Converted(self._cell_name)
        self._good_picks: set[Picks] = set()

    @cached_property
    def constants(self) -> Constants:
        return self._constants()

    @cached_property
    def cell_indices(self) -> Mapping[str, int]:
        board = self.constants.empty_board
        return cell_indices(board.width, board.height)

    @cached_property
    def cursor_order(self) -> Mapping[str, int]:
        board = self.constants.empty_board
        period = board.width if board.gravity else len(board.cells)
        return _CursorOrder({name: index % period for name, index in self.cell_indices.items()})

    @_locating_faults
    def start(self) -> Any:
        return self.game.start()

    @_locating_faults
    def play(self, position: Any, move: Any) -> Any:
        return self.game.play(position, move)

    @_locating_faults
    def to_move(self, position: Any, is_over: bool = False) -> int:
        side = self.game.to_move(position)
        if side not in (0, 1) and not is_over:
            raise BadAnswer(f"`to_move` is 0 or 1, not {_shown(side)}")
        return 1 if side else 0

    @_locating_faults
    def legal_moves(self, position: Any) -> Sequence[Any]:
        moves = _sequence(self.game.legal_moves(position), "moves")
        if not moves:
            raise BadAnswer("there is no legal move, yet no outcome either")
        return moves

    @_locating_faults
    def move_text(self, moves: Iterable[Any]) -> list[str]:
        """The text of each move."""
        return _texts(list(map(self.game.move_text, moves)), "a move's text")

    def moves(self, position: Any) -> tuple[dict[str, Any], dict[Picks, str]]:
        """The legal moves by their texts, and those texts by their picks."""
        legal = self.legal_moves(position)
        moves = dict(zip(self.move_text(legal), legal))  # noqa: B905 (`strict` costs time)
        paths = self.picks(position, moves.values()) if "picks" in self.defines else zip(moves)
        return moves, dict(zip(paths, moves))  # noqa: B905

    @_locating_faults
    def picks(self, position: Any, moves: Iterable[Any]) -> list[Picks]:
        """The picks of each move."""
        picks = self.game.picks
        paths = [picks(position, move) for move in moves]
        try:
            if self._good_picks.issuperset(paths):
                return paths
        except TypeError:  # A list cannot be in a set.
            pass
        paths = [tuple(_sequence(path, "picks")) for path in paths]
        if not all(paths):
            raise BadAnswer("a move's picks must be a tuple of at least one cell name or word")
        _texts(list(chain.from_iterable(paths)), "a pick")
        if len(self._good_picks) < _KEPT_PICKS:
            self._good_picks.update(paths)
        return paths

    @_locating_faults
    def describe_move(self, position: Any, move: Any) -> str | None:
        return _text_or_none(self.game.describe_move(position, move), "a move's description")

    @_locating_faults
    def outcome(self, position: Any, first: SeatNumber = 1) -> Result | None:
        outcome = self.game.outcome(position)
        if outcome is None:
            return None
        if not (
            hasattr(outcome, "winner") and hasattr(outcome, "reason") and hasattr(outcome, "line")
        ):
            raise BadAnswer(f"{_shown(outcome)} is not an Outcome or None")
        if outcome.winner not in (0, 1, None):
            raise BadAnswer(f"the winner is 0, 1 or None, not {_shown(outcome.winner)}")
        (reason,) = _texts([outcome.reason], "an outcome's reason")
        line = self._names.of(_sequence(outcome.line, "cells in a line"))
        words = self.constants.reasons.get(reason, _as_words(reason))
        return Result(_seat_or_none(outcome.winner, first), reason, line, words or None)

    def board(self, position: Any, first: SeatNumber) -> tuple[Board, int]:
        """The board, and a digest of its cells that is the same whoever began."""
        cells, digest = self.cells(position, first)
        board = msgspec.structs.replace(self.constants.empty_board, cells=cells)
        return self.regions(position, first, board) if "regions" in self.defines else board, digest

    @_locating_faults
    def cells(self, position: Any, first: SeatNumber) -> tuple[tuple[Cell | None, ...], int]:
        contents = _sequence(self.game.cells(position), "cells")
        if len(contents) != len(self.cell_indices):
            raise BadAnswer(
                f"`cells` must give {len(self.cell_indices)} cells, not {len(contents)}"
            )
        cells = self._cells[1].of(contents)
        return cells if first == 1 else self._cells[2].of(contents), crc32(_encode(cells))

    def pieces(self, board: Board) -> dict[str, Piece]:
        """The game's own descriptions, and a plain one for any piece that it leaves out."""
        if not self._omits_pieces:
            return self._pieces
        omitted = [cell.piece for cell in board.cells if cell and cell.piece not in self._pieces]
        return self._pieces | {key: Piece(key, key[:1]) for key in dict.fromkeys(omitted)}

    @_locating_faults
    def highlights(self, position: Any) -> list[Highlight]:
        marks = []
        for mark in _sequence(self.game.highlights(position), "highlights"):
            try:
                cell, kind = mark
                name, (kind,) = self._cell_name(cell), _texts([kind], "a kind")
            except (TypeError, ValueError, BadAnswer):
                raise BadAnswer(f"{_shown(mark)} is not a cell and a kind") from None
            style = self.constants.styles.get(kind) or HighlightStyle(text=_as_words(kind))
            marks.append(Highlight(name, kind, None, style.rgb, style.look, style.text))
        return marks

    @_locating_faults
    def regions(self, position: Any, first: SeatNumber, board: Board) -> Board:
        """The board with its regions."""
        given = _sequence(self._hooks.regions(position), "regions")
        if not given:
            return board
        return msgspec.structs.replace(board, regions=self._regions[first].of(given))

    @_locating_faults
    def scores(self, position: Any) -> tuple[int, int] | None:
        scores = self._hooks.scores(position)
        if scores is not None:
            scores = _sendable(scores, _Scores, "the scores")
        return scores

    @_locating_faults
    def status(self, position: Any) -> str | None:
        return _text_or_none(self._hooks.status(position), "the status")

    @_locating_faults
    def move_number(self, position: Any) -> str | None:
        return _text_or_none(self._hooks.move_number(position), "a move's number")

    @_locating_faults
    def read_move(self, position: Any, text: str) -> Any:
        """People type anything, so a `ValueError` only means that this is no move."""
        try:
            return self._hooks.read_move(position, text)
        except ValueError:
            return None

    @_locating_faults
    def is_draw_on_time(self, position: Any, side: int) -> bool:
        return bool(self._hooks.is_draw_on_time(position, side))

    @_locating_faults
    def evaluate(self, position: Any) -> float | None:
        value = self.game.evaluate(position)
        if value is not None and not (hasattr(value, "__float__") and -1 < value < 1):
            raise BadAnswer(f"`evaluate` gave {_shown(value)}, not between -1 and 1")
        return value

    @_locating_faults
    def export(self, finished: FinishedGame) -> str | None:
        return _text_or_none(self.game.export(finished), "an export")

    @_locating_faults
    def solver(self, use: Callable[[Any], object]) -> None:
        """Pass the game's own solver, if it has one, to `use`, and then close it."""
        if solver := self.game.solver({}):
            try:
                use(solver)
            finally:
                solver.close()

    @_locating_faults
    def _constants(self) -> Constants:
        game, hooks = self.game, self._hooks
        for name in ("width", "height"):
            if type(size := getattr(game, name, None)) is not int or not 1 <= size <= MAX_SIDE:
                raise BadAnswer(f"`{name}` is 1 to {MAX_SIDE}, not {_shown(size)}", name)
        if not isinstance(getattr(game, "options", None), msgspec.Struct):
            raise BadAnswer("it must call super().__init__(options)", "__init__")
        _sendable(asdict(game.options), Options, "`options`", "options_type")
        attribute(game, "title", str)
        self._read_pieces()
        flags = bool(game.checkered), bool(game.facing), bool(game.gravity)
        board = Board(game.width, game.height, (None,) * (game.width * game.height), *flags)
        styles = attribute(hooks, "highlight_styles", dict[str, _Style])
        return Constants(
            _pair(game.sides, str, "sides"),
            _pair(game.last_move_rgb or (None, None), Rgb | None, "last_move_rgb"),
            attribute(hooks, "side_pieces", tuple[str, str] | None),
            {kind: HighlightStyle(*style) for kind, style in styles.items()},
            attribute(hooks, "reasons", dict[str, str | None]),
            _with(board, "layout", layout=attribute(hooks, "layout", Layout | None)),
        )

    def _read_pieces(self) -> None:
        self._pieces = attribute(self.game, "pieces", dict[str, Piece]) if self.game.pieces else {}

    def _cell_name(self, cell: Any) -> str:
        count = len(self.cell_indices)
        if not (hasattr(cell, "__index__") and -count <= cell < count):
            raise BadAnswer(f"a cell is an index below {count}, not {_shown(cell)}")
        return _texts([self.game.cell_name(cell)], "a cell's name")[0]

    def _cell(self, first: SeatNumber, held: Any) -> Cell | None:
        if held is None:
            return None
        if not (isinstance(held, tuple | list) and len(held) in (2, 3) and held[0] in (0, 1, None)):
            raise BadAnswer(f"a cell is None or (side, piece), not {_shown(held)}")
        _texts([held[1]], "a cell's piece")
        given = Cell(_seat_or_none(held[0], first), *held[1:])
        cell: Cell = _sendable(given, Cell, f"the cell {_shown(held)}")
        if cell.piece not in self._pieces:
            self._read_pieces()  # A game may fill them in as it goes.
            self._omits_pieces |= cell.piece not in self._pieces
        return cell

    def _region(self, first: SeatNumber, given: Any) -> BoardRegion:
        if not (isinstance(given, tuple) and len(given) == 6 and given[4] in (0, 1, None)):
            raise BadAnswer(f"{_shown(given)} is not a Region whose side is 0, 1 or None")
        left, top, width, height, side, rgb = given
        region = BoardRegion(left, top, width, height, _seat_or_none(side, first), rgb)
        region = _sendable(region, BoardRegion, "a region")
        return _with(self.constants.empty_board, "", regions=(region,)).regions[0]


class _Converted(dict[Any, Any]):
    """Remembers what each cell or region that a game has given becomes, to check it only once."""

    def __init__(self, convert: Callable[[Any], Any]) -> None:
        self._convert = convert

    def of(self, items: Sequence[Any]) -> tuple[Any, ...]:
        try:
            return tuple(map(self.__getitem__, items))
        except TypeError:  # A list cannot be a key.
            return tuple(map(self._convert, items))

    def __missing__(self, item: Any) -> Any:
        if len(self) >= _KEPT_ITEMS:
            self.clear()
        converted = self[item] = self._convert(item)
        return converted


class _CursorOrder(dict[str, int]):
    """Each pick's rank for the cursor. Words come after every cell."""

    def __missing__(self, _word: str) -> int:
        return len(self)


_checked: dict[int, CheckedGame] = {}


def checked(game: AnyGame) -> CheckedGame:
    # By identity, since a game need not be hashable. An entry keeps its game, and so its id, alive.
    found = _checked.get(id(game))
    if found is None:
        if len(_checked) >= _KEPT_GAMES:
            _checked.clear()
        found = _checked[id(game)] = CheckedGame(game)
    return found


def _optional_methods_of(game: AnyGame) -> frozenset[str]:
    return frozenset(
        name
        for owner, defaults in ((game, Game), (hooks_of(game), Hooks))
        for name, default in vars(defaults).items()
        if isfunction(default) and getattr(getattr(owner, name), "__func__", None) is not default
    )


def seat_of(side: int, first: SeatNumber) -> SeatNumber:
    """The seat that began the game has side 0."""
    return other_seat(first) if side else first


def attribute(owner: object, name: str, shape: Any) -> Any:
    """An attribute of a game or its class, as devices would read it."""
    if not hasattr(owner, name):
        raise BadAnswer(f"it has no `{name}`", name)
    value = getattr(owner, name)
    return _sendable(dict(value) if isinstance(value, Mapping) else value, shape, f"`{name}`", name)


def _sendable(value: Any, shape: Any, what: str, member: str = "") -> Any:
    try:
        return _decoder(shape).decode(_encode(value))
    except (TypeError, ValueError, OverflowError, msgspec.MsgspecError) as error:
        cause = _RGB_PATTERN.sub('a colour such as "#ff0000"', str(error))
        raise BadAnswer(f"{what} cannot be sent: {cause}", member) from None


@cache
def _decoder(shape: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(shape)


def _texts(values: list[Any], what: str) -> list[str]:
    """Checks a whole list at once, which is several times faster than item by item."""
    try:
        "".join(values)
        _encode(values)
    except (TypeError, ValueError):
        for value in values[:-1]:
            _texts([value], what)
        raise BadAnswer(
            f"{what} must be a str that can be sent, not {_shown(values[-1])}"
        ) from None
    return values


def _text_or_none(value: Any, what: str) -> str | None:
    if value is None or (type(value) is str and value.isascii()):
        return value
    return _texts([value], what)[0]


def _sequence(values: Any, what: str) -> Sequence[Any]:
    if type(values) in (list, tuple):
        return values  # type: ignore[no-any-return]
    if not (hasattr(values, "__iter__") or hasattr(values, "__getitem__")):
        raise BadAnswer(f"{_shown(values)} is not a sequence of {what}")
    return list(values)


def _pair(value: Any, shape: Any, member: str) -> Any:
    try:
        pair = value[0], value[1]
    except (TypeError, LookupError):
        raise BadAnswer(f"`{member}` must be a pair, not {_shown(value)}", member) from None
    return _sendable(pair, tuple[shape, shape], f"`{member}`", member)


def _with(board: Board, member: str, **fields: Any) -> Board:
    try:
        return Board(**asdict(board) | fields)
    except ValueError as error:
        raise BadAnswer(str(error), member) from None


def _seat_or_none(side: int | None, first: SeatNumber) -> SeatNumber | None:
    return None if side is None else seat_of(side, first)


def _as_words(word: str) -> str:
    return word.replace("_", " ").capitalize()


_shown = reprlib.repr
