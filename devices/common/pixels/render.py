"""`(scene, time) -> frame`: which picture the grid shows when."""

import logging
from typing import NamedTuple

from glowboard.devices.common import marks, words
from glowboard.devices.common.pixels import screens
from glowboard.devices.common.pixels.board import BoardPainter
from glowboard.devices.common.pixels.canvas import Canvas
from glowboard.devices.common.pixels.captions import captioned_layout, draw_captions
from glowboard.devices.common.pixels.colors import AMBER, GOLD, TEXT, Frame, Rgb
from glowboard.devices.common.pixels.endings import draw_ending
from glowboard.devices.common.pixels.layout import Panel
from glowboard.devices.common.pixels.playing import draw_playing
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.thinking import is_thinking
from glowboard.devices.common.timing import NOTICE_PAUSE_SECONDS, current_slide
from glowboard.protocol.state import State

log = logging.getLogger(__name__)

SCORE_PAUSE_SECONDS = 2.5


class Renderer:
    """Reuses one painter for a state's frames, and warns once of a board that does not fit."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._state: State | None = None
        self._painter: BoardPainter | None = None

    def draw(self, scene: Scene, now: float) -> Frame:
        canvas, state = Canvas(self._panel), scene.view.live
        if scene.shutting_down:
            screens.draw_text(canvas, words.SHUTTING_DOWN.split(), AMBER, now - scene.alert_at)
            screens.draw_warning(canvas, AMBER, 0)
        elif state is None:
            screens.draw_trouble(canvas, scene.view.trouble or "engine", now - scene.phase_at)
        elif not state.asleep:
            if not _draw_news(canvas, state, scene, now):
                _draw_table(canvas, state, self._painter_of(state, scene), scene, now)
            if words.has_fault(state) and (now - scene.alert_at) % 2 < 1:
                screens.draw_warning(canvas, AMBER, 0)
        return canvas.frame

    def _painter_of(self, state: State, scene: Scene) -> BoardPainter | None:
        if state is not self._state:
            layout, size = captioned_layout(self._panel, state, scene), _size(state)
            if layout is None and not (self._state and _size(self._state) == size):
                room = self._panel.whole[2:]
                log.warning("a %dx%d board does not fit this %dx%d grid", *size, *room)
            self._state = state
            self._painter = layout and BoardPainter(self._panel, layout, state)
        return self._painter


def _size(state: State) -> tuple[int, int]:
    return state.board.width, state.board.height


class _News(NamedTuple):
    """Words that take the whole panel, once the table has been still for `pause` seconds."""

    lines: tuple[str, ...] = ()
    color: Rgb = TEXT
    repeats: bool = False
    pause: float = NOTICE_PAUSE_SECONDS


def _draw_news(canvas: Canvas, state: State, scene: Scene, now: float) -> bool:
    """Spell out what the board cannot show, but only while nobody is pressing."""
    idle = now - max(scene.focus_at, scene.alert_at)
    lines, color, repeats, pause = _news(state)
    if not lines or idle < pause or not screens.has_room_for_text(canvas.panel):
        return False
    spans = pause, screens.reading_seconds(canvas.panel, lines)
    is_due, reading = current_slide(spans, idle)
    if not is_due or not (repeats or idle < sum(spans)):
        return False
    screens.draw_text(canvas, lines, color, reading)
    return True


def _news(state: State) -> _News:
    """The most urgent text to show over the whole panel, if any."""
    notice, menu = state.notice, state.menu
    if is_thinking(state):
        return _News()
    if notice and notice.kind == "called_off":
        return _News(words.notice_lines(notice), AMBER, pause=0)
    if notice and words.has_fault(state) and (notice.kind == "game" or not (menu and menu.index)):
        return _News(words.notice_lines(notice), AMBER, True)
    if menu:
        return _News()
    if state.phase == "playing":
        return _News(words.waiting_lines(state), AMBER, True)
    if len(state.players) == 1:
        said = words.points(state) or words.solo_verdict(state), words.best_score(state)
        return _News(tuple(filter(None, said)), GOLD, True, SCORE_PAUSE_SECONDS)
    if words.places(state):  # the podium shows the result
        return _News()
    return _News(tuple(filter(None, (words.points(state), words.result_text(state)))))


def _draw_table(
    canvas: Canvas, state: State, painter: BoardPainter | None, scene: Scene, now: float
) -> None:
    since_focus = now - scene.focus_at
    if state.menu and not (painter and marks.is_looking(state)):
        screens.draw_menu(canvas, state.menu, since_focus, now)
    elif state.phase in ("welcome", "setup"):
        screens.draw_welcome(canvas, now)
    elif painter is None:
        screens.draw_too_big(canvas, now - scene.phase_at)
    elif state.phase != "playing" and not state.menu:
        draw_ending(canvas, painter, now - scene.phase_at)
    else:
        draw_playing(canvas, painter, scene, now)
        if not state.menu:
            draw_captions(canvas, painter, scene, now)
