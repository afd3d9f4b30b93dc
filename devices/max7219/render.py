"""`(scene, time) -> frame`: what the matrix shows when."""

from collections.abc import Callable
from functools import partial

from glowboard.devices.common import font
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.timing import NOTICE_PAUSE_SECONDS, current_slide
from glowboard.devices.common.words import (
    TROUBLES,
    menu_lines,
    notice_label,
    score,
    word_in_focus,
)
from glowboard.devices.max7219 import board
from glowboard.devices.max7219.board import MATRIX_SIZE, Frame
from glowboard.protocol.state import Menu, State

DARK: Frame = frozenset()
ALL_LIT: Frame = frozenset((x, y) for x in range(MATRIX_SIZE) for y in range(MATRIX_SIZE))
HALF_LIT: Frame = frozenset((x, y) for x, y in ALL_LIT if x < MATRIX_SIZE // 2)
GREETING_SECONDS = 1.0
RESULT_SECONDS = 3.0
BLINK_SECONDS = 0.08

_MARQUEE = font.Marquee(MATRIX_SIZE, step=1, rate=10)

Slide = tuple[float, Callable[[float], Frame]]


def render(scene: Scene, now: float) -> Frame:
    state, since_phase = scene.view.live, now - scene.phase_at
    if state is None:
        return _text(TROUBLES[scene.view.trouble or "engine"], since_phase)
    if state.asleep:
        return DARK
    untouched = scene.focus_at == scene.phase_at
    if state.phase == "welcome" and untouched and since_phase < GREETING_SECONDS:
        return ALL_LIT
    if now - scene.blink_at < BLINK_SECONDS:
        return DARK
    if state.menu:
        greeted = state.phase == "welcome" and untouched
        slides = [_menu(state.menu)]
        elapsed = now - scene.focus_at - (GREETING_SECONDS if greeted else 0)
    elif state.phase == "playing":
        slides, elapsed = _playing(state, scene, now), now - max(scene.focus_at, scene.alert_at)
    else:
        slides, elapsed = _ending(state, now), since_phase
    if state.notice:
        slides.append(_words(notice_label(state.notice)))
    index, elapsed = current_slide([seconds for seconds, _ in slides], elapsed)
    return slides[index][1](elapsed)


def _menu(menu: Menu) -> Slide:
    """The item above a dot for its place in the list."""
    lines = menu_lines(menu)
    text = f"P{menu.seat} {lines[0]}" if menu.kind == "color" and menu.seat else ": ".join(lines)
    count = len(menu.items)
    dot = (
        menu.index if count <= MATRIX_SIZE else menu.index * MATRIX_SIZE // count,
        MATRIX_SIZE - 1,
    )
    return _MARQUEE.seconds(text), lambda elapsed: _text(text, elapsed) | {dot}


def _playing(state: State, scene: Scene, now: float) -> list[Slide]:
    if not board.fits(state.board):
        return [_words("Too big")]
    frame = board.draw_playing(state, now, now - scene.focus_at, now - scene.alert_at)
    word = word_in_focus(state)
    return [*([_words(word)] if word else []), (NOTICE_PAUSE_SECONDS, lambda _: frame)]


def _ending(state: State, now: float) -> list[Slide]:
    winner = state.result and state.result.winner
    slides = [_words(f"P{winner}") if winner else (2.0, lambda _: HALF_LIT), _words(score(state))]
    if board.fits(state.board):
        slides.insert(0, (RESULT_SECONDS, partial(board.draw_result, state, now)))
    if state.phase == "match_over":
        champion = state.match.winner
        slides.append(_words(f"P{champion} wins match" if champion else "Match tied"))
    return slides


def _words(text: str) -> Slide:
    return _MARQUEE.seconds(text), partial(_text, text)


def _text(text: str, elapsed: float) -> Frame:
    rows = _MARQUEE.rows(text, elapsed)
    return frozenset(
        (x, y) for y, row in enumerate(rows, 1) for x, mark in enumerate(row) if mark == "#"
    )
