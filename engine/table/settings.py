"""The `[tables.NAME]` settings, and what they mean once the games are known."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from glowboard.engine.table.match import MatchSetup, SeatChoice
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Id, MatchLength
from glowboard.protocol.state import (
    MAX_SEATS,
    Color,
    Level,
    Options,
    SeatNumber,
    TimeControl,
)
from glowboard.protocol.text import clean_name
from glowboard.protocol.topics import default_device_id

if TYPE_CHECKING:  # Every device reads these settings, and most need no games.
    from glowboard.host.library import Library
    from glowboard.host.loader import Variant

DEFAULT_GAME = "tictactoe"
DEFAULT_MATCH_GAMES = 3
# Red and blue stay far apart in every kind of colour blindness.
DEFAULT_COLORS: tuple[Color, ...] = ("red", "blue", "yellow", "green", "magenta", "cyan")
DEFAULT_CONTROLS = ("buttons", "terminal", "web")


class TableSettings(Struct, frozen=True, kw_only=True):
    game: str = DEFAULT_GAME
    options: Options = {}
    games: MatchLength | None = None
    first: SeatNumber = 1
    names: Annotated[tuple[str, ...], Meta(max_length=MAX_SEATS)] = ("Player 1", "Player 2")
    opponent: Literal["person", "computer"] = "person"
    level: Level = "best"
    computer: Id | None = None
    clock: TimeControl | None = None
    menu_games: tuple[str, ...] = ()
    colors: tuple[Color, ...] = ()
    choose_colors: bool = True
    controls: tuple[Id, ...] | None = None
    sleep_minutes: Annotated[float, Meta(ge=0, le=100_000)] = 15.0
    result_seconds: Annotated[float, Meta(ge=0, le=3600)] = 4.0
    settle_seconds: Annotated[float, Meta(ge=0, le=60)] = 0.8
    stall_seconds: Annotated[float, Meta(ge=1, le=100_000)] = 30.0

    def __post_init__(self) -> None:
        if len(set(self.colors)) < len(self.colors):
            raise ValueError("colors: two seats cannot have the same colour")
        for name in self.names:
            try:
                clean_name(name)
            except ValueError as error:
                raise ValueError(f"names: {error}") from None


class TableConfig(NamedTuple):
    """A table's settings, resolved. `game_fault` says why its configured game is not on offer."""

    table: str
    settings: TableSettings
    controls: frozenset[str]
    match_setup: MatchSetup
    variant: "Variant"
    game_fault: str | None

    def name(self, seat: SeatNumber) -> str:
        names = self.settings.names
        return names[seat - 1].strip() if seat <= len(names) else f"Player {seat}"

    @property
    def colors(self) -> tuple[Color, ...]:
        return tuple(dict.fromkeys((*self.settings.colors, *DEFAULT_COLORS)))

    def color(self, seat: SeatNumber) -> Color:
        return self.colors[seat - 1]

    def match_length(self, game: "Variant") -> int:
        return _match_length(self.settings, game)


def resolve_table(
    table: str, settings: TableSettings, library: "Library", more_controls: Iterable[str] = ()
) -> TableConfig:
    """Raises `Refusal` for a mistake in the settings, but survives a plug-in that fails.

    `more_controls` are devices that join the default controls, unless the settings list their own.
    """
    game_fault = None
    try:
        game = library.variant(settings.game, settings.options)
    except Refusal as refusal:
        if refusal.code != "game_error" and not library.is_broken(settings.game):
            raise
        game, game_fault = next(stand_ins(library)), refusal.message
    has_computer = settings.opponent == "computer"
    opponent = SeatChoice("computer", level=settings.level) if has_computer else SeatChoice()
    match_setup = MatchSetup(
        game=game.game,
        options=game.options,
        games=_match_length(settings, game),
        first=settings.first,
        players=(SeatChoice(), opponent),
        level=settings.level,
        clock=settings.clock,
        colors=settings.colors,
    )
    controls = settings.controls
    if controls is None:
        controls = (*(default_device_id(name, table) for name in DEFAULT_CONTROLS), *more_controls)
        controls += ("web",)  # A web device that serves several tables has one id for all.
    return TableConfig(table, settings, frozenset(controls), match_setup, game, game_fault)


def stand_ins(library: "Library") -> Iterator["Variant"]:
    """Games to offer when a table's game fails. A broken plug-in may have the default's id."""
    for name in (DEFAULT_GAME, *library.names()):
        if library.is_available(name):
            yield library.find(name).variants[0]


def _match_length(settings: TableSettings, game: "Variant") -> int:
    """The setting `games` overrides a game's usual length only for the game in the settings."""
    if settings.games and game.game == settings.game:
        return settings.games
    return game.match_games or settings.games or DEFAULT_MATCH_GAMES
