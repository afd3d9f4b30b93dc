"""The Raspberry Pi's pins and buses through Blinka. Any failure raises a `UserError`."""

import errno
import importlib
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from glowboard.devices.common.pins import Pin
from glowboard.protocol.errors import UserError

ROOT = Path("/")
I2C_PINS = {"I2C SDA": Pin(2), "I2C SCL": Pin(3)}
SPI_PINS = {
    "SPI MOSI": Pin(10),
    "SPI SCLK": Pin(11),
    "SPI MISO (reserved)": Pin(9),
    "SPI CE0 (reserved)": Pin(8),
    "SPI CE1 (reserved)": Pin(7),
}


class Unavailable(UserError):
    """Hardware that cannot be used, and what to do about it."""

    def __init__(self, problem: str, advice: str) -> None:
        super().__init__(f"{problem}. {advice}")
        self.problem, self.advice = problem, advice


class Model(NamedTuple):
    name: str
    is_pi5: bool


def install(extra: str) -> str:
    return f"Install Glowboard's '{extra}' extra: pip install '.[{extra}]' in its folder"


def join_group(group: str) -> str:
    return f"Run 'sudo usermod -aG {group} $USER', then log in again"


def enable(bus: str) -> str:
    return f"Run 'sudo raspi-config nonint do_{bus.lower()} 0', then reboot"


def model(extra: str = "hardware") -> Model:
    """Which Pi this is. `extra` is what to install if the detection library is missing."""
    board = import_extra("adafruit_platformdetect", extra).Detector().board
    if not board.any_raspberry_pi:
        raise Unavailable(
            "this driver needs a Raspberry Pi's pins, and this computer is not a Raspberry Pi",
            "Run it on a Pi (in a container, with BLINKA_FORCECHIP=BCM2XXX), or change its driver",
        )
    name = board.id.replace("_", " ").title().replace("Cm", "CM")
    return Model(name, bool(board.any_raspberry_pi_5_board))


def library(name: str, extra: str = "hardware") -> Any:
    """Import a library that works only on a Pi."""
    model()
    os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"  # or Blinka offers to run pip
    return import_extra(name, extra)


def board_pin(pin: Pin) -> Any:
    return getattr(library("board"), pin)


def open_pin(pin: Pin, closing: ExitStack) -> Any:
    """A `digitalio.DigitalInOut`."""
    try:
        line = library("digitalio").DigitalInOut(board_pin(pin))
    except (OSError, RuntimeError) as error:
        raise pin_fault(pin, error) from None
    closing.callback(line.deinit)
    return line


def pin_fault(pin: str, error: Exception) -> Unavailable:
    if isinstance(error, PermissionError):
        return Unavailable(f"this user may not use pin {pin}", join_group("gpio"))
    if isinstance(error, OSError) and error.errno == errno.EBUSY:
        return Unavailable(
            f"pin {pin} is held by another program or by the kernel",
            "Stop the other program ('gpioinfo' names it), or choose another pin",
        )
    return Unavailable(
        f"cannot use pin {pin}: {error}",
        "Check that /dev/gpiochip0 exists; a container must be given it",
    )


def open_bus(bus: str, closing: ExitStack) -> Any:
    """A `busio.I2C` or `busio.SPI`."""
    try:
        opened = getattr(library("board"), bus)()
    except PermissionError:
        raise Unavailable(f"this user may not use {bus}", join_group(bus.lower())) from None
    except (OSError, ValueError):
        raise Unavailable(f"{bus} is not enabled", enable(bus)) from None
    closing.callback(opened.deinit)
    return opened


def import_extra(name: str, extra: str) -> Any:
    """Import a library that one of Glowboard's pip extras installs."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise Unavailable(f"the library {error.name or name} is missing", install(extra)) from None
    except RuntimeError as error:  # how Blinka reports a missing or outdated library
        raise Unavailable(f"cannot load {name}: {error}", install(extra)) from None
