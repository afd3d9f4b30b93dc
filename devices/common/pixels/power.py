"""From a frame to each LED's levels: gamma, brightness and the current limit, rounded once."""

from collections import Counter
from math import log
from typing import NamedTuple

from glowboard.devices.common.pixels.colors import BLACK, Frame, Rgb
from glowboard.devices.common.pixels.playing import BORDER_TROUGH

# WLED's budget: 55 mA for three channels at full, and 1 mA for an LED that is dark.
CHANNEL_MILLIAMPS = 55 / 3
IDLE_MILLIAMPS = 1
_STEP_MILLIAMPS = CHANNEL_MILLIAMPS / 255
_VISIBLE = 0.05
# With few levels, neighbouring LEDs round at different points, so a fade moves in small steps.
_FEW_LEVELS = 56
_ROUNDINGS = (-0.375, 0.125, -0.125, 0.375)

Levels = tuple[int, ...]


class Light(NamedTuple):
    """`max_milliamps` is 0 for no limit. A strip that `has_white` has a fourth channel."""

    gamma: float
    brightness: float
    max_milliamps: int
    has_white: bool = False


def least_milliamps(leds: int) -> int:
    """What the dimmest picture may draw. No limit below this can be kept."""
    return round(leds * (IDLE_MILLIAMPS + 3 * _STEP_MILLIAMPS) + 0.5)


class Dimmer:
    """`sources` has each LED's pixel, or -1. Levels are red, green, blue and perhaps white."""

    def __init__(self, light: Light, sources: tuple[int, ...]) -> None:
        self._sources = sources
        self._settings = light
        self._full = 255 * light.brightness
        spare = light.max_milliamps - IDLE_MILLIAMPS * len(sources)
        self._budget = spare / _STEP_MILLIAMPS if light.max_milliamps else None

    def levels(self, frame: Frame, percent: int = 100) -> list[Levels]:
        padded = [*frame, BLACK]  # the last is for an LED with no pixel
        colors = [padded[source] for source in self._sources]
        counts = Counter(colors)
        gamma = self._gamma(self._full * percent / 100)
        light = {color: self._light(color, gamma) for color in counts}
        scale = self._full
        if self._budget is not None:
            wanted = sum(sum(light[color]) * count for color, count in counts.items())
            # Rounding adds at most one step to each lit channel.
            lit = sum(sum(map(bool, light[color])) * count for color, count in counts.items())
            if wanted:
                scale = min(scale, max(0, self._budget - lit) / wanted)
        scale *= percent / 100  # last, so that it also dims a picture that is at the limit
        if scale >= _FEW_LEVELS:
            rounded = {color: self._round(color, light[color], scale) for color in counts}
            return [rounded[color] for color in colors]
        spread = {color: self._spread(color, light[color], scale) for color in counts}
        return [spread[color][led % len(_ROUNDINGS)] for led, color in enumerate(colors)]

    def _gamma(self, full: float) -> float:
        """When dim, gamma is eased so that the bottom of the border's pulse keeps a level."""
        return max(1.0, min(self._settings.gamma, log(max(full, 1)) / -log(BORDER_TROUGH)))

    def _light(self, color: Rgb, gamma: float) -> tuple[float, ...]:
        red, green, blue = color[0] ** gamma, color[1] ** gamma, color[2] ** gamma
        if not self._settings.has_white:
            return red, green, blue
        white = min(red, green, blue)
        return red - white, green - white, blue - white, white

    def _spread(self, color: Rgb, light: tuple[float, ...], scale: float) -> list[Levels]:
        """Grey lines would look mottled, so they are rounded alike."""
        if color[0] == color[1] == color[2]:
            return [self._round(color, light, scale)] * len(_ROUNDINGS)
        return [self._round(color, light, scale, rounding) for rounding in _ROUNDINGS]

    def _round(
        self, color: Rgb, light: tuple[float, ...], scale: float, nudge: float = 0
    ) -> Levels:
        """A faint line or dot must not round to nothing, so its strongest channels stay lit."""
        levels = tuple([round(each * scale + nudge) for each in light])
        if any(levels) or max(color) < _VISIBLE or not self._full:
            return levels
        half = max(light) / 2
        return tuple([int(each > half) for each in light])
