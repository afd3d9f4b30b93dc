"""Colours as perceived, before gamma correction: floats from 0 to 1, rounded only for output."""

from functools import lru_cache
from math import cos, dist, tau
from typing import NamedTuple

from glowboard.devices.common.marks import side_rgb
from glowboard.protocol.state import Color, SeatNumber, State

Rgb = tuple[float, float, float]
Frame = list[Rgb]

BLACK: Rgb = (0.0, 0.0, 0.0)
WHITE: Rgb = (1.0, 1.0, 1.0)
FAINT: Rgb = (0.2, 0.2, 0.2)
TEXT: Rgb = (0.75, 0.75, 0.75)
TEAL: Rgb = (0.0, 0.7, 0.62)
AMBER: Rgb = (1.0, 0.55, 0.0)
GOLD: Rgb = (1.0, 0.8, 0.25)
RED: Rgb = (1.0, 0.0, 0.0)
GREEN: Rgb = (0.0, 1.0, 0.0)
BLUE: Rgb = (0.0, 0.0, 1.0)
VIOLET: Rgb = (0.75, 0.2, 1.0)
AZURE: Rgb = (0.1, 0.5, 1.0)
PLAYERS: dict[Color, Rgb] = {
    "red": RED,
    "green": GREEN,
    "blue": (0.0, 0.2, 1.0),
    "yellow": (1.0, 0.9, 0.0),
    "magenta": (1.0, 0.0, 1.0),
    "cyan": (0.0, 1.0, 1.0),
}
# To a colour-blind player, a darker shade of one colour can look like another in its group.
_CONFUSED = ({"red", "green", "yellow"}, {"blue", "magenta"}, {"green", "cyan"})


class Palette(NamedTuple):
    """The seats' colours, and others that cannot be taken for a piece."""

    sides: tuple[Rgb, ...]
    empty: Rgb
    legal: Rgb
    cursor: Rgb
    may_shade: bool

    def side(self, seat: SeatNumber | None) -> Rgb:
        return self.sides[seat - 1] if seat else dim(WHITE, 0.45)


def palette_of(state: State) -> Palette:
    seats = tuple([side_rgb(state, player.seat) or player.color for player in state.players])
    return _palette(seats, frozenset(piece.rgb for piece in state.pieces.values() if piece.rgb))


@lru_cache(maxsize=16)
def _palette(seats: tuple[str, ...], piece_colors: frozenset[str]) -> Palette:
    named: dict[str, Rgb] = dict(PLAYERS.items())
    sides = tuple([named.get(each) or from_hex(each) for each in seats])
    taken = [*sides, *map(from_hex, piece_colors)]

    def first_free(*choices: Rgb) -> Rgb:
        color = max(choices, key=lambda each: min(0.75, *(dist(each, other) for other in taken)))
        taken.append(color)
        return color

    has_white = any(min(color) > 0.7 for color in taken)
    # Grey squares would look like white pieces.
    empty = dim(first_free(BLUE, GREEN, RED), 0.28) if max(map(min, sides)) > 0.7 else FAINT
    legal = first_free(AZURE, GREEN, GOLD, *([VIOLET] if len(sides) > 2 and not has_white else []))
    may_shade = all(len(group.intersection(seats)) < 2 for group in _CONFUSED)
    return Palette(sides, empty, legal, VIOLET if has_white else WHITE, may_shade)


def dim(color: Rgb, level: float) -> Rgb:
    return color[0] * level, color[1] * level, color[2] * level


def mix(start: Rgb, end: Rgb, share: float) -> Rgb:
    return (
        start[0] + (end[0] - start[0]) * share,
        start[1] + (end[1] - start[1]) * share,
        start[2] + (end[2] - start[2]) * share,
    )


def luminance(color: Rgb) -> float:
    red, green, blue = color
    return float(0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2)


def wave(elapsed: float, period: float, low: float = 0.0, high: float = 1.0) -> float:
    """Falls smoothly from `high` to `low` and rises again, once a period."""
    return low + (high - low) * (1 + cos(tau * elapsed / period)) / 2


@lru_cache(maxsize=64)
def from_hex(text: str) -> Rgb:
    red, green, blue = bytes.fromhex(text[1:])
    return red / 255, green / 255, blue / 255


def to_bytes(frame: Frame, full: float = 255) -> bytes:
    spelt = {
        color: bytes((round(color[0] * full), round(color[1] * full), round(color[2] * full)))
        for color in set(frame)
    }
    return b"".join(map(spelt.__getitem__, frame))
