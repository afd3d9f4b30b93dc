"""What `glowboard doctor` finds out about a grid."""

import os
import sys
from collections.abc import Iterator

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
from glowboard.devices.neopixel_grid import sense_hat, strips, wled
from glowboard.devices.neopixel_grid.core_clock import CONFIG, require_steady
from glowboard.devices.neopixel_grid.settings import GridSettings
from glowboard.devices.neopixel_grid.wiring import wiring_of

# rpi_ws281x 5.0.0 knows a 64-bit system's board by its exact revision, and lacks these.
_UNKNOWN_REVISIONS = ("9020e1", "a52082")


@until_unavailable
def checks(settings: GridSettings) -> Iterator[Finding]:
    yield from _check_map(settings)
    if settings.driver == "virtual":
        return
    if settings.driver == "sense_hat":
        yield Finding("ok", f"the Sense HAT's panel is /dev/{sense_hat.find().name}")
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
    """Faults that do not stop the device, which logs them as it starts."""
    findings = list(_check_map(settings))
    if settings.driver not in ("virtual", "sense_hat"):
        findings.append(check_power(settings))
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
    yield from _check_clock(settings)  # first, so one reboot can fix the clock and the bus
    yield check_bus("SPI")
    needed = strips.spi_bytes(settings, len(wiring_of(settings).sources))
    size = int(system_file("sys/module/spidev/parameters/bufsiz") or 4096)
    text = f"a frame takes {needed} bytes, and the SPI buffer holds {size}"
    yield (
        Finding("ok", text)
        if needed <= size
        else Finding("fault", text, strips.spi_buffer_advice(needed))
    )


@until_unavailable
def _check_clock(settings: GridSettings) -> Iterator[Finding]:
    yield Finding("ok", f"the SPI clock is steady: {require_steady(settings.steady_clock)}")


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
        advice = f"Remove dtparam=i2s=on from {CONFIG}, then reboot"
    else:
        clashes, audio = "snd_bcm2835" in system_file("proc/modules"), "on-board audio"
        advice = (
            f"Set dtparam=audio=off in {CONFIG}, put 'blacklist snd_bcm2835' in "
            "/etc/modprobe.d/no-audio.conf, then reboot"
        )
    if clashes:
        yield Finding("fault", f"{audio} is on, and garbles NeoPixels on {settings.pin}", advice)
    else:
        yield Finding("ok", f"{audio} is off")


def _configured(line: str) -> bool:
    config = system_file(CONFIG[1:], "boot/config.txt")
    return line in (each.partition("#")[0].strip() for each in config.splitlines())
