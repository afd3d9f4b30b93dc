"""What `glowboard doctor` finds out about buttons."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress

from glowboard.devices.buttons import usb
from glowboard.devices.buttons.settings import ButtonSettings
from glowboard.devices.common import pi
from glowboard.devices.common.device import Finding
from glowboard.devices.common.pi_checks import (
    check_free_pins,
    check_gpio,
    check_pi,
    until_unavailable,
)

_TASMOTA = "SetOption73 1, SetOption1 1 and SetOption13 1"


def validate(settings: ButtonSettings) -> None:
    """Check the key names if evdev is installed. The settings may be for another computer."""
    if settings.keys:
        with suppress(pi.Unavailable):
            usb.switches(settings)


@until_unavailable
def checks(settings: ButtonSettings) -> Iterator[Finding]:
    if settings.driver == "gpio":
        yield check_pi("digitalio")
        yield check_gpio()
        yield from check_free_pins(settings.pins())
    elif settings.driver == "evdev":
        yield _check_usb(settings)
    else:
        yield from _check_tasmota(settings)
    if settings.keypad and not settings.has_cursor:
        width, height = settings.keypad
        yield Finding("ok", f"its menu offers the games that {width}×{height} keys can play")


def _check_usb(settings: ButtonSettings) -> Finding:
    wanted = usb.switches(settings)
    found: list[str] = []
    others: list[str] = []
    for path in usb.nodes():
        with suppress(OSError), closing(usb.library().InputDevice(path)) as device:
            if usb.is_wanted(device, settings, wanted):
                found.append(device.name)
            elif usb.is_control(device):
                others.append(device.name)
    if found:
        return Finding("ok", f"it reads {', '.join(found)}")
    if not all(os.access(path, os.R_OK) for path in usb.nodes()):
        return Finding("fault", "this user may not read USB controls", pi.join_group("input"))
    problem = (
        f"{settings.device} is not plugged in"
        if settings.device
        else "no gamepad is plugged in, and a keyboard is read only when it is named"
    )
    choice = f", or set `device` to one of: {', '.join(dict.fromkeys(others))}" if others else ""
    return Finding("warning", problem, f"Plug it in{choice}")


def _check_tasmota(settings: ButtonSettings) -> Iterator[Finding]:
    rules = [rule for rule in settings.match.given().values() if rule.topic.endswith("/RESULT")]
    if any(value.upper() != "SINGLE" for rule in rules for value in rule.values):
        yield Finding(
            "warning",
            "while Tasmota looks for holds and double taps, quick taps merge, "
            "and six start its Wi-Fi set-up",
            f'Give it {_TASMOTA}, and match only "SINGLE"',
        )
    elif rules:
        yield Finding("ok", f"each tap on a Tasmota button is a press, given {_TASMOTA}")
