"""The MAX7219 itself, through Adafruit's driver."""

from contextlib import ExitStack
from math import inf

from glowboard.devices.common import pi
from glowboard.devices.common.rotation import rotate
from glowboard.devices.max7219.board import MATRIX_SIZE, Frame
from glowboard.devices.max7219.settings import MatrixSettings

DRIVER = "adafruit_max7219.matrices"
REFRESH_SECONDS = 2.0
# Test mode off, eight rows, no digit decoding, running. The driver's own set-up would blink.
_SET_UP = ((0x0F, 0), (0x0B, 7), (0x09, 0), (0x0C, 1))


class Max7219:
    """Noise can change any register, and none can be read: all are written now and then."""

    def __init__(self, settings: MatrixSettings) -> None:
        with ExitStack() as closing:
            spi, select = pi.open_bus("SPI", closing), pi.open_pin(settings.cs, closing)
            self._matrix = pi.library(DRIVER).Matrix8x8(spi, select)
            self._closing = closing.pop_all()
        columns = range(MATRIX_SIZE)[::-1] if settings.flip else range(MATRIX_SIZE)
        self._leds = rotate(
            [[(x, y) for x in columns] for y in range(MATRIX_SIZE)], settings.rotation
        )
        self._intensity = settings.intensity
        self._brightness = 100
        self._shown: Frame | None = None
        self._refreshed_at = -inf

    def show(self, frame: Frame, now: float, brightness: int = 100) -> None:
        matrix = self._matrix
        if now - self._refreshed_at >= REFRESH_SECONDS or brightness != self._brightness:
            for register, value in _SET_UP:
                matrix.write_cmd(register, value)
            # Intensity n lights the LEDs for 2n + 1 parts in 32.
            matrix.brightness((2 * self._intensity + 1) * brightness // 200)
            self._refreshed_at, self._shown, self._brightness = now, None, brightness
        if frame != self._shown:
            matrix.fill(0)
            for x, y in frame:
                matrix.pixel(*self._leds[y][x], 1)
            matrix.show()
            self._shown = frame

    def close(self) -> None:
        self._closing.close()
