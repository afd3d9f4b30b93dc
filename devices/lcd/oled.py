"""An OLED on I2C: an SSD1306 through Adafruit's driver, or an SH1106 through luma's."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

from glowboard.devices.common import pi
from glowboard.devices.common.text.letters import HEIGHT, WIDTH, letter
from glowboard.devices.common.text.render import Lines
from glowboard.devices.lcd.i2c import no_answer
from glowboard.devices.lcd.settings import OLED_LIBRARIES, OLED_WIDTH, LcdSettings

_PAGE = 8  # the chips keep eight rows of pixels in each byte


class Oled:
    def __init__(self, settings: LcdSettings) -> None:
        self._settings = settings
        with ExitStack() as closing:
            library, i2c = pi.library(OLED_LIBRARIES[settings.driver]), pi.open_bus("I2C", closing)
            chip = _Ssd1306 if settings.driver == "ssd1306" else _Sh1106
            try:
                self._chip = chip(library, i2c, settings)
            except ValueError:
                raise no_answer(settings.i2c_address, i2c.scan()) from None
            self._closing = closing.pop_all()
        self._shown: tuple[Lines, int] | None = None
        self._refreshed_at: float | None = None

    def show(self, frame: Lines, now: float, brightness: int = 100) -> None:
        settings = self._settings
        if self._refreshed_at is None or 0 < settings.refresh_seconds <= now - self._refreshed_at:
            self._chip.refresh()  # the driver's full set-up would make the screen blink
            self._refreshed_at, self._shown = now, None
        if (frame, brightness) != self._shown:
            self._chip.draw(columns_of(frame, settings.height), 255 * brightness // 100)
            self._shown = frame, brightness

    def close(self) -> None:
        self._closing.close()


class _Ssd1306:
    def __init__(self, library: Any, i2c: Any, settings: LcdSettings) -> None:
        self._settings = settings
        self._oled = library.SSD1306_I2C(
            OLED_WIDTH, settings.height, i2c, addr=settings.i2c_address
        )

    def refresh(self) -> None:
        for command in (0x8D, 0x14, 0x20, 0x00):  # charge pump on, and horizontal addressing
            self._oled.write_cmd(command)
        self._oled.rotate(not self._settings.upside_down)  # Adafruit's "rotated" is upright
        self._oled.poweron()

    def draw(self, columns: Sequence[int], contrast: int) -> None:
        self._oled.contrast(contrast)
        # Pixel by pixel, the driver would take a tenth of a second on a small Pi.
        tops = range(0, self._settings.height, _PAGE)
        self._oled.buf[:] = bytes(column >> top & 0xFF for top in tops for column in columns)
        self._oled.show()


class _Sh1106:
    def __init__(self, library: Any, i2c: Any, settings: LcdSettings) -> None:
        line = _LumaLine(i2c, settings.i2c_address)
        self._oled = library.sh1106(line, rotate=2 if settings.upside_down else 0)
        self._oled.persist = True  # or luma wipes the last frame as the process ends

    def refresh(self) -> None:
        self._oled.command(0xA1, 0xC8)  # both axes reversed, which is the usual way up
        self._oled.show()

    def draw(self, columns: Sequence[int], contrast: int) -> None:
        from PIL import Image  # Slow to import, and no other text display needs it.

        width, height = self._oled.size
        bits = b"".join(column.to_bytes(height // 8, "little") for column in columns)
        sideways = Image.frombytes("1", (height, width), bits, "raw", "1;R")
        self._oled.contrast(contrast)
        self._oled.display(sideways.transpose(Image.Transpose.TRANSPOSE))


class _LumaLine:
    """luma's serial interface over Blinka's bus, so that I2C errors match the other displays'."""

    def __init__(self, i2c: Any, address: int) -> None:
        self._device = pi.library("adafruit_bus_device.i2c_device").I2CDevice(i2c, address)

    def command(self, *command: int) -> None:
        self._write(0x00, command)

    def data(self, data: Sequence[int]) -> None:
        self._write(0x40, data)

    def cleanup(self) -> None:
        """Does nothing: `Oled` closes the bus."""

    def _write(self, kind: int, values: Sequence[int]) -> None:
        with self._device as device:
            device.write(bytes([kind, *values]))


def columns_of(lines: Lines, height: int) -> list[int]:
    """Each column of pixels as bits, the top one lowest. Letters are twice as tall if they fit."""
    pitch, row_height = OLED_WIDTH // len(lines[0]), height // len(lines)
    margin = (OLED_WIDTH - pitch * len(lines[0]) + pitch - WIDTH) // 2
    scale = min(2, row_height // HEIGHT)
    columns = [0] * OLED_WIDTH
    for row, line in enumerate(lines):
        top = row * row_height + (row_height - scale * HEIGHT) // 2
        for place, character in enumerate(line):
            for x, bits in enumerate(_letter_columns(character, scale), margin + place * pitch):
                columns[x] |= bits << top
    return columns


@lru_cache(maxsize=256)
def _letter_columns(character: str, scale: int) -> tuple[int, ...]:
    rows = [row for row in letter(character) for _ in range(scale)]
    return tuple(sum(1 << y for y, row in enumerate(rows) if row[x] == "#") for x in range(WIDTH))
