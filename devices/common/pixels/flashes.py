"""Never more than three flashes a second, however fast the table changes.

The animations keep below that by themselves, but a held button or two quick computers would not.
As in WCAG, a flash is a rise and a fall in relative luminance or in saturated red. It is limited
for each pixel and for the panel as a whole, with a margin on WCAG's thresholds.
"""

from math import inf

from glowboard.devices.common.pixels.colors import BLACK, Frame, Rgb, luminance

LIGHT_THRESHOLD, RED_THRESHOLD = 0.07, 0.05
GAP_SECONDS = 0.34


class _Transitions:
    """Tracks the rises and falls of luminance or of red. Each is timed from its end."""

    __slots__ = ("direction", "extreme", "moved_at", "previous_ended_at", "threshold")

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold
        self.direction, self.extreme = -1, 0.0
        self.moved_at = self.previous_ended_at = -inf

    def forbids(self, level: float, now: float) -> bool:
        reverses = (self.extreme - level) * self.direction >= self.threshold
        return reverses and now - self.previous_ended_at < GAP_SECONDS

    def record(self, level: float, now: float) -> None:
        onward = (level - self.extreme) * self.direction
        if onward <= -self.threshold:
            self.direction, self.previous_ended_at = -self.direction, self.moved_at
        elif onward <= 0:
            return
        self.extreme, self.moved_at = level, now


class FlashLimiter:
    """Holds a pixel, or the whole frame, while a change would repeat a rise or a fall too soon."""

    def __init__(self, pixels: int) -> None:
        self._shown = [BLACK] * pixels
        self._measures = [(0.0, 0.0)] * pixels
        transitions = [
            (_Transitions(LIGHT_THRESHOLD), _Transitions(RED_THRESHOLD)) for _ in range(pixels + 1)
        ]
        *self._pixels, self._panel = transitions

    def limit(self, frame: Frame, now: float) -> Frame:
        shown, measures = self._shown.copy(), self._measures.copy()
        measured = {color: (luminance(color), _redness(color)) for color in set(frame)}
        changes = []
        for pixel, color in enumerate(frame):
            if color != shown[pixel]:
                (lights, reds), (light, red) = self._pixels[pixel], measured[color]
                if not (lights.forbids(light, now) or reds.forbids(red, now)):
                    shown[pixel], measures[pixel] = color, (light, red)
                    changes.append((lights, light, reds, red))
        lights, reds = self._panel
        light, red = (sum(each) / len(frame) for each in zip(*measures, strict=True))
        if not (lights.forbids(light, now) or reds.forbids(red, now)):
            changes.append((lights, light, reds, red))
            for lights, light, reds, red in changes:
                lights.record(light, now)
                reds.record(red, now)
            self._shown, self._measures = shown, measures
        return self._shown


def _redness(color: Rgb) -> float:
    red, green, blue = color
    return float(max(0.0, red**2.2 - green**2.2 - blue**2.2))
