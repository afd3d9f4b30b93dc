"""The screens other than the board: the welcome, menus, text and warnings."""

from collections.abc import Sequence
from colorsys import hsv_to_rgb
from functools import lru_cache

from glowboard.devices.common import font
from glowboard.devices.common.pixels.canvas import Canvas, scale_in
from glowboard.devices.common.pixels.colors import (
    AMBER,
    FAINT,
    PLAYERS,
    RED,
    TEXT,
    VIOLET,
    Rgb,
    dim,
    wave,
)
from glowboard.devices.common.pixels.layout import Box, Panel
from glowboard.devices.common.pixels.playing import border_pulse
from glowboard.devices.common.words import TROUBLES, menu_detail, menu_lines
from glowboard.protocol.state import Menu

STEPS_A_SECOND = 5  # scrolling text can flash a pixel at half this rate
_PITCH = font.HEIGHT + 1
_PLAY = (
    ("#....", "##...", "###..", "####.", "####.", "###..", "##...", "#...."),
    ("#..", "##.", "###", "##.", "#.."),
    ("#.", "##", "#."),
)
_COLOR_ITEMS: dict[str, Rgb] = dict(PLAYERS.items())


def has_room_for_text(panel: Panel) -> bool:
    return panel.whole.width >= 3 and panel.whole.height >= font.HEIGHT


def marquee(panel: Panel) -> font.Marquee:
    width = panel.whole.width
    return font.Marquee(width, 1 if width < 7 else 2 if width < 24 else 4, STEPS_A_SECOND)


def reading_seconds(panel: Panel, lines: Sequence[str]) -> float:
    return max(map(marquee(panel).seconds, _arranged(panel, lines, 0)))


def _arranged(panel: Panel, lines: Sequence[str], spare_rows: int) -> Sequence[str]:
    """Lines one above the other where there is room, and otherwise one after the other."""
    fits = len(lines) * _PITCH - 1 <= panel.whole.height - spare_rows
    return lines if fits else [": ".join(lines)]


def draw_text(
    canvas: Canvas, lines: Sequence[str], color: Rgb, elapsed: float, spare_rows: int = 0
) -> None:
    if not has_room_for_text(canvas.panel):
        return
    room, lines = canvas.panel.whole, _arranged(canvas.panel, lines, spare_rows)
    top = room.top + max(0, room.height - spare_rows - (len(lines) * _PITCH - 1)) // 2
    for number, line in enumerate(lines):
        box = Box(room.left, top + number * _PITCH, room.width, font.HEIGHT)
        rows = marquee(canvas.panel).rows(line, elapsed)
        canvas.stamp(rows, box, _rainbow(0.55, 0.8) if number else color)


def draw_choice(
    canvas: Canvas, lines: Sequence[str], index: int, count: int, color: Rgb, elapsed: float
) -> None:
    """One item of a list, above a row of dots that shows its place. A tiny panel has only dots."""
    panel, room = canvas.panel, canvas.panel.whole
    if not has_room_for_text(panel):
        dots: Sequence[int] = panel.pixels(room)[:count]
        # A list with more items than pixels goes round again in another colour.
        lap, index = divmod(index, len(dots))
        color, count = _rainbow(0.3 + 0.27 * lap, 1) if lap else color, len(dots)
    elif room.height > font.HEIGHT:
        pitch = 2 if 2 * count - 1 <= room.width else 1
        span = min(room.width, pitch * (count - 1) + 1)
        row = Box(room.left + (room.width - span) // 2, room.top + room.height - 1, span, 1)
        dots = panel.pixels(row)[::pitch]
    else:
        dots = ()
    draw_text(canvas, lines, TEXT, elapsed, spare_rows=1)
    if dots:
        canvas.fill(dots, FAINT)
        canvas.frame[dots[index * len(dots) // count]] = color


def draw_menu(canvas: Canvas, menu: Menu, elapsed: float, now: float) -> None:
    color = _COLOR_ITEMS.get((menu.ids or menu.items)[menu.index])
    if menu.kind == "color" and color:
        _draw_color_choice(canvas, color, menu.seat or 1, now)
    elif menu.kind == "welcome" and menu.index == 0 and not menu_detail(menu):
        draw_welcome(canvas, now)
    else:
        draw_choice(canvas, menu_lines(menu), menu.index, len(menu.items), AMBER, elapsed)


def draw_welcome(canvas: Canvas, now: float) -> None:
    """A rainbow that drifts behind a play sign."""
    panel = canvas.panel
    drift = int(now * 10) / 10 / 12  # small steps: smooth to the eye, and few mirrors to send
    diagonals = _diagonals(panel)
    for place, pixels in enumerate(diagonals):
        canvas.fill(pixels, _rainbow(0.7 * place / len(diagonals) - drift, 0.42))
    for sign in _PLAY:
        if scale_in(sign, panel.inner.width, panel.inner.height):
            canvas.stamp(sign, middle(panel, len(sign)), TEXT)
            break


def draw_trouble(canvas: Canvas, trouble: str, elapsed: float) -> None:
    color = {"broker": RED, "engine": AMBER}.get(trouble, VIOLET)
    draw_text(canvas, TROUBLES[trouble].removeprefix("No ").split(), dim(color, 0.6), elapsed)
    draw_warning(canvas, color, elapsed)


def draw_warning(canvas: Canvas, color: Rgb, elapsed: float) -> None:
    panel = canvas.panel
    corners = panel.ring() if panel.border == "ring" else panel.corners
    canvas.fill(corners, dim(color, wave(elapsed, 2, 0.2, 0.9)))


def draw_too_big(canvas: Canvas, elapsed: float) -> None:
    """An amber cross from corner to corner, which alternates with the words."""
    panel, words = canvas.panel, "Too big"
    reading = elapsed % (2 + marquee(panel).seconds(words)) - 2
    if reading >= 0 and has_room_for_text(panel):
        draw_text(canvas, words.split(), AMBER, reading)
        return
    room = panel.whole
    steps = max(room.width, room.height)
    for step in range(steps):
        x, y = step * room.width // steps, room.top + step * room.height // steps
        row = y * panel.width + room.left
        canvas.fill((row + x, row + room.width - 1 - x), dim(AMBER, 0.7))


def _draw_color_choice(canvas: Canvas, color: Rgb, seat: int, now: float) -> None:
    """The border previews the colour, around the number of the player who is choosing."""
    panel, inner = canvas.panel, canvas.panel.inner
    canvas.fill(panel.ring(), border_pulse(color, now))
    for sign in (font.bitmap(f"P{seat}"), font.bitmap(str(seat)), (".".join("#" * seat),)):
        if scale_in(sign, inner.width, inner.height):
            canvas.stamp(sign, middle(panel, len(sign)), color)
            break


def middle(panel: Panel, rows: int) -> Box:
    """A band in which a sign of so many rows grows to no more than half the panel's height."""
    height = rows * max(1, panel.height // 2 // rows)
    return Box(1, (panel.height - height) // 2, panel.inner.width, height)


def _rainbow(hue: float, level: float) -> Rgb:
    return hsv_to_rgb(hue % 1, 0.9, level)


@lru_cache(maxsize=4)
def _diagonals(panel: Panel) -> list[list[int]]:
    diagonals: list[list[int]] = [[] for _ in range(panel.width + panel.height - 1)]
    for pixel in range(panel.width * panel.height):
        diagonals[sum(divmod(pixel, panel.width))].append(pixel)
    return diagonals
