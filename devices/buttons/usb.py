"""Keypads, gamepads and arcade encoders, through Linux's input devices. They may come and go."""

import logging
import select
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from difflib import get_close_matches
from math import inf
from pathlib import Path
from typing import Any

from glowboard.devices.buttons.contacts import Contacts, Control
from glowboard.devices.buttons.settings import ButtonSettings
from glowboard.devices.common import pi
from glowboard.protocol.errors import UserError

log = logging.getLogger(__name__)

# An evdev event's type and code, then a direction: -1 or 1 for an axis, and always 1 for a key.
Switch = tuple[int, int, int]

SEARCH_SECONDS = 1.0
_RESTING_SECONDS, _HELD_SECONDS = 0.25, 0.02
# Shares of an axis's travel from its centre. They differ, so that a trembling stick presses once.
_PUSHED, _RELEASED = 0.6, 0.4
_BUS_CEC = 0x1E


def library() -> Any:
    return pi.import_extra("evdev", "usb")


def switches(settings: ButtonSettings) -> dict[Switch, Control]:
    codes = library().ecodes
    known = {
        name + end: (kind, code, side)
        for name, code in codes.ecodes.items()
        for starts, kind, end, side in (
            (("KEY_", "BTN_"), codes.EV_KEY, "", 1),
            ("ABS_", codes.EV_ABS, "-", -1),
            ("ABS_", codes.EV_ABS, "+", 1),
        )
        if name.startswith(starts)
    }
    controls = settings.key_names.controls()
    for name in controls.keys() - known.keys():
        close = get_close_matches(name, known, n=1)
        raise UserError(
            f"keys: there is no key '{name}'.{f' Did you mean {close[0]}?' if close else ''} "
            "'glowboard doctor --test' names each key as it is pressed"
        )
    return {known[name]: control for name, control in controls.items()}


def nodes() -> list[Path]:
    return sorted((pi.ROOT / "dev/input").glob("event*"))


def is_wanted(device: Any, settings: ButtonSettings, wanted: dict[Switch, Control]) -> bool:
    """Match `settings.device`, a path or part of a name. If unset, any pad with a wanted key."""
    if settings.device.startswith("/"):
        return (pi.ROOT / settings.device[1:]).resolve() == Path(device.path).resolve()
    has_key = any((library().ecodes.EV_KEY, code, 1) in wanted for code in _keys(device))
    if settings.device:
        is_named = settings.device.strip().casefold() in device.name.casefold()
        return is_named and (has_key or not _is_sensor(device))
    return has_key and not _is_keyboard(device)


def is_control(device: Any) -> bool:
    """Whether `doctor` should suggest the device. HDMI ports list a TV remote's keys: skip them."""
    return bool(_keys(device)) and device.info.bustype != _BUS_CEC and not _is_sensor(device)


def _keys(device: Any) -> list[int]:
    return list(device.capabilities().get(library().ecodes.EV_KEY, ()))


def _is_keyboard(device: Any) -> bool:
    """Whether the device can type. Codes past Delete are media keys, which some gamepads have."""
    return any(code <= library().ecodes.KEY_DELETE for code in _keys(device))


def _is_sensor(device: Any) -> bool:
    """A gamepad's touchpad and motion sensor share its name, and have the axes of a stick."""
    codes = library().ecodes
    kinds = {codes.INPUT_PROP_POINTER, codes.INPUT_PROP_DIRECT, codes.INPUT_PROP_ACCELEROMETER}
    return not kinds.isdisjoint(device.input_props())


