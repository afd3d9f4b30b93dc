"""The `[devices.NAME]` sections: which type each is, which tables it serves, and its id."""

import re
import sys
import tomllib
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib import resources
from importlib.metadata import EntryPoint, entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, NamedTuple

from glowboard.config.convert import Place, convert, near_miss, tidy_keys
from glowboard.config.reader import SettingsError
from glowboard.devices.common.device import AnyDevice, Device
from glowboard.protocol.errors import UserError
from glowboard.protocol.topics import DEFAULT_TABLE, ID_RULE, default_device_id, is_id

ENTRY_POINT_GROUP = "glowboard.devices"
MAX_VIRTUAL_TABLES = 8  # each costs two processes
_SHARED_BUS = "I2C "


class DeviceSection(NamedTuple):
    """`fixed_id` is an id that was asked for; otherwise the id follows the name and table."""

    name: str
    type: str
    device: AnyDevice
    settings: Any
    tables: tuple[str, ...]
    fixed_id: str | None = None

    @property
    def id(self) -> str:
        only = self.tables[0] if len(self.tables) == 1 else DEFAULT_TABLE
        return self.fixed_id or default_device_id(self.name, only)


@cache
def device_types() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


def known_types(files: Sequence[Path]) -> dict[str, EntryPoint | Path]:
    """Each of the `device_files` is a type named after it, which wins over an installed one."""
    by_file: dict[str, Path] = {}
    for file in files:
        kind = re.sub(r"[^a-z0-9_]", "_", file.stem.lower())
        if by_file.setdefault(kind, file) != file:
            raise SettingsError(f"device_files: two files would both be the type '{kind}'")
    return {**device_types(), **by_file}


@cache
def loadable_devices() -> dict[str, AnyDevice]:
    """By type. One that fails to load is reported only when a section asks for it."""
    devices = {}
    for kind, point in device_types().items():
        with suppress(Exception, SystemExit):
            if isinstance(device := point.load(), Device):
                devices[kind] = device
    return devices


def default_sections() -> dict[str, Any]:
    """The sections that stand in when the settings have none."""
    text = resources.files("glowboard.config").joinpath("default.toml").read_text("utf-8")
    return dict(tomllib.loads(text)["devices"])


def read_sections(
    sections: Mapping[str, Any], tables: Sequence[str], top: Place, files: Sequence[Path] = ()
) -> dict[str, DeviceSection]:
    sections = sections or _virtual_tables(tables)
    place = top.below("devices")
    read = [read_section(name, keys, tables, place, files) for name, keys in sections.items()]
    _refuse_shared_ids(read, place)
    _refuse_shared_pins(read, place)
    return {section.name: section for section in read}


def control_sections(
    sections: Mapping[str, Any], tables: Sequence[str], top: Place, files: Sequence[Path]
) -> list[DeviceSection]:
    """A section that cannot be read is left out, since it may be for another computer."""
    read = []
    for name, keys in sections.items():
        with suppress(SettingsError, UserError):
            read.append(read_section(name, keys, tables, top, files))
    return [section for section in read if section.device.is_control]


def read_section(
    name: str, section: object, tables: Sequence[str], above: Place, files: Sequence[Path] = ()
) -> DeviceSection:
    """A section serves every table if its type can, and otherwise the first."""
    place = above.below(name)
    keys = tidy_keys(section, place)
    if not is_id(name):
        raise place.mistake(f"a device's name is {ID_RULE}")
    types = known_types(files)
    name = name.lower() if name.lower() in types else name
    kind = convert(keys.pop("type", name), str, place.below("type")).strip()
    kind = kind if kind in types else kind.lower().replace("-", "_")
    device = _load(kind, types, place)
    served = convert(keys.pop("tables", keys.pop("table", [])), tuple[str, ...], place)
    served = served or tuple(tables if device.many_tables else tables[:1])
    fixed_id = convert(keys.pop("id"), str, place.below("id")) if "id" in keys else None
    read = DeviceSection(
        name, kind, device, convert(keys, device.settings, place), served, fixed_id
    )
    if problem := problem_with(read):
        raise place.mistake(problem)
    return read


def _virtual_tables(tables: Sequence[str]) -> dict[str, Any]:
    """The default sections, with the displays among them repeated for each further table."""
    sections = default_sections()
    devices = {kind: loadable_devices()[kind] for kind in sections} if len(tables) > 1 else {}
    for table in tables[1:MAX_VIRTUAL_TABLES]:
        for kind, device in devices.items():
            name = f"{table}-{kind}"
            if device.role == "display" and not device.many_tables and is_id(name):
                sections[name] = {
                    "type": kind,
                    "table": table,
                    "id": default_device_id(kind, table),
                }
    return sections


def problem_with(section: DeviceSection) -> str | None:
    if len(section.tables) > 1 and not section.device.many_tables:
        return f"a {section.type} serves one table, not {len(section.tables)}"
    for word in (*section.tables, section.id):
        if not is_id(word):
            return f"'{word}' cannot be an id, which is {ID_RULE}"
    return None


def _load(kind: str, types: Mapping[str, EntryPoint | Path], place: Place) -> AnyDevice:
    if kind not in types:
        raise place.mistake(
            f"there is no type of device '{kind}'.{near_miss(kind, types)} "
            f"Name the section after one of {', '.join(sorted(types))}, or give it a `type`."
        )
    source = types[kind]
    try:
        device = _device_in(source) if isinstance(source, Path) else source.load()
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" at line {each.lineno}" for each in frames if Path(each.filename) == source]
        where = f" from {source}{''.join(lines[-1:])}" if isinstance(source, Path) else ""
        raise UserError(f"the device type '{kind}' failed to load{where}: {error!r}") from None
    if isinstance(device, Device):
        return device
    if isinstance(source, Path):
        raise UserError(f"{source} must set DEVICE to a glowboard.devices.Device")
    raise UserError(f"the entry point of '{kind}' must name a glowboard.devices.Device")


@cache
def _device_in(file: Path) -> object:
    spec = spec_from_file_location(f"glowboard_device_file_{file.stem}", file)
    if spec is None or spec.loader is None:
        raise ImportError("its name does not end in .py")
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return getattr(module, "DEVICE", None)


def _refuse_shared_ids(sections: Sequence[DeviceSection], place: Place) -> None:
    owners: dict[str, DeviceSection] = {}
    for section in sections:
        owner = owners.setdefault(section.id, section)
        if owner is not section:
            problem = f"its id '{section.id}' is also that of devices.{owner.name}"
            raise place.below(section.name).mistake(problem)


def _refuse_shared_pins(sections: Sequence[DeviceSection], place: Place) -> None:
    users: dict[str, tuple[str, str]] = {}
    for section in sections:
        for purpose, pin in section.device.pins(section.settings).items():
            name, first_purpose = users.setdefault(pin, (section.name, purpose))
            on_one_bus = purpose.startswith(_SHARED_BUS) and first_purpose.startswith(_SHARED_BUS)
            if (name, first_purpose) != (section.name, purpose) and not on_one_bus:
                raise place.below(section.name).mistake(
                    f"pin {pin} ({purpose}) is already used by devices.{name} ({first_purpose})"
                )
