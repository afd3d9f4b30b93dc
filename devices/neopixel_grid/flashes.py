"""Never more than three flashes a second, however fast the table changes.

The animations keep well below that by themselves, but a held button or two quick computers would
not. As in WCAG, a flash is a rise and a fall in relative luminance; the swing that counts here is
less than half of WCAG's.
"""

from math import inf

from glowboard.devices.neopixel_grid.colors import BLACK, Frame, Rgb

SWING = 0.04
GAP_SECONDS = 0.35


def luminance(color: Rgb) -> float:
    red, green, blue = color
    return float(0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2)


class FlashLimiter:
    """Holds a pixel at its colour while a change would repeat its last rise or fall too soon."""

    def __init__(self, pixels: int) -> None:
        self._shown = [BLACK] * pixels
        self._heading = [-1] * pixels
        self._extreme = [0.0] * pixels
        self._turned_at = {1: [-inf] * pixels, -1: [-inf] * pixels}

    def limit(self, frame: Frame, now: float) -> Frame:
        shown, headings, extremes = self._shown.copy(), self._heading, self._extreme
        levels: dict[Rgb, float] = {}
        for pixel, color in enumerate(frame):
            if color == shown[pixel]:
                continue
            level = levels.get(color)
            if level is None:
                level = levels[color] = luminance(color)
            onward = (level - extremes[pixel]) * headings[pixel]
            if onward >= 0:
                extremes[pixel] = level
            elif onward <= -SWING:
                turned_at = self._turned_at[-headings[pixel]]
                if now - turned_at[pixel] < GAP_SECONDS:
                    continue
                turned_at[pixel], headings[pixel], extremes[pixel] = now, -headings[pixel], level
            shown[pixel] = color
        self._shown = shown
        return shown
