"""A buzzer on a pin.

The pin is switched in software. The Pi's PWM hardware also times the NeoPixels, and a second user
of it would scramble their colours.
"""

import time
from contextlib import ExitStack

from glowboard.devices.buzzer.settings import BuzzerSettings
from glowboard.devices.buzzer.sounds import Note
from glowboard.devices.common import pi


class BuzzerPin:
    def __init__(self, settings: BuzzerSettings, closing: ExitStack) -> None:
        self._is_passive = settings.driver == "passive"
        self._off = settings.active_low
        self._line = pi.open_pin(settings.pin, closing)
        self._line.switch_to_output(self._off)

    def play(self, note: Note) -> None:
        half_wave = 0.5 / note.hertz if self._is_passive else note.seconds
        began, edges = time.monotonic(), 0
        try:
            while (elapsed := time.monotonic() - began) < note.seconds:
                self._line.value = (edges % 2 == 0) != self._off
                edges += 1
                # Each edge is timed from the start, so that late wake-ups do not lower the pitch.
                time.sleep(half_wave - elapsed % half_wave)
        finally:
            self._line.value = self._off
