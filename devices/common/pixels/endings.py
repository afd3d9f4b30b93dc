"""The ends of games and matches: four animations, told apart by their motion as well as colour."""

from functools import lru_cache
from math import hypot

from glowboard.devices.common import font, marks
from glowboard.devices.common.pixels.board import BoardPainter
from glowboard.devices.common.pixels.canvas import Canvas, scale_in
from glowboard.devices.common.pixels.colors import (
    BLACK,
    GOLD,
    WHITE,
    Rgb,
    dim,
    mix,
    wave,
)
from glowboard.devices.common.pixels.layout import Box, Panel, Pixels
from glowboard.devices.common.pixels.playing import BORDER_PEAK, draw_highlights
from glowboard.devices.common.words import places, score
from glowboard.protocol.state import Cell, SeatNumber

BOARD_SECONDS = 4.0
FINALE_SECONDS = 6.0
_WAVE_SECONDS, _WAVE_STEPS = 1.2, 20
TROPHY = (
    "##########",
    "#.######.#",
    "#.######.#",
    ".########.",
    "...####...",
    "....##....",
    "....##....",
    "..######..",
)


def draw_ending(canvas: Canvas, painter: BoardPainter, elapsed: float) -> None:
    """The final board, which at the end of a match alternates with a finale."""
    state, border, side = painter.state, painter.border, painter.palette.side
    winner = state.result.winner if state.result else None
    finale = elapsed % (BOARD_SECONDS + FINALE_SECONDS) - BOARD_SECONDS
    if places(state) and finale >= 0 and canvas.panel.whole.width >= len(state.players):
        _draw_podium(canvas, painter)
        return
    if state.phase == "match_over" and finale >= 0 and len(state.players) == 2:
        _draw_finale(canvas, painter, finale)
        return
    painter.background(canvas)
    if winner:
        _draw_win(canvas, painter, winner, elapsed)
    else:
        seats = len(state.players)
        levels = {each + 1: wave(elapsed + 3 * each / seats, 3, 0.3, 0.8) for each in range(seats)}
        painter.pieces(canvas, lambda _, cell, color: dim(color, levels.get(cell.seat or 0, 0.5)))
    champion = state.match.winner if len(state.players) > 1 else winner
    if state.phase == "match_over" and (champion or len(state.players) == 2):
        _chase(canvas, border, side(champion or 1), GOLD if champion else side(2), elapsed)
    elif winner:
        color = side(winner)
        _chase(canvas, border, color, dim(color, 0.2), elapsed)
    else:
        canvas.fill(border, dim(WHITE, wave(elapsed, 3, 0.12, 0.3)))


def _draw_win(canvas: Canvas, painter: BoardPainter, winner: SeatNumber, elapsed: float) -> None:
    result = painter.state.result
    line = set(marks.cells_of(painter.state, result.line if result else ()))
    shine = 0.7 * (1 - wave(elapsed, 1.0))

    def shade(index: int, cell: Cell, color: Rgb) -> Rgb:
        if index in line:
            return mix(color, WHITE, shine)
        if line:
            return dim(color, 0.35)
        return dim(color, 1 - shine / 2 if cell.seat == winner else 0.5)

    painter.pieces(canvas, shade)
    draw_highlights(canvas, painter, elapsed)


def _chase(canvas: Canvas, border: Pixels, crest: Rgb, trough: Rgb, elapsed: float) -> None:
    """Two waves that run round the border."""
    shades = _wave_shades(dim(trough, BORDER_PEAK + 0.1), dim(crest, BORDER_PEAK + 0.1))
    for place, pixel in enumerate(border):
        canvas.frame[pixel] = shades[_wave_step(2 * place / len(border), elapsed)]


@lru_cache(maxsize=8)
def _wave_shades(trough: Rgb, crest: Rgb) -> list[Rgb]:
    """One wavelength's shades. They are few, since each distinct colour in a frame costs time."""
    steps = (min(step, _WAVE_STEPS - step) for step in range(_WAVE_STEPS))
    return [mix(trough, crest, wave(step, _WAVE_STEPS)) for step in steps]


def _wave_step(wavelengths: float, elapsed: float) -> int:
    return round((wavelengths - elapsed / _WAVE_SECONDS) * _WAVE_STEPS) % _WAVE_STEPS


def _draw_podium(canvas: Canvas, painter: BoardPainter) -> None:
    """A bar for each player, best first, under their seat's number if there is room."""
    room, ranked = canvas.panel.whole, places(painter.state)
    pitch = (room.width + 1) // len(ranked)
    width = max(1, pitch - 1)
    has_numbers = width >= 3 and room.height >= font.HEIGHT + 1 + len(ranked)
    tallest = room.height - (font.HEIGHT + 1) * has_numbers
    start = room.left + (room.width - pitch * (len(ranked) - 1) - width) // 2
    for index, (place, player) in enumerate(ranked):
        height = max(1, tallest * (len(ranked) + 1 - place) // len(ranked))
        bar = Box(start + index * pitch, room.top + room.height - height, width, height)
        color = painter.palette.side(player.seat)
        canvas.fill(canvas.panel.pixels(bar), dim(color, 0.7))
        if has_numbers:
            above = bar._replace(top=bar.top - font.HEIGHT - 1, height=font.HEIGHT)
            canvas.stamp(font.bitmap(str(player.seat)), above, color)


def _draw_finale(canvas: Canvas, painter: BoardPainter, elapsed: float) -> None:
    """Ripples from a trophy for a won match; for a tie, two colours with a moving boundary."""
    state, side = painter.state, painter.palette.side
    panel, champion = canvas.panel, state.match.winner
    if champion:
        shades = _wave_shades(dim(side(champion), 0.08), dim(side(champion), 0.55))
        for distance, pixels in _circles(panel):
            canvas.fill(pixels, shades[_wave_step(distance, elapsed)])
    else:
        first, second = dim(side(1), 0.45), dim(side(2), 0.45)
        front = wave(elapsed, 3, 0.2, 0.8) * (panel.width - 1)
        for x in range(panel.width):
            color = mix(BLACK, first if x < front else second, min(1, abs(x - front) / 2))
            canvas.fill(range(x, len(canvas.frame), panel.width), color)
    shows_trophy = champion and elapsed < FINALE_SECONDS / 2
    emblem = TROPHY if shows_trophy else font.bitmap(score(state))
    if scale_in(emblem, panel.inner.width, panel.inner.height):
        canvas.stamp(emblem, panel.inner, GOLD if shows_trophy else WHITE)


@lru_cache(maxsize=4)
def _circles(panel: Panel) -> list[tuple[float, list[int]]]:
    """Pixels by their distance from the middle, in wavelengths."""
    circles: dict[float, list[int]] = {}
    wavelength = max(panel.width, panel.height, 6) / 2
    for pixel in range(panel.width * panel.height):
        y, x = divmod(pixel, panel.width)
        distance = hypot(x - (panel.width - 1) / 2, y - (panel.height - 1) / 2)
        circles.setdefault(distance / wavelength, []).append(pixel)
    return list(circles.items())
