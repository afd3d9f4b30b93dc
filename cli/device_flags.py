"""The flags that devices add to `play` and `device`, each of which overrides one setting."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import fields, replace

from glowboard.cli.device_sections import DeviceSection, loadable_devices
from glowboard.cli.flags import port_number
from glowboard.config.convert import Place, convert
from glowboard.config.reader import SettingsError
from glowboard.devices.common.device import AnyDevice, Flag
from glowboard.protocol.errors import UserError
from glowboard.runtime.ports import require_free


def add_to(parser: argparse.ArgumentParser) -> None:
    """Call this last: a name that the command or an earlier device has taken is skipped."""
    for device in loadable_devices().values():
        for flag in device.flags:
            with suppress(argparse.ArgumentError):
                _add(parser, flag)


def apply(section: DeviceSection, arguments: argparse.Namespace) -> DeviceSection:
    """The section with the given flags in place of the file's values."""
    settings = section.settings
    for flag, value in _given(section.device, arguments).items():
        field = {each.encode_name: each for each in fields(settings)}[flag.key]
        try:
            value = convert(value, field.type, Place("", Path.cwd()))
            settings = replace(settings, **{field.name: value})
        except (SettingsError, ValueError) as error:
            raise UserError(f"{flag.name}: {error}") from None
    return section._replace(settings=settings)


def as_words(section: DeviceSection, arguments: argparse.Namespace) -> list[str]:
    """The given flags of this section's device, for its own command line."""
    given = _given(section.device, arguments)
    return [f"{flag.name}={value}" if flag.takes else flag.name for flag, value in given.items()]


def require_usable(
    arguments: argparse.Namespace, sections: Sequence[DeviceSection], file: Path | None
) -> None:
    """Refuse a flag that none of the sections takes, or a port that is in use."""
    taken = {flag.name for section in sections for flag in section.device.flags}
    for kind, device in loadable_devices().items():
        for flag, value in _given(device, arguments).items():
            if flag.name not in taken:
                where = file or "a settings file (--config)"
                raise UserError(f"{flag.name} needs a [devices.{kind}] section in {where}")
            if flag.takes == "port":
                require_free(int(value), flag.name)


def _add(parser: argparse.ArgumentParser, flag: Flag) -> None:
    name, summary = flag.name, flag.help.replace("%", "%%")
    if flag.takes is None:
        parser.add_argument(name, dest=name, action="store_const", const=True, help=summary)
    elif flag.takes == "port":
        parser.add_argument(name, dest=name, type=port_number, metavar="N", help=summary)
    else:
        parser.add_argument(name, dest=name, metavar=flag.key.upper(), help=summary)


def _given(device: AnyDevice, arguments: argparse.Namespace) -> dict[Flag, str | int]:
    values = {flag: getattr(arguments, flag.name, None) for flag in device.flags}
    return {flag: value for flag, value in values.items() if value is not None}
