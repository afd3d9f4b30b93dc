"""What `glowboard doctor` finds out about a grid."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from glowboard.devices.common import pi
from glowboard.devices.common.device import Finding
from glowboard.devices.common.pi_checks import (
    check_bus,
    check_gpio,
    check_pi,
    system_file,
    until_unavailable,
)
from glowboard.devices.common.pixels import power
from glowboard.devices.neopixel_grid import strips, wled
from glowboard.devices.neopixel_grid.settings import GridSettings
from glowboard.devices.neopixel_grid.wiring import wiring_of

_CONFIG = "/boot/firmware/config.txt"
# rpi_ws281x 5.0.0 knows a 64-bit system's board by its exact revision, and lacks these.
_UNKNOWN_REVISIONS = ("9020e1", "a52082")


class _SteadyClock(NamedTuple):
    """The lines that fix a model's core clock, and config.txt's filters that select the model."""

    models: str
    lines: tuple[str, ...]
    filters: tuple[str, ...]


_PI_4_LINES = ("core_freq=500", "core_freq_min=500")
_STEADY_CLOCKS = (
    _SteadyClock("Pi 400", _PI_4_LINES, ("pi4", "pi400")),
    _SteadyClock("Pi CM4", _PI_4_LINES, ("pi4", "cm4")),
    _SteadyClock("Pi 4", _PI_4_LINES, ("pi4",)),
    _SteadyClock("Pi (3|CM3)", ("core_freq=250",), ("pi3", "pi3+")),
    _SteadyClock("Pi Zero", ("core_freq=250",), ("pi0", "pi0w", "pi02")),
)


@until_unavailable
def checks(settings: GridSettings) -> Iterator[Finding]:
    yield from _check_map(settings)
    if settings.driver == "virtual":
        return
    yield check_power(settings)
    if settings.driver == "wled":
        yield from _check_wled(settings)
        return
    if settings.driver == "spi":
        yield check_pi("neopixel_spi")
    else:
        back_end = strips.load_gpio_back_end(settings.pin)
        yield check_pi("neopixel")
        yield Finding("ok", f"the NeoPixel back end for this model, {back_end}, is installed")
        yield check_gpio()
        if back_end == "PIO":
            yield _check_pio()
            return
        yield from _check_revision()
    yield from _check_spi(settings) if settings.uses_spi else _check_dma(settings)


def dangers(settings: GridSettings) -> list[Finding]:
    """What the device logs as it starts, since it runs all the same."""
    findings = list(_check_map(settings))
    if settings.driver != "virtual":
        findings.append(check_power(settings))
    if settings.uses_spi:
        with suppress(pi.Unavailable):
            findings += _check_core_clock()
    return [finding for finding in findings if finding.level == "fault"]


def _check_map(settings: GridSettings) -> Iterator[Finding]:
    rows = settings.map_rows()
    if len(rows) > 1 and len(rows[0]) == 1 and settings.width > 1:
        yield Finding(
            "fault",
            f"map is one column of {len(rows)} pixels",
            f"Set width and height so that they make {len(rows)}, or write map as a list of rows",
        )


def check_power(settings: GridSettings) -> Finding:
    leds, limit = len(wiring_of(settings).sources), settings.max_milliamps
    white = leds * (power.IDLE_MILLIAMPS + 3 * power.CHANNEL_MILLIAMPS * settings.brightness)
    if not limit:
        return Finding(
            "warning",
            f"the current limit is off, and {leds} LEDs could draw {white:.0f} mA",
            "Set max_milliamps to what the LEDs' supply can give",
        )
    if limit < (least := power.least_milliamps(leds)):
        return Finding(
            "fault",
            f"{leds} LEDs draw up to {least} mA at their dimmest, but max_milliamps is {limit}",
            f"Give the LEDs their own 5 V supply, and raise max_milliamps to {3 * leds} or more",
        )
    return Finding("ok", f"{leds} LEDs draw at most {min(limit, white):.0f} mA of {limit} mA")


def _check_wled(settings: GridSettings) -> Iterator[Finding]:
    try:
        _, address = wled.find(settings.host, settings.port)
    except OSError as error:
        yield Finding("fault", str(error), wled.NAME_ADVICE)
        return
    yield Finding(
        "ok",
        f"frames go to {address[0]}, UDP port {settings.port}. WLED never answers: "
        "if it shows its own effect, turn off its live override",
    )
    yield Finding(
        "ok",
        "WLED dims frames again, by its own brightness unless 'Force max brightness' is on, "
        "and to its own current limit (850 mA unless you have set it)",
    )


def _check_revision() -> Iterator[Finding]:
    detector = pi.library("adafruit_platformdetect").Detector()
    revision = detector.get_cpuinfo_field("Revision")
    if revision in _UNKNOWN_REVISIONS and sys.maxsize > 2**32:
        problem = f"rpi_ws281x 5.0.0 does not know this board's revision, {revision}"
        yield Finding("fault", problem, strips.SPI_ADVICE)


def _check_pio() -> Finding:
    node = pi.ROOT / "dev/pio0"
    if not node.exists():
        return Finding("fault", "there is no /dev/pio0", strips.PIO_ADVICE)
    if not os.access(node, os.R_OK | os.W_OK):
        return Finding("fault", "this user may not use /dev/pio0", strips.PIO_ADVICE)
    return Finding("ok", "this user may use /dev/pio0")


def _check_spi(settings: GridSettings) -> Iterator[Finding]:
    yield check_bus("SPI")
    needed = strips.spi_bytes(settings, len(wiring_of(settings).sources))
    size = int(system_file("sys/module/spidev/parameters/bufsiz") or 4096)
    text = f"a frame takes {needed} bytes, and the SPI buffer holds {size}"
    yield (
        Finding("ok", text)
        if needed <= size
        else Finding("fault", text, strips.spi_buffer_advice(needed))
    )
    yield from _check_core_clock()


def _check_core_clock() -> Iterator[Finding]:
    name = pi.model().name
    clock = next((each for each in _STEADY_CLOCKS if re.search(each.models, name)), None)
    if clock is None:
        return
    lines = " and ".join(clock.lines)
    if set(clock.lines) <= _boot_settings(clock.filters):
        yield Finding("ok", f"the SPI clock is steady: {_CONFIG} has {lines}")
    else:
        yield Finding(
            "fault",
            "on this model the SPI clock changes with the load, which garbles the colours and "
            "can lock the LEDs at full white, past max_milliamps",
            f"Add {lines} to {_CONFIG}, each on its own line below [all], then reboot",
        )


def _check_dma(settings: GridSettings) -> Iterator[Finding]:
    if os.geteuid() == 0:
        yield Finding("ok", f"NeoPixels on {settings.pin} need root, and this is root")
        for node in ("dev/mem", "dev/vcio"):
            if not (pi.ROOT / node).exists():
                yield Finding("fault", f"there is no /{node}", strips.MEMORY_ADVICE)
    else:
        advice = f"{strips.ROOT_ADVICE}. The unit from 'glowboard service' has root already"
        yield Finding("warning", f"NeoPixels on {settings.pin} need root", advice)
    if settings.pin == strips.PCM_PIN:
        clashes, audio = _configured("dtparam=i2s=on"), "I2S audio"
        advice = f"Remove dtparam=i2s=on from {_CONFIG}, then reboot"
    else:
        clashes, audio = "snd_bcm2835" in system_file("proc/modules"), "on-board audio"
        advice = (
            f"Set dtparam=audio=off in {_CONFIG}, put 'blacklist snd_bcm2835' in "
            "/etc/modprobe.d/no-audio.conf, then reboot"
        )
    if clashes:
        yield Finding("fault", f"{audio} is on, and garbles NeoPixels on {settings.pin}", advice)
    else:
        yield Finding("ok", f"{audio} is off")


def _configured(line: str) -> bool:
    return line in _config_lines()


def _config_lines() -> list[str]:
    config = system_file(_CONFIG[1:], "boot/config.txt")
    return [each.partition("#")[0].strip() for each in config.splitlines()]


def _boot_settings(filters: tuple[str, ...]) -> set[str]:
    """The last line for each key, leaving out the sections that are for other models."""
    lines, applies = {}, True
    for line in _config_lines():
        if line.startswith("["):
            applies = line.strip("[]").lower() in ("all", *filters)
        elif applies:
            lines[line.partition("=")[0]] = line
    return set(lines.values())
