"""A picture of a game in mid-play, as the real engine and renderers would show it."""

import random
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace
from PIL import Image, ImageDraw

from glowboard.devices.common.pixels.colors import to_bytes
from glowboard.devices.common.pixels.display import pixel_display
from glowboard.devices.common.pixels.layout import Panel
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.text import letters
from glowboard.devices.common.text.display import text_display
from glowboard.devices.common.tracker import View
from glowboard.engine.table import play, ticking
from glowboard.engine.table.context import Context
from glowboard.engine.table.reducer import apply
from glowboard.engine.table.restore import open_table
from glowboard.engine.table.settings import TableSettings, resolve_table
from glowboard.engine.table.view import state_of
from glowboard.host.library import Library
from glowboard.protocol.errors import UserError
from glowboard.protocol.inputs import Move, NewMatch
from glowboard.protocol.roster import Roster
from glowboard.protocol.state import Options, State

SIZES = (8, 8), (16, 16), (32, 32)
MOST_MOVES = 30
_MOMENT = 0.4  # the cursor is lit, and the border is part of the way through its pulse
_SENDER = "preview"
_PANEL, _MARGIN, _DOT = 320, 20, 3
_CASE, _UNLIT = (10, 11, 15), (21, 22, 28)
_BACKLIGHT, _SEGMENT, _INK = (24, 66, 214), (32, 78, 228), (232, 242, 255)


def save_preview(state: State, path: Path, sizes: Sequence[tuple[int, int]] = SIZES) -> None:
    try:
        picture_of(state, sizes).save(path, "PNG", optimize=True)
    except OSError as error:
        raise UserError(f"cannot save {path}: {error.strerror or error}") from None


def mid_play(library: Library, game_id: str, options: Options) -> State:
    """The state two thirds of the way through a random game, which is the same every time."""
    config = resolve_table(_SENDER, TableSettings(game=game_id, options=options), library)
    context, chance = Context(config, library, Roster(0), 0, False), random.Random(1)
    table = apply(open_table(None, context), NewMatch(), _SENDER, context).table
    states = [state_of(table, context, _SENDER, seq=0)]
    while states[-1].legal and len(states) <= MOST_MOVES * 3 // 2:
        move = chance.choice(sorted(states[-1].legal))
        if table.ticking:  # In real time, skip the countdown and the wait for the tick.
            table = replace(table, ticking=replace(table.ticking, tick_at=0, starts_at=0))
            table = play.tick(ticking.queued(table, table.position.to_move, move), context).table
        else:
            table = apply(table, Move(move), _SENDER, context).table
        states.append(state_of(table, context, _SENDER, seq=0))
    return states[(len(states) - 1) * 2 // 3]


def picture_of(state: State, sizes: Sequence[tuple[int, int]] = SIZES) -> Image.Image:
    """Up to three panels side by side, above the LCD's pages."""
    scene = Scene().following(View(state, None), 0)
    pages = _lcd_pages(scene)
    lcds = [lcd_picture(lines) for lines in pages]
    pitch = _PANEL + _MARGIN
    picture = Image.new("RGB", (3 * pitch + _MARGIN, pitch + lcds[0].height + 2 * _MARGIN), _CASE)
    for place, size in enumerate(sizes):
        rgb = to_bytes(pixel_display(Panel(*size)).draw(scene, _MOMENT))
        left = _MARGIN + (2 * place + 3 - len(sizes)) * pitch // 2
        picture.paste(panel_picture(rgb, *size), (left, _MARGIN))
    left = (picture.width - len(lcds) * pitch + _MARGIN + _PANEL - lcds[0].width) // 2
    for place, lcd in enumerate(lcds):
        picture.paste(lcd, (left + place * pitch, pitch + _MARGIN))
    return picture


def _lcd_pages(scene: Scene) -> list[tuple[str, ...]]:
    """Up to three of the pages that the LCD shows in turn."""
    draw = text_display(16, 2).draw
    return list(dict.fromkeys(draw(scene, seconds) for seconds in (0, 2.5, 4.5)))


def panel_picture(rgb: bytes, width: int, height: int) -> Image.Image:
    picture, pitch = Image.new("RGB", (_PANEL, _PANEL), _CASE), _PANEL // max(width, height)
    pen, gap = ImageDraw.Draw(picture), max(1, pitch // 10) * (pitch > 3)
    for pixel in range(width * height):
        top, left = (pitch * each for each in divmod(pixel, width))
        color = tuple(map(max, rgb[3 * pixel : 3 * pixel + 3], _UNLIT))
        box = left + gap, top + gap, left + pitch - gap - 1, top + pitch - gap - 1
        pen.rounded_rectangle(box, pitch // 5, color)
    return picture


def lcd_picture(lines: tuple[str, ...]) -> Image.Image:
    across, down = letters.WIDTH + 1, letters.HEIGHT + 1
    dots = Image.new("RGB", (across * len(lines[0]) + 5, down * len(lines) + 5), _BACKLIGHT)
    for row, line in enumerate(lines):
        for column, character in enumerate(line):
            for y, marks in enumerate(letters.letter(character), 3 + row * down):
                for x, mark in enumerate(marks, 3 + column * across):
                    dots.putpixel((x, y), _INK if mark == "#" else _SEGMENT)
    return dots.resize((dots.width * _DOT, dots.height * _DOT), Image.Resampling.NEAREST)
