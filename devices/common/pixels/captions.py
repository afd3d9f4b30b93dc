"""What is drawn beside a game in progress, or over a part of it: dice, words and the countdown."""

from collections.abc import Sequence

from glowboard.devices.common import dice, font, marks, words
from glowboard.devices.common.pixels import screens
from glowboard.devices.common.pixels.board import BoardPainter
from glowboard.devices.common.pixels.canvas import Canvas, scale_in
from glowboard.devices.common.pixels.colors import AMBER, BLACK, TEAL, TEXT, WHITE, Rgb, dim
from glowboard.devices.common.pixels.layout import Box, Layout, Panel, layout_of
from glowboard.devices.common.scene import ROLL_SECONDS, Scene
from glowboard.devices.common.thinking import asked_words, is_thinking
from glowboard.protocol.state import State

_FACE_LEVEL = 0.35


def captioned_layout(panel: Panel, state: State, scene: Scene) -> Layout | None:
    return layout_of(panel, state.board, bool(scene.roll), bool(asked_words(state, scene)))


def draw_captions(canvas: Canvas, painter: BoardPainter, scene: Scene, now: float) -> None:
    state, band, roll = painter.state, painter.layout.band, scene.dice(now)
    if sign := font.waiting_sign(state):
        _draw_sign(canvas, sign)
        return
    if arrow := words.arrow_in_focus(state):
        (left, top, width, height), rows = canvas.panel.whole, band.height if band else 0
        edge = marks.edge_mark(arrow, left, top + rows, width, height - rows)
        canvas.fill([y * canvas.panel.width + x for x, y in edge], painter.palette.cursor)
    news = None if is_thinking(state) else words.table_news(state)
    text, since, color = news, scene.alert_at, AMBER
    if asked := asked_words(state, scene):
        text, since, color = asked.text, asked.since, TEAL if asked.is_hint else TEXT
    elapsed = now - (scene.roll_at + ROLL_SECONDS if scene.roll_at >= since else since)
    if text and elapsed >= 0:
        seconds = screens.marquee(canvas.panel).seconds(text)
        if asked and band:  # the text repeats, taking turns with any dice
            elapsed %= seconds + (ROLL_SECONDS if roll else 0)
        if elapsed < seconds:
            _draw_strip(canvas, painter, text, color, elapsed)
            return
    if roll and (band or now - scene.roll_at < ROLL_SECONDS):
        face = dim(painter.palette.side(state.to_move), _FACE_LEVEL)
        _draw_dice(canvas, roll, band or canvas.panel.whole, face)


def _draw_strip(
    canvas: Canvas, painter: BoardPainter, text: str, color: Rgb, elapsed: float
) -> None:
    """Draw a line of text in the band above the board, or else over the top of the panel."""
    panel, state, room = canvas.panel, painter.state, canvas.panel.whole
    if screens.has_room_for_text(panel):
        band = painter.layout.band or room._replace(height=min(room.height, font.HEIGHT + 1))
        canvas.fill(panel.pixels(band), BLACK)
        canvas.stamp(screens.marquee(panel).rows(text, elapsed), band, color)
    elif text in state.choices:  # no room for letters, so dots show the choice's place in the list
        canvas.fill(panel.pixels(room), BLACK)
        place, side = state.choices.index(text), painter.palette.side(state.to_move)
        screens.draw_choice(canvas, [text], place, len(state.choices), side, elapsed)


def _draw_dice(canvas: Canvas, roll: Sequence[int], room: Box, face: Rgb) -> None:
    """Draw the dice in a row, at 7, 5 or 3 pixels each. If not all fit, draw the last ones."""
    side = next((each for each in (7, 5, 3) if each <= min(room.width, room.height)), 0)
    if not side:
        return
    if side == 7 and 8 * len(roll) - 1 > room.width:
        side = 5
    roll = roll[-((room.width + 1) // (side + 1)) :]
    left = room.left + (room.width - (side + 1) * len(roll) + 2) // 2
    for place, number in enumerate(roll):
        box = Box(left + place * (side + 1), room.top + (room.height - side) // 2, side, side)
        canvas.fill(canvas.panel.pixels(box), face)
        canvas.stamp(dice.bitmap(number) if side > 3 else dice.pips(number), box, WHITE)


def _draw_sign(canvas: Canvas, sign: tuple[str, ...]) -> None:
    """Draw a sign over the middle of the board, which is dimmed so that both can be seen."""
    canvas.frame[:] = [dim(color, 0.6) for color in canvas.frame]
    box = screens.middle(canvas.panel, len(sign))
    if scale_in(sign, box.width, box.height):
        canvas.stamp(sign, box, WHITE)
