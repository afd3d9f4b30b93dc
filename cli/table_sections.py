"""Checking a `[tables.NAME]` section against the games that are installed."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import asdict, replace

from glowboard.cli.flags import names_a_python_file
from glowboard.config.convert import Place, convert, near_miss
from glowboard.config.reader import SettingsError
from glowboard.engine.table.settings import TableConfig, TableSettings, resolve_table
from glowboard.host.library import Library
from glowboard.host.loader import GameSpec
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Options


def table_config(
    name: str, table: TableSettings, library: Library, controls: Iterable[str], place: Place
) -> TableConfig:
    """`place` says where the table's options are in the settings file, for error messages."""
    games = {game.lower(): game for game in library.names()}
    table = replace(table, game=games.get(table.game.strip().lower(), table.game))
    with suppress(Refusal):
        read = library.call(_read_options, library.spec(table.game, table.options), place)
        if isinstance(read, str):
            raise SettingsError(read)
        table = replace(table, options=read)
    try:
        return resolve_table(name, table, library, controls)
    except Refusal as refusal:
        if refusal.code != "unknown_game":
            raise SettingsError(f"tables.{name}.options: {refusal.message}") from None
        advice = near_miss(table.game, games)
        if names_a_python_file(table.game):
            advice = " List a game's file in game_files, and give its id here."
        raise SettingsError(f"tables.{name}.game: {refusal.message}.{advice}") from None


def _read_options(spec: GameSpec, place: Place) -> Options | str:
    """A game's options as the settings file gives them, or the mistake in them."""
    try:
        return asdict(convert(spec.options, spec.load().options_type, place))
    except SettingsError as error:
        return str(error)
