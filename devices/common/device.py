"""All that the rest of Glowboard knows about a type of device."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from glowboard.devices.common.session import Session
from glowboard.protocol.state import State

Settings = TypeVar("Settings", bound=Struct)
TopicAccess = Literal["read", "write", "readwrite"]


class Finding(NamedTuple):
    """One line of `glowboard doctor`: what it saw and, unless all is well, what to do.

    >>> missing = Finding("fault", "no bell answers", "Check its wiring")
    """

    level: Literal["ok", "warning", "fault"]
    text: str
    advice: str = ""


class Flag(NamedTuple):
    """A flag of `glowboard play` and `glowboard device` that overrides the setting `key`.

    If `takes` is None, the flag sets `key` to true. `play` first checks that a "port" is free.

    >>> quiet = Flag("--quiet", "quiet", "make no sound")
    """

    name: str
    key: str
    help: str
    takes: Literal["value", "port"] | None = None


@dataclass(frozen=True, kw_only=True)
class Device(Generic[Settings]):
    """The value of a `glowboard.devices` entry point. Importing it must load no hardware library.

    >>> from msgspec import Struct
    >>> DEVICE = Device(settings=Struct, role="display", run=lambda _, session: print(session.id))

    settings: a msgspec struct for the device's section, every field with a default.
    run: serves until `session.running` is false. `UserError` means that it can never start.
    pins: the pins in use, keyed by purpose. Devices may share a pin only as a bus line, whose
        purpose starts with "I2C ".
    needs_root: whether these settings work only as root.
    validate: given the settings and the `game_files`, raises `UserError` for a mistake that is
        too slow to find whenever settings are read. `check-config` calls it.
    checks: findings for `doctor`.
    test: a wiring pattern or an echo for `doctor --test`, until `session.running` is false.
    preview: a web page that shows a state as the device would, for `games --preview`.
    flags: command-line flags that override its settings.
    outside_topics: the topic filters outside Glowboard's own that it uses, for its ACL rules.
    gateway: whether its ACL rules also let it send asks, and read every presence, mirror and
        analysis.
    is_control: whether it is one of its table's `controls` when the table's settings list none.
    many_tables: whether one process can serve several tables.
    needs_section: whether its defaults are of no use without a settings file.
    needs_terminal: whether it takes over the terminal.
    """

    settings: type[Settings]
    role: Literal["display", "controller", "ai"]
    run: Callable[[Settings, Session], None]
    pins: Callable[[Settings], Mapping[str, str]] = lambda _: {}
    needs_root: Callable[[Settings], bool] = lambda _: False
    validate: Callable[[Settings, Sequence[Path]], None] = lambda _settings, _game_files: None
    checks: Callable[[Settings], Iterable[Finding]] = lambda _: ()
    test: Callable[[Settings, Session], None] | None = None
    preview: Callable[[State], str] | None = None
    flags: tuple[Flag, ...] = ()
    outside_topics: Callable[[Settings], Mapping[str, TopicAccess]] = lambda _: {}
    gateway: bool = False
    is_control: bool = False
    many_tables: bool = False
    needs_section: bool = False
    needs_terminal: bool = False


AnyDevice = Device[Any]
