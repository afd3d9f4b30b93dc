"""The `[engine]` and `[tables.NAME]` settings."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from glowboard.engine.table.match import Choices
from glowboard.games.library import Library, options_of
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Id, MatchLength
from glowboard.protocol.state import Level, Options, SeatNumber
from glowboard.protocol.text import clean_name
from glowboard.protocol.topics import default_device_id

DEFAULT_GAME = "tictactoe"
DEFAULT_MATCH_GAMES = 3
DEFAULT_CONTROLS = ("buttons", "terminal")

Rate = Annotated[int, Meta(ge=1, le=1_000_000)]


class EngineSettings(Struct, frozen=True, kw_only=True):
    id: Id = "engine"
    sender_inputs_per_second: Rate = 200
    device_inputs_per_second: Rate = 500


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


class House(NamedTuple):
    """A table's settings, resolved. `trouble` says why its configured game is not on offer."""

    table: str
    settings: TableSettings
    controls: frozenset[str]
    choices: Choices
    trouble: str | None

    def name(self, seat: SeatNumber) -> str:
        return self.settings.names[seat - 1].strip()


def house_rules(table: str, settings: TableSettings, library: Library) -> House:
    """Raises `Refusal` for a mistake in the settings, but survives a plug-in that fails."""
    trouble = None
    try:
        game = library.create(settings.game, settings.options)
    except Refusal as refusal:
        if settings.game not in library.failures():
            raise
        game, trouble = library.create(DEFAULT_GAME, {}), refusal.message
    usual = game.match_games if settings.games == DEFAULT_MATCH_GAMES else None
    choices = Choices(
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
    return House(table, settings, frozenset(controls), choices, trouble)
