"""Never more than three flashes a second, however fast the table changes.

The animations keep below that by themselves, but a held button or two quick computers would not.
As in WCAG, a flash is a rise and a fall in relative luminance or in saturated red. The swing that
counts here is smaller than WCAG's for either.
"""

from math import inf

from glowboard.devices.neopixel_grid.colors import BLACK, Frame, Rgb, luminance

SWING = 0.04
GAP_SECONDS = 0.35


class _Swings:
    """One measure of one pixel, as it rises and falls."""

    __slots__ = ("extreme", "heading", "turned_at", "turned_before")

    def __init__(self) -> None:
        self.heading, self.extreme = -1, 0.0
        self.turned_at = self.turned_before = -inf

    def forbids(self, level: float, now: float) -> bool:
        turns = (level - self.extreme) * self.heading <= -SWING
        return turns and now - self.turned_before < GAP_SECONDS

    def note(self, level: float, now: float) -> None:
        onward = (level - self.extreme) * self.heading
        if onward >= 0:
            self.extreme = level
        elif onward <= -SWING:
            self.heading, self.extreme = -self.heading, level
            self.turned_at, self.turned_before = now, self.turned_at


class FlashLimiter:
    """Holds a pixel at its colour while a change would repeat its last rise or fall too soon."""

    def __init__(self, pixels: int) -> None:
        self._shown = [BLACK] * pixels
        self._swings = [(_Swings(), _Swings()) for _ in range(pixels)]

    def limit(self, frame: Frame, now: float) -> Frame:
        shown = self._shown = self._shown.copy()
        measures = {color: (luminance(color), _redness(color)) for color in set(frame)}
        for pixel, color in enumerate(frame):
            if color == shown[pixel]:
                continue
            (lights, reds), (light, red) = self._swings[pixel], measures[color]
            if not (lights.forbids(light, now) or reds.forbids(red, now)):
                lights.note(light, now)
                reds.note(red, now)
                shown[pixel] = color
        return shown


def _redness(color: Rgb) -> float:
    red, green, blue = color
    return float(max(0.0, red**2.2 - green**2.2 - blue**2.2))
