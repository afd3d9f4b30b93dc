"""`(scene, time) -> frame`: which picture the grid shows when."""

import logging

from glowboard.devices.common import marks, words
from glowboard.devices.common.pixels import screens
from glowboard.devices.common.pixels.board import BoardPainter
from glowboard.devices.common.pixels.canvas import Canvas
from glowboard.devices.common.pixels.colors import AMBER, TEAL, TEXT, Frame, Rgb
from glowboard.devices.common.pixels.endings import draw_ending
from glowboard.devices.common.pixels.layout import Panel, layout_of
from glowboard.devices.common.pixels.playing import draw_playing
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.timing import NOTICE_PAUSE_SECONDS, current_slide
from glowboard.protocol.state import State

log = logging.getLogger(__name__)

WORD_SECONDS, BOARD_SECONDS = 4.0, 2.0


class Renderer:
    """Keeps the work that a state's frames share, and warns once of a board that does not fit."""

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
                _draw_table(canvas, state, self._painter_of(state), scene, now)
            if state.notice and (now - scene.alert_at) % 2 < 1:
                screens.draw_warning(canvas, AMBER, 0)
        return canvas.frame

    def _painter_of(self, state: State) -> BoardPainter | None:
        if state is not self._state:
            layout, size = layout_of(self._panel, state.board), _size(state)
            if layout is None and not (self._state and _size(self._state) == size):
                room = self._panel.whole[2:]
                log.warning("a %dx%d board does not fit this %dx%d grid", *size, *room)
            self._state = state
            self._painter = layout and BoardPainter(self._panel, layout, state)
        return self._painter


def _size(state: State) -> tuple[int, int]:
    return state.board.width, state.board.height


def _draw_news(canvas: Canvas, state: State, scene: Scene, now: float) -> bool:
    """Spell out what the board cannot show, but only while nobody is pressing."""
    idle = now - max(scene.focus_at, scene.alert_at)
    if idle < NOTICE_PAUSE_SECONDS or not screens.has_room_for_text(canvas.panel):
        return False
    lines, color, repeats = _news(state, scene)
    if not lines:
        return False
    spans = NOTICE_PAUSE_SECONDS, screens.reading_seconds(canvas.panel, lines)
    is_due, reading = current_slide(spans, idle)
    if not is_due or not (repeats or idle < sum(spans)):
        return False
    screens.draw_text(canvas, lines, color, reading)
    return True


def _news(state: State, scene: Scene) -> tuple[tuple[str, ...], Rgb, bool]:
    """The most pressing words, their colour, and whether they are worth repeating."""
    if state.notice and (state.notice.kind == "game" or not (state.menu and state.menu.index)):
        return words.notice_lines(state.notice), AMBER, True
    if state.menu:
        return (), TEXT, False
    if state.phase != "playing":
        said = words.points(state), words.result_text(state)
        return tuple(filter(None, said)), TEXT, False
    if waiting := words.waiting_lines(state):
        return waiting, AMBER, True
    if hint := words.spoken_hint(state):
        return ("Hint", hint), TEAL, True
    # Words hide the board, which the player to move is studying and a clock does not wait for.
    is_fresh = scene.game_status_at == scene.turn_at == scene.focus_at and not state.clock
    return (state.game_status,) if state.game_status and is_fresh else (), TEXT, False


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
    elif state.menu or not _draw_word(canvas, painter, since_focus):
        draw_playing(canvas, painter, scene, now)


def _draw_word(canvas: Canvas, painter: BoardPainter, since_focus: float) -> bool:
    """A pick that is a word alternates with the board."""
    state = painter.state
    word = words.word_in_focus(state)
    shows_board, reading = current_slide((WORD_SECONDS, BOARD_SECONDS), since_focus)
    if word is None or word not in state.choices or shows_board:
        return False
    place, color = state.choices.index(word), painter.palette.side(state.to_move)
    screens.draw_choice(canvas, [word], place, len(state.choices), color, reading)
    return True
