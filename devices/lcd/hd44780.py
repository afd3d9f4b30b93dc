"""The LCD itself, through Adafruit's driver."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from glowboard.devices.common import pi
from glowboard.devices.common.text.render import Lines
from glowboard.devices.lcd.i2c import no_answer
from glowboard.devices.lcd.settings import LcdSettings

_DRIVER = "adafruit_character_lcd.character_lcd"
# To a healthy LCD the first two only move the cursor, so it never blinks. One that is half a byte
# out reads 0x38 in their middle, which selects eight bits, and then 0x2, which selects four again.
# The rest: two lines; display on; left to right.
_RESYNC = (0x83, 0x82, 0x28, 0x0C, 0x06)
_UNKNOWN = "\0"


def changes(old: str, new: str) -> Iterator[tuple[int, str]]:
    """Each run of changed characters, with its column."""
    differing = "".join(" " if a == b else "x" for a, b in zip(old, new, strict=True))
    for run in re.finditer("x+", differing):
        yield run.start(), new[run.start() : run.end()]


class Hd44780:
    """An LCD cannot report that noise has garbled it, so it is set up and rewritten regularly."""

    def __init__(self, settings: LcdSettings) -> None:
        self._settings = settings
        with ExitStack() as closing:
            self._lcd = _open(settings, closing)
            self._closing = closing.pop_all()
        self._shown = [" " * settings.columns] * settings.rows
        self._lit: bool | None = None
        self._refreshed_at: float | None = None

    def show(self, frame: Lines, now: float, brightness: int = 100) -> None:
        lcd, settings = self._lcd, self._settings
        if self._refreshed_at is None:
            self._refreshed_at = now
        elif 0 < settings.refresh_seconds <= now - self._refreshed_at:
            self._refreshed_at = now
            self._resync()
        lit = any(line.strip() for line in frame)
        if lit != self._lit and lcd.backlight_pin is not None:
            lcd.backlight = self._lit = lit
        for row, line in enumerate(frame):
            for column, text in changes(self._shown[row], line):
                # In the chip, rows 3 and 4 carry on from rows 1 and 2, whatever the width.
                lcd.row, lcd.column = row % 2, column + row // 2 * settings.columns
                lcd.message = text
            self._shown[row] = line

    def close(self) -> None:
        self._closing.close()

    def _resync(self) -> None:
        for command in _RESYNC:
            self._lcd._write8(command)  # the driver's own set-up would blank the screen
        self._lcd.home()
        self._shown = [_UNKNOWN * self._settings.columns] * self._settings.rows
        self._lit = None


def _open(settings: LcdSettings, closing: ExitStack) -> Any:
    size = settings.columns * settings.rows // 2, 2
    inverted = settings.backlight_inverted
    if settings.driver == "parallel":
        names = settings.rs, settings.en, settings.d4, settings.d5, settings.d6, settings.d7
        lines = [pi.open_pin(name, closing) for name in names]
        backlight = settings.backlight and pi.open_pin(settings.backlight, closing)
        return pi.library(_DRIVER).Character_LCD_Mono(*lines, *size, backlight, inverted)
    i2c, address = pi.open_bus("I2C", closing), settings.i2c_address
    try:
        if settings.driver == "mcp23008":
            return pi.library(f"{_DRIVER}_i2c").Character_LCD_I2C(i2c, *size, address, inverted)
        expander = pi.library("adafruit_pcf8574").PCF8574(i2c, address)
    except ValueError:
        raise no_answer(address, i2c.scan()) from None
    rs, _read_write, enable, backlight, *data = map(expander.get_pin, range(8))
    expander.write_gpio(0)  # it starts with every line high, and R/W must stay low
    return pi.library(_DRIVER).Character_LCD_Mono(rs, enable, *data, *size, backlight, inverted)
