"""Findings about the Pi that several devices share. None disturbs a device that is running."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import wraps
from typing import TypeVar

from glowboard.devices.common import pi
from glowboard.devices.common.device import Finding

Settings = TypeVar("Settings")
Checks = Callable[[Settings], Iterator[Finding]]


def until_unavailable(checks: Checks[Settings]) -> Checks[Settings]:
    """Make missing hardware the last finding, since the checks after it would only repeat it."""

    @wraps(checks)
    def guarded(settings: Settings) -> Iterator[Finding]:
        try:
            yield from checks(settings)
        except pi.Unavailable as error:
            yield Finding("fault", error.problem, error.advice)

    return guarded


def check_pi(*libraries: str) -> Finding:
    for name in ("board", *libraries):
        pi.library(name)
    return Finding("ok", f"this is a {pi.model().name}, and the libraries are installed")


def check_gpio() -> Finding:
    chips = sorted((pi.ROOT / "dev").glob("gpiochip*"))
    if not chips:
        return Finding("fault", "there is no /dev/gpiochip0", "Give the container that device")
    if not any(os.access(chip, os.R_OK | os.W_OK) for chip in chips):
        return Finding("fault", "this user may not use the pins", pi.join_group("gpio"))
    return Finding("ok", "this user may use the pins")


def check_bus(bus: str) -> Finding:
    with ExitStack() as closing:
        pi.open_bus(bus, closing)
    return Finding("ok", f"{bus} is enabled, and this user may use it")


def system_file(*paths: str) -> str:
    """The text of the first of these files that can be read."""
    for path in paths:
        try:
            return (pi.ROOT / path).read_text(errors="replace")
        except OSError:
            continue
    return ""


def check_free_pins(pins: Mapping[str, str]) -> Iterator[Finding]:
    """Warn of each pin, given by its purpose, that a bus which is switched on holds."""
    for bus, node, held in (("I2C", "i2c-1", pi.I2C_PINS), ("SPI", "spidev0.0", pi.SPI_PINS)):
        for purpose, pin in pins.items():
            if pin in held.values() and (pi.ROOT / "dev" / node).exists():
                advice = f"Choose another pin, or switch {bus} off with 'sudo raspi-config'"
                yield Finding("warning", f"{pin} ({purpose}) belongs to {bus}, which is on", advice)