class Pad:
    """One plugged-in device. A key that is held when the device is unplugged does not fire."""

    def __init__(self, device: Any, wanted: dict[Switch, Control], cooldown: float) -> None:
        self.device = device
        self._codes = library().ecodes
        self._wanted = wanted
        self._axes = dict(device.capabilities().get(self._codes.EV_ABS, ()))
        self._closed: set[Switch] = set()
        self._cooldown = cooldown
        self._resume()

    def fileno(self) -> int:
        return int(self.device.fd)

    def hear(self, on_push: Callable[[str], None], at_once: bool) -> Iterator[Control]:
        for event in self.device.read():
            if (event.type, event.code) == (self._codes.EV_SYN, self._codes.SYN_DROPPED):
                self._resume()
            before = set(self._closed)
            self._set(event.type, event.code, event.value)
            for switch in self._closed - before:
                on_push(self._name(switch))
            yield from self.fired(at_once)

    def fired(self, at_once: bool = False) -> list[Control]:
        down = {self._wanted[each] for each in self._closed if each in self._wanted}
        return self.contacts.read(down, time.monotonic(), at_once)

    def _resume(self) -> None:
        """Read the device's state afresh. Keys that are already down do not count as presses."""
        self._closed = {(self._codes.EV_KEY, code, 1) for code in self.device.active_keys()}
        for code in self._axes:
            self._set(self._codes.EV_ABS, code, self.device.absinfo(code).value)
        self.contacts = Contacts(self._wanted.values(), 0, self._cooldown)
        self.fired()

    def _set(self, kind: int, code: int, value: int) -> None:
        if kind == self._codes.EV_KEY:
            lean = float(bool(value))
        elif kind == self._codes.EV_ABS and (axis := self._axes.get(code)) and axis.max > axis.min:
            lean = (2 * value - axis.min - axis.max) / (axis.max - axis.min)
        else:
            return
        for side in (-1, 1):
            if side * lean >= _PUSHED:
                self._closed.add((kind, code, side))
            elif side * lean < _RELEASED:
                self._closed.discard((kind, code, side))

    def _name(self, switch: Switch) -> str:
        kind, code, side = switch
        names = self._codes.bytype[kind].get(code, f"code {code}")
        name = names if isinstance(names, str) else names[-1]
        return name if kind == self._codes.EV_KEY else name + ("+" if side > 0 else "-")


class Pads:
    """Every wanted device that is plugged in. `on_push` is told each key's name as it goes down."""

    def __init__(
        self,
        settings: ButtonSettings,
        closing: ExitStack,
        on_push: Callable[[str], None] = lambda _name: None,
    ) -> None:
        self._settings, self._on_push = settings, on_push
        self._wanted = switches(settings)
        self._pads: dict[Path, Pad] = {}
        # Each ignored node's ctime, since a new device may take an old one's path.
        self._unwanted: dict[Path, int] = {}
        self._searched_at = -inf
        closing.callback(self._close)
        self._search()
        if not self._pads:
            log.warning(
                "no USB control yet: plug it in. A keyboard or number pad must be named in "
                "`device`, and 'glowboard doctor' lists the names"
            )

    def read(self, at_once: bool = False) -> list[Control]:
        """Waits a moment, and returns what has fired."""
        pads = self._pads
        if time.monotonic() - self._searched_at >= SEARCH_SECONDS:
            self._search()
        resting = all(pad.contacts.is_resting for pad in pads.values())
        pause = _RESTING_SECONDS if resting else _HELD_SECONDS
        ready, _, _ = select.select(list(pads.values()), [], [], pause)
        fired: list[Control] = []
        for path, pad in list(pads.items()):
            try:
                fired += pad.hear(self._on_push, at_once) if pad in ready else pad.fired(at_once)
            except BlockingIOError:
                continue
            except OSError:
                log.info("%s is unplugged", pad.device.name)
                with suppress(OSError):
                    pads.pop(path).device.close()
        return fired

    def _search(self) -> None:
        self._searched_at = time.monotonic()
        for path in nodes():
            # A node that cannot be opened is retried: udev grants access only after it appears.
            with suppress(OSError):
                made = path.stat().st_ctime_ns
                if path not in self._pads and self._unwanted.get(path) != made:
                    self._open(path, made)

    def _open(self, path: Path, made: int) -> None:
        with ExitStack() as closing:
            device = library().InputDevice(path)
            closing.callback(device.close)
            if not is_wanted(device, self._settings, self._wanted):
                self._unwanted[path] = made
                return
            if self._settings.device:
                device.grab()  # or its keys would also type at the Pi's console
            self._pads[path] = Pad(device, self._wanted, self._settings.cooldown)
            closing.pop_all()
        log.info("using %s", device.name)

    def _close(self) -> None:
        for pad in self._pads.values():
            with suppress(OSError):
                pad.device.close()
