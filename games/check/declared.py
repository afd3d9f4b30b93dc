"""Checking what a game declares once: the attributes of its class, and those set by its options."""

import inspect
import re
import reprlib
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.structs import asdict

from glowboard.games.check.faults import BadAnswer, require
from glowboard.games.game import AnyGame, Game, HighlightStyle
from glowboard.protocol.cells import MAX_SIDE
from glowboard.protocol.inputs import MAX_MATCH_GAMES
from glowboard.protocol.messages import GameInfo, Preset, encode
from glowboard.protocol.state import MAX_SEATS, Board, Layout, Options, Piece, Rgb
from glowboard.protocol.topics import is_id

_Style = tuple[Rgb, str | None, Literal["fill", "ring", "dot"]]
_RGB_PATTERN = re.compile(r"`str` matching regex '\^#[^']*'")  # in msgspec's words
_RENAME = "If it is your own, rename it"
_METHODS = {
    name: list(inspect.signature(method).parameters)[1:]
    for name, method in vars(Game).items()
    if inspect.isfunction(method) and not name.startswith("_")
}


class Constants(NamedTuple):
    """The facts about a game with given options that do not depend on the position.

    `defines` names the methods that the game overrides, so that callers can skip the defaults.
    """

    sides: tuple[str, ...]
    last_move_rgb: tuple[str | None, ...]
    pieces: dict[str, Piece]
    side_pieces: tuple[str, ...] | None
    styles: Mapping[str, HighlightStyle]
    reasons: Mapping[str, str | None]
    empty_board: Board
    defines: frozenset[str]
    buttons: dict[str, str]
    three_buttons: dict[str, str]


def describe(game: type[AnyGame]) -> GameInfo:
    """The game's entry in the catalog."""
    game_id, options_type = attribute(game, "id", str), game.options_type
    require(is_id(game_id), "`id` must be letters, digits, _ and -", "id")
    is_options = isinstance(options_type, type) and issubclass(options_type, msgspec.Struct)
    require(is_options, "`options_type` must be a subclass of GameOptions", "options_type")
    (reference,), schemas = msgspec.json.schema_components([options_type])
    schema = sendable(schemas[reference["$ref"].rpartition("/")[2]], dict[str, Any], "`options`")
    title = attribute(game, "title", str)
    presets = attribute(game, "presets", tuple[Preset, ...]) or (Preset(title, {}),)
    games = attribute(game, "match_games", int | None)
    rule = f"`match_games` is 1 to {MAX_MATCH_GAMES}, not {games}"
    require(games is None or 1 <= games <= MAX_MATCH_GAMES, rule, "match_games")
    attribute(game, "export_format", str | None)
    return GameInfo(game_id, title, schema, presets, games, attribute(game, "rules", str))


def options_of(game: AnyGame) -> Options:
    """The game's options with every default filled in."""
    return asdict(game.options)


def constants_of(game: AnyGame) -> Constants:
    for name in ("width", "height"):
        size = getattr(game, name, None)
        rule = f"`{name}` is 1 to {MAX_SIDE}, not {reprlib.repr(size)}"
        require(type(size) is int and 1 <= size <= MAX_SIDE, rule, name)
    has_options = isinstance(getattr(game, "options", None), msgspec.Struct)
    require(has_options, "it must call super().__init__(options)", "__init__")
    sendable(options_of(game), Options, "`options`", "options_type")
    attribute(game, "title", str)
    pieces = _pieces(game)
    sides = attribute(game, "sides", tuple[str, ...])
    require(1 <= len(sides) <= MAX_SEATS, f"`sides` has 1 to {MAX_SEATS} names", "sides")
    side_pieces = _by_side(game, "side_pieces", str)
    for key in side_pieces or ():
        require(key in pieces, f"{key!r} is not a key in `pieces`", "side_pieces")
    styles = attribute(game, "highlight_styles", dict[str, _Style])
    return Constants(
        sides,
        _by_side(game, "last_move_rgb", Rgb | None) or (None,) * len(sides),
        pieces,
        side_pieces,
        {kind: HighlightStyle(*style) for kind, style in styles.items()},
        attribute(game, "reasons", dict[str, str | None]),
        _empty_board(game),
        frozenset(name for name in _METHODS if _defines(game, name)),
        *_buttons(game),
    )


def attribute(owner: object, name: str, shape: Any) -> Any:
    """An attribute of a game or its class, passed through JSON to check that it fits `shape`."""
    require(hasattr(owner, name), f"it has no `{name}`", name)
    value = getattr(owner, name)
    return sendable(dict(value) if isinstance(value, Mapping) else value, shape, f"`{name}`", name)


def sendable(value: Any, shape: Any, what: str, member: str = "") -> Any:
    try:
        return _decoder(shape).decode(encode(value))
    except (TypeError, ValueError, OverflowError, msgspec.MsgspecError) as error:
        cause = _RGB_PATTERN.sub('a colour such as "#ff0000"', str(error))
        raise BadAnswer(f"{what} does not fit what `Game` asks for: {cause}", member) from None


@cache
def _decoder(shape: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(shape)


def _defines(game: AnyGame, name: str) -> bool:
    """Whether the game overrides this method. Raises `BadAnswer` if the override does not fit."""
    own, parameters = getattr(game, name), _METHODS[name]
    if getattr(own, "__func__", None) is vars(Game)[name]:
        return False
    try:
        inspect.signature(own).bind(*parameters)
    except TypeError:
        hook = f"`{name}` collides with the hook `{name}({', '.join(parameters)})`"
        raise BadAnswer(f"{hook}. {_RENAME}", name) from None
    except ValueError:  # Python cannot tell the parameters of some functions written in C.
        pass
    return True


def _buttons(game: AnyGame) -> tuple[dict[str, str], dict[str, str]]:
    """The moves by button, for controls with four arrows and for controls with three buttons.

    The second may be empty: the three buttons then step a cursor through the moves.
    """
    arrows = attribute(game, "buttons", dict[Literal["left", "right", "up", "down", "ok"], str])
    three = attribute(game, "three_buttons", dict[Literal["left", "right", "ok"], str] | None)
    if three is None:
        three = {} if "up" in arrows or "down" in arrows else arrows
    is_real_time = _defines(game, "tick_seconds")
    rule = "a game in real time needs `buttons`, and `three_buttons` if those use up or down"
    require(three or not is_real_time, rule, "buttons")
    return arrows, three


def _by_side(game: AnyGame, name: str, shape: Any) -> Any:
    values = attribute(game, name, tuple[shape, ...] | None)
    is_whole = values is None or len(values) >= len(game.sides)
    require(is_whole, f"`{name}` needs an entry for each side", name)
    return values and values[: len(game.sides)]


def _pieces(game: AnyGame) -> dict[str, Piece]:
    pieces: dict[str, Piece] = attribute(game, "pieces", dict[str, Piece])
    for key, piece in pieces.items():
        require(len(piece.symbol) == 1, f"the symbol of {key!r} must be one character", "pieces")
        for glyph in piece.glyphs:
            is_bitmap = len(set(map(len, glyph))) == 1 and set("".join(glyph)) <= set("#.")
            rule = f"a glyph of {key!r} is not rows of # and . of one length"
            require(is_bitmap, rule, "pieces")
    return pieces


def _empty_board(game: AnyGame) -> Board:
    cells = (None,) * (game.width * game.height)
    flags = bool(game.checkered), bool(game.facing), bool(game.gravity)
    layout = attribute(game, "layout", Layout | None)
    try:
        return Board(game.width, game.height, cells, *flags, layout)
    except ValueError as error:
        raise BadAnswer(str(error), "layout") from None
