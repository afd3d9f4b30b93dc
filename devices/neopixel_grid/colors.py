"""Colours as a person sees them: floats from 0 to 1, rounded only on their way out."""

from functools import lru_cache
from math import cos, tau

from glowboard.protocol.state import Color, Piece, SeatNumber, State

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
PLAYERS: dict[Color, Rgb] = {
    "red": RED,
    "green": GREEN,
    "blue": (0.0, 0.2, 1.0),
    "yellow": (1.0, 0.9, 0.0),
    "magenta": (1.0, 0.0, 1.0),
    "cyan": (0.0, 1.0, 1.0),
}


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


def seat_color(state: State, seat: SeatNumber | None) -> Rgb:
    return PLAYERS[state.player(seat).color] if seat else dim(WHITE, 0.45)


def piece_color(state: State, seat: SeatNumber | None, piece: Piece | None) -> Rgb:
    """An LED cannot show black, so a dark piece takes its player's colour."""
    own = from_hex(piece.rgb) if piece and piece.rgb else BLACK
    return own if max(own) > 0.3 else seat_color(state, seat)


def to_bytes(frame: Frame) -> bytes:
    spelt = {
        color: bytes((round(color[0] * 255), round(color[1] * 255), round(color[2] * 255)))
        for color in set(frame)
    }
    return b"".join(map(spelt.__getitem__, frame))
