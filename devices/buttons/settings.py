"""The `[devices.buttons]` section."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from glowboard.devices.buttons.contacts import Control
from glowboard.devices.common.device import TopicAccess
from glowboard.devices.common.pins import Pin
from glowboard.protocol.cells import MAX_SIDE, cell_names
from glowboard.protocol.inputs import BUTTONS
from glowboard.protocol.state import SeatNumber

T = TypeVar("T")

_COOLDOWN_SECONDS = {"gpio": 0.05, "mqtt": 0.15, "evdev": 0.0}


def _by_button(section: object) -> dict[Control, Any]:
    return {button: value for button in BUTTONS if (value := getattr(section, button))}


def _by_cell(rows: Sequence[Sequence[T]]) -> dict[Control, T]:
    if not rows:
        return {}
    width = len(rows[0])
    if width < 2 or max(width, len(rows)) > MAX_SIDE or any(len(row) != width for row in rows):
        raise ValueError(
            f"cells is a list of up to {MAX_SIDE} rows of the same length, from 2 to {MAX_SIDE}, "
            "each in brackets of its own: [[5, 6, 13], [19, 26, 16]]"
        )
    return dict(zip(cell_names(width, len(rows)), chain(*rows), strict=True))


class ClickRule(Struct, frozen=True):
    """Which messages are a click. `field`, `counter` and the keys of `where` are dotted paths."""

    topic: str = ""
    field: str = ""
    value: str | tuple[str, ...] = ""
    counter: str = "event_cnt"
    where: dict[str, Any] = {}

    def __post_init__(self) -> None:
        levels = self.topic.split("/")
        misplaced = any(each != "+" and {"+", "#"} & set(each) for each in levels)
        if not self.topic or misplaced or "\0" in self.topic:
            raise ValueError("a match needs the button's topic, in which + may stand for one level")
        if not self.values or not all(self.values):
            raise ValueError('a match needs the value that means a click, such as "single"')
        if self.where and not self.field:
            raise ValueError("a match with `where` needs a field")

    @property
    def values(self) -> tuple[str, ...]:
        return (self.value,) if isinstance(self.value, str) else self.value


class ClickRules(Struct, frozen=True):
    left: ClickRule | None = None
    right: ClickRule | None = None
    ok: ClickRule | None = None
    menu: ClickRule | None = None
    up: ClickRule | None = None
    down: ClickRule | None = None
    cells: tuple[tuple[ClickRule, ...], ...] = ()

    def given(self) -> dict[Control, ClickRule]:
        return _by_button(self) | _by_cell(self.cells)


class KeyNames(Struct, frozen=True):
    """Linux's names for keys, such as `KEY_ENTER`, or for an axis's ends, such as `ABS_X-`."""

    left: tuple[str, ...] = ()
    right: tuple[str, ...] = ()
    ok: tuple[str, ...] = ()
    menu: tuple[str, ...] = ()
    up: tuple[str, ...] = ()
    down: tuple[str, ...] = ()
    cells: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        names = [name for name, _ in self._pairs()]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{twice[0]} is given twice")

    def controls(self) -> dict[str, Control]:
        return dict(self._pairs())

    def _pairs(self) -> list[tuple[str, Control]]:
        cells = {cell: (name,) for cell, name in _by_cell(self.cells).items()}
        named = (_by_button(self) | cells).items()
        return [(name.strip().upper(), control) for control, names in named for name in names]


USUAL_KEYS = KeyNames(
    left=("KEY_LEFT", "BTN_DPAD_LEFT", "BTN_TRIGGER_HAPPY1", "ABS_HAT0X-", "ABS_X-"),
    right=("KEY_RIGHT", "BTN_DPAD_RIGHT", "BTN_TRIGGER_HAPPY2", "ABS_HAT0X+", "ABS_X+"),
    up=("KEY_UP", "BTN_DPAD_UP", "BTN_TRIGGER_HAPPY3", "ABS_HAT0Y-", "ABS_Y-"),
    down=("KEY_DOWN", "BTN_DPAD_DOWN", "BTN_TRIGGER_HAPPY4", "ABS_HAT0Y+", "ABS_Y+"),
    ok=("KEY_ENTER", "KEY_KPENTER", "KEY_SPACE", "BTN_SOUTH", "BTN_TRIGGER"),
    menu=("KEY_ESC", "KEY_KP0", "BTN_START", "BTN_THUMB"),
    cells=tuple(tuple(f"KEY_KP{digit}" for digit in row) for row in ("789", "456", "123")),
)


class Matrix(Struct, frozen=True):
    """A scanned keypad's pins: its rows from the top, and its columns from the left."""

    rows: Annotated[tuple[Pin, ...], Meta(min_length=1)]
    columns: Annotated[tuple[Pin, ...], Meta(min_length=2)]


