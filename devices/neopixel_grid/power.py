"""From a frame to each LED's levels: gamma, brightness and the current limit, rounded once."""

from collections import Counter

from glowboard.devices.neopixel_grid.colors import BLACK, Frame, Rgb
from glowboard.devices.neopixel_grid.settings import GridSettings

# WLED's budget: 55 mA for three channels at full, and 1 mA for an LED that is dark.
CHANNEL_MILLIAMPS = 55 / 3
IDLE_MILLIAMPS = 1
_STEP_MILLIAMPS = CHANNEL_MILLIAMPS / 255
_VISIBLE = 0.05

Levels = tuple[int, ...]


def least_milliamps(leds: int) -> int:
    """What the dimmest picture may draw. No limit below this can be kept."""
    return round(leds * (IDLE_MILLIAMPS + 3 * _STEP_MILLIAMPS) + 0.5)


class Dimmer:
    """Levels are red, green, blue and, on a strip that has it, white."""

    def __init__(self, settings: GridSettings, sources: tuple[int, ...]) -> None:
        self._sources = sources
        self._gamma = settings.gamma
        self._full = 255 * settings.brightness
        self._has_white = "W" in settings.order and settings.driver != "wled"
        spare = settings.max_milliamps - IDLE_MILLIAMPS * len(sources)
        self._budget = spare / _STEP_MILLIAMPS if settings.max_milliamps else None

    def levels(self, frame: Frame) -> list[Levels]:
        padded = [*frame, BLACK]  # the last is for `NO_LED`
        colors = [padded[source] for source in self._sources]
        counts = Counter(colors)
        light = {color: self._light(color) for color in counts}
        scale = self._full
        if self._budget is not None:
            wanted = sum(sum(light[color]) * count for color, count in counts.items())
            # Rounding adds at most one step to each lit channel.
            lit = sum(sum(map(bool, light[color])) * count for color, count in counts.items())
            if wanted:
                scale = min(scale, max(0, self._budget - lit) / wanted)
        rounded = {color: self._round(color, light[color], scale) for color in counts}
        return [rounded[color] for color in colors]

    def _light(self, color: Rgb) -> tuple[float, ...]:
        red, green, blue = color[0] ** self._gamma, color[1] ** self._gamma, color[2] ** self._gamma
        if not self._has_white:
            return red, green, blue
        white = min(red, green, blue)
        return red - white, green - white, blue - white, white

    def _round(self, color: Rgb, light: tuple[float, ...], scale: float) -> Levels:
        """A faint line or dot must not round to nothing, so its strongest channels stay lit."""
        levels = tuple([round(each * scale) for each in light])
        if any(levels) or max(color) < _VISIBLE or not self._full:
            return levels
        half = max(light) / 2
        return tuple([int(each > half) for each in light])
