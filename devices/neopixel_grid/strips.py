"""NeoPixels on the Pi's own pins, through Adafruit's drivers."""

import errno
import os
import re
import time
from collections.abc import Sequence
from contextlib import ExitStack
from math import ceil
from typing import Any

from glowboard.devices.common import pi
from glowboard.devices.common.pi_checks import system_file
from glowboard.devices.common.pins import Pin
from glowboard.devices.common.pixels.power import Levels
from glowboard.devices.neopixel_grid.core_clock import require_steady
from glowboard.devices.neopixel_grid.settings import SPI_PIN, GridSettings

PWM_PINS = tuple(map(Pin, (12, 13, 18, 19)))
PCM_PIN = Pin(21)
PIO_RULE = 'SUBSYSTEM=="*-pio", GROUP="gpio", MODE="0660"'
_USE_SPI = 'wire the LEDs to D10, set driver = "spi", and fix the core clock as the doctor says'
ROOT_ADVICE = f"Start it with sudo; or {_USE_SPI}"
SPI_ADVICE = f"Instead, {_USE_SPI}"
MEMORY_ADVICE = f"It needs /dev/mem and /dev/vcio, so a container must be privileged; or {_USE_SPI}"
PIO_ADVICE = (
    "Update the Pi ('sudo apt full-upgrade' and 'sudo rpi-eeprom-update -a'), put the line "
    f"'{PIO_RULE}' in /etc/udev/rules.d/99-pio.rules and reboot; "
    'or wire the LEDs to D10 and set driver = "spi"'
)
_SPI_LEAD_IN_BYTES = 64
_SPI_PAGE = 4096
_UNKNOWN_REVISION = "-3"  # rpi_ws281x's error code
# A Pi 5's write returns with up to 640 µs of data queued, and the LEDs then take 300 µs to latch.
_DRAIN_SECONDS = 0.002


def spi_bytes(settings: GridSettings, leds: int) -> int:
    """A frame's size. It must fit one SPI transfer, since the LEDs take a pause as its end."""
    bytes_a_level = 8 if settings.driver == "spi" else 3
    return bytes_a_level * len(settings.order) * leds + _SPI_LEAD_IN_BYTES


def spi_buffer_advice(needed: int) -> str:
    size = _in_pages(needed)
    return f"Add spidev.bufsiz={size} to the line in /boot/firmware/cmdline.txt, then reboot"


def load_gpio_back_end(pin: Pin) -> str:
    """Import what drives NeoPixels on this model, and return its name."""
    device_tree = system_file("proc/device-tree/model")
    if pi.model("pi5" if "Pi 5" in device_tree else "pi").is_pi5:
        pi.library("adafruit_raspberry_pi5_neopixel_write", "pi5")
        return "PIO"
    if pin not in (*PWM_PINS, PCM_PIN, SPI_PIN):
        raise pi.Unavailable(
            f"a {pi.model().name} cannot drive NeoPixels on {pin}",
            f"Use one of {', '.join((SPI_PIN, *PWM_PINS, PCM_PIN))}",
        )
    pi.library("_rpi_ws281x", "pi")
    return "rpi_ws281x"


class Strip:
    def __init__(self, settings: GridSettings, leds: int) -> None:
        if settings.uses_spi:
            require_steady(settings.steady_clock)
        with ExitStack() as closing:
            open_pixels = _open_spi if settings.driver == "spi" else _open_gpio
            self._pixels = open_pixels(settings, leds, closing)
            self._closing = closing.pop_all()
        self._shown: Sequence[Levels] = [()] * leds

    def send(self, levels: Sequence[Levels]) -> None:
        pixels = self._pixels
        for led, (new, old) in enumerate(zip(levels, self._shown, strict=True)):
            if new != old:
                pixels[led] = new
        self._shown = levels
        pixels.show()

    def close(self) -> None:
        time.sleep(_DRAIN_SECONDS)  # or the last LEDs stay lit
        self._closing.close()


def _in_pages(size: int) -> int:
    return ceil(size / _SPI_PAGE) * _SPI_PAGE


def _open_gpio(settings: GridSettings, leds: int, closing: ExitStack) -> Any:
    back_end = load_gpio_back_end(settings.pin)
    try:
        pixels = pi.library("neopixel").NeoPixel(
            pi.board_pin(settings.pin), leds, auto_write=False, pixel_order=settings.order
        )
    except (OSError, RuntimeError) as error:
        raise pi.pin_fault(settings.pin, error) from None
    closing.callback(pixels.pin.deinit)
    try:
        pixels.show()  # the back end is set up only now
    except (OSError, RuntimeError) as error:
        if back_end == "PIO":
            advice = PIO_ADVICE
        elif _UNKNOWN_REVISION in re.findall(r"code (-\d+)", str(error)):
            advice = SPI_ADVICE
        elif settings.uses_spi:
            advice = pi.enable("SPI")
        else:
            advice = MEMORY_ADVICE if os.geteuid() == 0 else ROOT_ADVICE
        # Blinka words any failure to map memory as a lack of sudo.
        cause = "cannot map the Pi's registers" if "sudo" in str(error) else error
        problem = f"cannot drive NeoPixels on {settings.pin} ({cause})"
        raise pi.Unavailable(problem, advice) from None
    return pixels


def _open_spi(settings: GridSettings, leds: int, closing: ExitStack) -> Any:
    needed = spi_bytes(settings, leds)
    os.environ["SPI_BUFSIZE"] = str(_in_pages(needed))  # or Blinka splits the frame
    pixels = pi.library("neopixel_spi").NeoPixel_SPI(
        pi.open_bus("SPI", closing), leds, auto_write=False, pixel_order=settings.order
    )
    try:
        pixels.show()
    except OSError as error:
        if error.errno != errno.EMSGSIZE:
            raise
        problem = f"the kernel's SPI buffer is too small for {leds} LEDs"
        raise pi.Unavailable(problem, spi_buffer_advice(needed)) from None
    return pixels