class ButtonSettings(Struct, frozen=True):
    driver: Literal["gpio", "mqtt", "evdev"] = "gpio"
    left: Pin | None = None
    right: Pin | None = None
    ok: Pin | None = None
    pull: Literal["up", "down"] = "up"
    debounce_seconds: Annotated[float, Meta(ge=0, le=0.2)] = 0.01
    cooldown_seconds: Annotated[float, Meta(ge=0, le=5)] | None = None
    match: ClickRules = ClickRules()
    up: Pin | None = None
    down: Pin | None = None
    menu: Pin | None = None
    cells: tuple[tuple[Pin, ...], ...] = ()
    matrix: Matrix | None = None
    encoder: tuple[Pin, Pin] | None = None
    edges_per_step: Literal[1, 2, 4] = 4
    device: str = ""
    keys: KeyNames | None = None
    seat: SeatNumber | None = None

    def __post_init__(self) -> None:
        if self.driver == "mqtt" and not self.match.given():
            raise ValueError(
                'driver = "mqtt" needs a match, such as '
                'match.ok = { topic = "zigbee2mqtt/button", field = "action", value = "single" }'
            )
        if self.driver != "mqtt" and self.match.given():
            raise ValueError('match is for wireless buttons: add driver = "mqtt"')
        if self.driver != "evdev" and (self.device or self.keys):
            raise ValueError('device and keys are for USB controls: add driver = "evdev"')
        if self.driver != "gpio" and (self.cells or self.matrix or self.encoder):
            raise ValueError(
                'cells, matrix and encoder name pins, for driver = "gpio". '
                "The other drivers have match.cells and keys.cells"
            )
        if self.cells and self.matrix:
            raise ValueError("give either cells or matrix, not both")
        if not _by_cell(self._key_rows()) and self.driver == "gpio":
            force_setattr(self, "ok", self.ok or Pin(13))
            force_setattr(self, "right", self.right or (None if self.encoder else Pin(6)))

    @property
    def cooldown(self) -> float:
        given = self.cooldown_seconds
        return _COOLDOWN_SECONDS[self.driver] if given is None else given

    @property
    def key_names(self) -> KeyNames:
        return self.keys or USUAL_KEYS

    @property
    def keypad(self) -> tuple[int, int] | None:
        """The width and height of the grid of keys that pick cells, or None if there is none."""
        rows = self._key_rows()
        return (len(rows[0]), len(rows)) if rows else None

    @property
    def has_cursor(self) -> bool:
        """Whether these controls can step through any game's choices and pick one."""
        buttons = self._buttons()
        return "ok" in buttons and bool(self.encoder or buttons & {"left", "right"})

    @property
    def has_arrows(self) -> bool:
        return self._buttons() >= {"up", "down"}

    def wired(self) -> dict[Control, Pin]:
        """The controls that have a pin each."""
        return _by_button(self) | _by_cell(self.cells) if self.driver == "gpio" else {}

    def outside_topics(self) -> dict[str, TopicAccess]:
        return {rule.topic: "read" for rule in self.match.given().values()}

    def pins(self) -> dict[str, Pin]:
        pins = {
            f"{control} button" if control in BUTTONS else f"key {control}": pin
            for control, pin in self.wired().items()
        }
        if self.matrix:
            for kind, lines in (("row", self.matrix.rows), ("column", self.matrix.columns)):
                pins |= {f"keypad {kind} {number}": pin for number, pin in enumerate(lines, 1)}
        return pins | dict(zip(("encoder A", "encoder B"), self.encoder or (), strict=False))

    def _buttons(self) -> set[Control]:
        given = {"gpio": self, "mqtt": self.match, "evdev": self.key_names}[self.driver]
        return set(_by_button(given))

    def _key_rows(self) -> Sequence[Sequence[object]]:
        if self.matrix:
            return [self.matrix.columns] * len(self.matrix.rows)
        return self.key_names.cells if self.driver == "evdev" else self.cells or self.match.cells
