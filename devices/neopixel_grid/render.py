"""`(scene, time) -> frame`: which picture the grid shows when."""

from glowboard.devices.common.scene import Scene
from glowboard.devices.common.timing import NOTICE_PAUSE_SECONDS, current_slide
from glowboard.devices.common.words import notice_label, word_in_focus
from glowboard.devices.neopixel_grid import screens
from glowboard.devices.neopixel_grid.board import BoardPainter
from glowboard.devices.neopixel_grid.canvas import Canvas
from glowboard.devices.neopixel_grid.colors import AMBER, Frame, seat_color
from glowboard.devices.neopixel_grid.endings import draw_ending
from glowboard.devices.neopixel_grid.layout import Panel, layout_of
from glowboard.devices.neopixel_grid.playing import draw_playing
from glowboard.protocol.state import State

WORD_SECONDS, BOARD_SECONDS = 4.0, 2.0


def render(panel: Panel, scene: Scene, now: float) -> Frame:
    canvas = Canvas(panel)
    state = scene.view.live
    if state is None:
        screens.draw_trouble(canvas, scene.view.trouble or "engine", now - scene.phase_at)
    elif not state.asleep:
        if not _draw_notice(canvas, state, now - max(scene.focus_at, scene.alert_at)):
            _draw_table(canvas, state, scene, now)
        if state.notice and (now - scene.alert_at) % 2 < 1:
            screens.draw_warning(canvas, AMBER, 0)
    return canvas.frame


def _draw_notice(canvas: Canvas, state: State, idle: float) -> bool:
    """Spell out a notice now and then, but only while nobody is pressing."""
    if state.notice is None or not screens.has_room_for_text(canvas.panel):
        return False
    if state.menu and state.menu.index:
        return False
    label = notice_label(state.notice)
    spans = NOTICE_PAUSE_SECONDS, screens.marquee(canvas.panel).seconds(label)
    is_due, reading = current_slide(spans, idle)
    if is_due:
        screens.draw_text(canvas, label.split(), AMBER, reading)
    return bool(is_due)


def _draw_table(canvas: Canvas, state: State, scene: Scene, now: float) -> None:
    since_focus = now - scene.focus_at
    layout = layout_of(canvas.panel, state.board)
    if state.menu:
        screens.draw_menu(canvas, state.menu, since_focus, now)
    elif state.phase in ("welcome", "setup"):
        screens.draw_welcome(canvas, now)
    elif layout is None:
        screens.draw_too_big(canvas, now - scene.phase_at)
    elif state.phase != "playing":
        draw_ending(BoardPainter(canvas, layout, state), now - scene.phase_at)
    elif not _draw_word(canvas, state, since_focus):
        draw_playing(BoardPainter(canvas, layout, state), scene, now)


def _draw_word(canvas: Canvas, state: State, since_focus: float) -> bool:
    """A pick that is a word alternates with the board."""
    word = word_in_focus(state)
    shows_board, reading = current_slide((WORD_SECONDS, BOARD_SECONDS), since_focus)
    if word is None or word not in state.choices or shows_board:
        return False
    place, color = state.choices.index(word), seat_color(state, state.to_move)
    screens.draw_choice(canvas, [word], place, len(state.choices), color, reading)
    return True
