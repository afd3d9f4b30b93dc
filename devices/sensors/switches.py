"""Reading every switch: in a matrix, on MCP23017s or on 74HC165s."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from math import ceil

from glowboard.devices.common import pi
from glowboard.devices.sensors.settings import SensorSettings

# A hand takes longer than this to lift a piece and put another in its place.
RESTING_POLL_SECONDS = 0.06
POLL_SECONDS = 0.015
_SHIFT_HERTZ = 500_000

# Gives the level of each input, in order.
Scan = Callable[[], Sequence[int]]


class Switches:
    """Debounced readings of the squares. The pins are claimed until `closing` closes."""

    def __init__(self, settings: SensorSettings, closing: ExitStack) -> None:
        self._scan = _DRIVERS[settings.driver](settings, closing)
        self._inputs, self._level = settings.inputs, settings.occupied == "high"
        self._debounce = settings.debounce_seconds
        self._changing_since: dict[str, float] = {}
        self.occupied = self._now()

    @property
    def pause(self) -> float:
        """How long to wait before the next `read`."""
        return POLL_SECONDS if self._changing_since else RESTING_POLL_SECONDS

    def read(self) -> frozenset[str]:
        now, before = time.monotonic(), self._changing_since
        changing = {cell: before.get(cell, now) for cell in self._now() ^ self.occupied}
        steady = {cell for cell, since in changing.items() if now - since >= self._debounce}
        self._changing_since = {cell: changing[cell] for cell in changing.keys() - steady}
        self.occupied ^= steady
        return self.occupied

    def _now(self) -> frozenset[str]:
        levels = zip(self._inputs, self._scan(), strict=False)
        return frozenset([cell for cell, level in levels if level == self._level and cell])


def _matrix(settings: SensorSettings, closing: ExitStack) -> Scan:
    """The other rows are inputs while one is low, so a missing diode cannot short two pins."""
    pull = pi.library("digitalio").Pull.UP
    rows = [pi.open_pin(pin, closing) for pin in settings.rows]
    columns = [pi.open_pin(pin, closing) for pin in settings.columns]
    for column in columns:
        column.pull = pull

    def scan() -> list[int]:
        levels = []
        for row in rows:
            row.switch_to_output(False)
            levels += [column.value for column in columns]
            row.switch_to_input()
        return levels

    return scan


def _expanders(settings: SensorSettings, closing: ExitStack) -> Scan:
    library, bus = pi.library("adafruit_mcp230xx.mcp23017"), pi.open_bus("I2C", closing)
    chips, bits = [], settings.expander_bits
    for address in settings.expanders:
        try:
            # No reset: `doctor` would switch off the pull-ups while the device is running.
            chip = library.MCP23017(bus, address, reset=False)
            chip.iodir, chip.ipol, chip.gppu = sum(1 << bit for bit in bits), 0, 0xFFFF
        except (OSError, ValueError):
            raise pi.Unavailable(
                f"no MCP23017 answers at {address:#x}",
                "Check its power, SDA and SCL, that RESET is at 3.3 V, and its pins A0 to A2",
            ) from None
        chips.append(chip)

    def scan() -> list[int]:
        ports = [chip.gpio for chip in chips]
        return [port >> bit & 1 for port in ports for bit in bits]

    return scan


def _shift_registers(settings: SensorSettings, closing: ExitStack) -> Scan:
    """The chip nearest the Pi comes first, and each gives its input H first."""
    load, bus = pi.open_pin(settings.load, closing), pi.open_bus("SPI", closing)
    load.switch_to_output(True)
    bus.try_lock()
    closing.callback(bus.unlock)
    bus.configure(baudrate=_SHIFT_HERTZ)
    chips = bytearray(ceil(len(settings.inputs) / 8))

    def scan() -> list[int]:
        load.value = False
        load.value = True
        bus.readinto(chips)
        return [chip >> bit & 1 for chip in chips for bit in range(8)]

    return scan


_DRIVERS = {"matrix": _matrix, "mcp23017": _expanders, "74hc165": _shift_registers}
