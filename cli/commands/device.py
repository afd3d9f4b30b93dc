"""`glowboard device`."""

import argparse

from glowboard.cli import device_flags
from glowboard.cli.device_sections import (
    DeviceSection,
    device_types,
    known_types,
    problem_with,
    read_section,
)
from glowboard.cli.flags import add_tables_flag, identifier
from glowboard.cli.settings import (
    Settings,
    add_data_flag,
    add_settings_flags,
    load_settings,
    reporting_settings_errors,
)
from glowboard.config.convert import Place, near_miss
from glowboard.devices import Session
from glowboard.protocol.errors import UserError
from glowboard.runtime.process import on_stop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    types = ", ".join(sorted(device_types()))
    parser.add_argument(
        "name", metavar="NAME", help=f"a [devices.NAME] section, or one of the types: {types}"
    )
    add_settings_flags(parser)
    add_data_flag(parser)
    add_tables_flag(parser)
    parser.add_argument("--id", type=identifier, help="its id (default: NAME, or TABLE-NAME)")
    device_flags.add_to(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments)
    section = device_flags.apply(find_section(settings, arguments.name), arguments)
    section = section._replace(
        tables=tuple(dict.fromkeys(arguments.table or section.tables)),
        fixed_id=arguments.id or section.fixed_id,
    )
    if problem := problem_with(section):
        raise UserError(problem)
    with open_session(settings, section) as session:
        section.device.run(section.settings, session)
    return 0


def open_session(settings: Settings, section: DeviceSection) -> Session:
    """A session that stops on a signal."""
    role, tables = section.device.role, section.tables
    session = Session(settings.broker, section.id, role, tables, settings.data, settings.game_files)
    on_stop(session.stop)
    return session


def find_section(settings: Settings, name: str) -> DeviceSection:
    """The section of that name, or else that type of device with its defaults."""
    with reporting_settings_errors(settings.path):
        types = known_types(settings.device_files)
    if (settings.sections or name not in types) and name in settings.devices:
        return settings.devices[name]
    if name not in types:
        known = sorted({*settings.sections, *types})
        raise UserError(
            f"there is no device '{name}'.{near_miss(name, known)} "
            f"The devices are: {', '.join(known)}."
        )
    with reporting_settings_errors(None):
        place = Place("devices", settings.data)
        section = read_section(name, {}, list(settings.tables), place, settings.device_files)
    if section.device.needs_section:
        raise UserError(f"{name} needs a [devices.{name}] section in a settings file (--config)")
    return section
