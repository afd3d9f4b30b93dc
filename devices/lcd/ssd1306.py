"""An SSD1306 OLED on I2C, through Adafruit's driver."""

from contextlib import ExitStack
from functools import lru_cache

from glowboard.devices.common import pi
from glowboard.devices.common.text.letters import HEIGHT, WIDTH, letter
from glowboard.devices.common.text.render import Lines
from glowboard.devices.lcd.i2c import no_answer
from glowboard.devices.lcd.settings import OLED_WIDTH, LcdSettings

_PAGE = 8  # the chip keeps eight rows of pixels in each byte
# Charge pump on, and horizontal addressing. The driver's own set-up would blink.
_SET_UP = (0x8D, 0x14, 0x20, 0x00)


class Ssd1306:
    def __init__(self, settings: LcdSettings) -> None:
        self._settings = settings
        with ExitStack() as closing:
            driver, i2c = pi.library("adafruit_ssd1306"), pi.open_bus("I2C", closing)
            address = settings.i2c_address
            try:
                self._oled = driver.SSD1306_I2C(OLED_WIDTH, settings.height, i2c, addr=address)
            except ValueError:
                raise no_answer(address, i2c.scan()) from None
            self._closing = closing.pop_all()
        self._shown: tuple[Lines, int] | None = None
        self._refreshed_at: float | None = None

    def show(self, frame: Lines, now: float, brightness: int = 100) -> None:
        oled, settings = self._oled, self._settings
        if self._refreshed_at is None or 0 < settings.refresh_seconds <= now - self._refreshed_at:
            for command in _SET_UP:
                oled.write_cmd(command)
            oled.rotate(not settings.upside_down)  # the driver's "rotated" is its usual way up
            oled.poweron()
            self._refreshed_at, self._shown = now, None
        if (frame, brightness) != self._shown:
            oled.contrast(255 * brightness // 100)
            # Pixel by pixel, the driver would take a tenth of a second on a small Pi.
            oled.buf[:] = pages_of(frame, settings.height)
            oled.show()
            self._shown = frame, brightness

    def close(self) -> None:
        self._closing.close()


def pages_of(lines: Lines, height: int) -> bytes:
    """The chip's memory for these lines. Letters are twice as tall where there is room."""
    pitch, row_height = OLED_WIDTH // len(lines[0]), height // len(lines)
    margin = (OLED_WIDTH - pitch * len(lines[0]) + pitch - WIDTH) // 2
    scale = min(2, row_height // HEIGHT)
    columns = [0] * OLED_WIDTH
    for row, line in enumerate(lines):
        top = row * row_height + (row_height - scale * HEIGHT) // 2
        for place, character in enumerate(line):
            for x, bits in enumerate(_columns(character, scale), margin + place * pitch):
                columns[x] |= bits << top
    return bytes(column >> top & 0xFF for top in range(0, height, _PAGE) for column in columns)


@lru_cache(maxsize=256)
def _columns(character: str, scale: int) -> tuple[int, ...]:
    """Each column of a letter as bits, the top one lowest."""
    rows = [row for row in letter(character) for _ in range(scale)]
    return tuple(sum(1 << y for y, row in enumerate(rows) if row[x] == "#") for x in range(WIDTH))
