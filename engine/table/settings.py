"""The `[tables.NAME]` settings, and what they mean once the games are known."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from glowboard.engine.table.match import MatchSetup
from glowboard.games.library import Library, options_of
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Id, MatchLength
from glowboard.protocol.state import Level, Options, SeatNumber
from glowboard.protocol.text import clean_name
from glowboard.protocol.topics import default_device_id

DEFAULT_GAME = "tictactoe"
DEFAULT_MATCH_GAMES = 3
DEFAULT_CONTROLS = ("buttons", "terminal")


class TableSettings(Struct, frozen=True, kw_only=True):
    game: str = DEFAULT_GAME
    options: Options = {}
    games: MatchLength = DEFAULT_MATCH_GAMES
    first: SeatNumber = 1
    names: tuple[str, str] = ("Player 1", "Player 2")
    opponent: Literal["person", "computer"] = "person"
    level: Level = "best"
    choose_colors: bool = True
    controls: tuple[Id, ...] | None = None
    sleep_minutes: Annotated[float, Meta(ge=0, le=100_000)] = 15.0
    result_seconds: Annotated[float, Meta(ge=0, le=3600)] = 4.0

    def __post_init__(self) -> None:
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
    game_fault: str | None

    def name(self, seat: SeatNumber) -> str:
        return self.settings.names[seat - 1].strip()


def resolve_table(table: str, settings: TableSettings, library: Library) -> TableConfig:
    """Raises `Refusal` for a mistake in the settings, but survives a plug-in that fails."""
    game_fault = None
    try:
        game = library.create(settings.game, settings.options)
    except Refusal as refusal:
        if settings.game not in library.failures():
            raise
        game, game_fault = library.create(DEFAULT_GAME, {}), refusal.message
    usual = game.match_games if settings.games == DEFAULT_MATCH_GAMES else None
    match_setup = MatchSetup(
        game=game.id,
        options=options_of(game),
        games=usual or settings.games,
        first=settings.first,
        computers=(2,) if settings.opponent == "computer" else (),
        level=settings.level,
    )
    controls = settings.controls
    if controls is None:
        controls = tuple(default_device_id(name, table) for name in DEFAULT_CONTROLS)
    return TableConfig(table, settings, frozenset(controls), match_setup, game_fault)
