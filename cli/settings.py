"""The settings of a whole installation: the file, the environment and the flags, together."""

import argparse
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace
from platformdirs import user_data_path

from glowboard.config.convert import Place, convert, expanded, near_miss
from glowboard.config.reader import SettingsError, read_toml
from glowboard.engine.service.settings import MAX_TABLES, EngineSettings
from glowboard.engine.table.settings import TableConfig, TableSettings
from glowboard.host import GAME_SECONDS
from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.errors import UserError
from glowboard.protocol.topics import DEFAULT_TABLE, ID_RULE, is_id

if TYPE_CHECKING:
    from glowboard.cli.device_sections import DeviceSection
    from glowboard.host.library import Library


class SettingsFile(Struct, frozen=True, kw_only=True):
    data: Path | None = None
    game_files: tuple[Path, ...] = ()
    device_files: tuple[Path, ...] = ()
    game_seconds: Annotated[float, Meta(ge=0.1, le=600)] = GAME_SECONDS
    broker: BrokerSettings = BrokerSettings()
    engine: EngineSettings = EngineSettings()
    tables: dict[str, TableSettings] = {}
    devices: dict[str, Any] = {}


@dataclass(frozen=True)
class Settings:
    """`path` is the file, if there is one. Devices and games are loaded when first asked for."""

    path: Path | None
    data: Path
    game_files: tuple[Path, ...]
    broker: BrokerSettings
    engine: EngineSettings
    tables: dict[str, TableSettings]
    sections: dict[str, Any]
    game_seconds: float = GAME_SECONDS
    device_files: tuple[Path, ...] = ()

    @cached_property
    def devices(self) -> dict[str, "DeviceSection"]:
        """What `play` starts: the file's sections, or else a whole virtual table."""
        from glowboard.cli.device_sections import read_sections

        with reporting_settings_errors(self.path):
            return read_sections(
                self.sections, list(self.tables), _top(self.path), self.device_files
            )

    @cached_property
    def _controls(self) -> list["DeviceSection"]:
        if not self.sections:  # Return early, so that the engine imports no device.
            return []
        from glowboard.cli.device_sections import control_sections

        return control_sections(
            self.sections, list(self.tables), _top(self.path), self.device_files
        )

    @cached_property
    def library(self) -> "Library":
        from glowboard.host.disabled import DisabledGames
        from glowboard.host.library import Library

        unloadable = DisabledGames(self.data, self.game_seconds).unloadable
        return Library(self.game_files, seconds=self.game_seconds, disabled=unloadable)

    def table_configs(
        self, names: list[str] | None = None, library: "Library | None" = None
    ) -> dict[str, TableConfig]:
        """The named tables, or every configured one. A table with no section has the defaults."""
        if library is None:
            with closing(self.library):  # `play` keeps running, so end the library's hosts.
                return self.table_configs(names, self.library)
        with reporting_settings_errors(self.path):
            if (count := len(names or self.tables)) > MAX_TABLES:
                raise SettingsError(
                    f"an engine serves at most {MAX_TABLES:,} tables, not {count:,}. "
                    "Share them among several engines, each with its own --id, --data and --table"
                )
            return {name: self._table_config(name, library) for name in names or self.tables}

    def warnings(self) -> list[str]:
        """Likely typing mistakes. They are not errors, as they may name another machine's parts."""
        ids = [section.id for section in self.devices.values()]
        warnings = [
            f"devices.{section.name}.table: no table '{table}' is set up here."
            + near_miss(table, self.tables)
            for section in self.devices.values()
            for table in section.tables
            if table not in self.tables
        ]
        warnings += [
            f"tables.{name}.controls: no device here has the id '{control}'.{advice}"
            for name, table in self.tables.items()
            for control in table.controls or ()
            if control not in ids and (advice := near_miss(control, ids))
        ]
        return [f"{self.path}: {warning}" for warning in warnings]

    def _table_config(self, name: str, library: "Library") -> TableConfig:
        from glowboard.cli.table_sections import table_config

        table = self.tables.get(name, TableSettings())
        controls = (each.id for each in self._controls if name in each.tables)
        place = _top(self.path).below(f"tables.{name}.options")
        return table_config(name, table, library, controls, place)


def add_config_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="the settings file (or GLOWBOARD_CONFIG)")


def add_settings_flags(parser: argparse.ArgumentParser) -> None:
    add_config_flag(parser)
    parser.add_argument(
        "--broker",
        metavar="URL",
        help="mqtt://user:password@host:port or mqtts://, several parted by commas "
        "(or GLOWBOARD_BROKER)",
    )


def add_data_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", metavar="DIR", help="the folder for saved games (or GLOWBOARD_DATA)"
    )


def load_settings(arguments: argparse.Namespace) -> Settings:
    """A flag beats the environment, which beats the file."""

    def given(name: str) -> str | None:
        return getattr(arguments, name, None) or os.environ.get(f"GLOWBOARD_{name.upper()}")

    def given_path(name: str) -> Path | None:
        with reporting_settings_errors(None):
            return expanded(text, _top(None).below(f"--{name}")) if (text := given(name)) else None

    path = given_path("config")
    with reporting_settings_errors(path):
        file = convert(read_toml(path) if path else {}, SettingsFile, _top(path))
        for name in file.tables:
            if not is_id(name):
                raise SettingsError(f"tables.{name}: a table's name is {ID_RULE}")
        for key, files in (("game_files", file.game_files), ("device_files", file.device_files)):
            for each in files:
                if not each.is_file():
                    raise SettingsError(f"{key}: there is no file {each}")
    try:
        broker = replace(file.broker, url=given("broker") or file.broker.url)
    except ValueError as error:
        raise UserError(f"--broker: {error}") from None
    data = given_path("data") or file.data or user_data_path("glowboard")
    return Settings(
        path=path,
        data=data.absolute(),
        game_files=file.game_files,
        broker=broker,
        engine=file.engine,
        tables=file.tables or {DEFAULT_TABLE: TableSettings()},
        sections=file.devices,
        device_files=file.device_files,
        game_seconds=file.game_seconds,
    )


@contextmanager
def reporting_settings_errors(path: Path | None) -> Iterator[None]:
    """Put the file's name in front of a mistake in it."""
    try:
        yield
    except SettingsError as error:
        raise UserError(f"{path}: {error}" if path else str(error)) from None


def _top(path: Path | None) -> Place:
    top_keys = "data", "game_files", "device_files", "game_seconds"
    return Place("", path.absolute().parent if path else Path.cwd(), top_keys=top_keys)
