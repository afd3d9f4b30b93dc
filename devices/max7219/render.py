"""`(scene, time) -> frame`: what the matrix shows when."""

from collections.abc import Callable
from functools import partial

from glowboard.devices.common import font, marks, words
from glowboard.devices.common.scene import SHORT_OF_TIME_SECONDS, Scene
from glowboard.devices.common.timing import NOTICE_PAUSE_SECONDS, current_slide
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
    if scene.shutting_down:
        return _text(words.SHUTTING_DOWN, now - scene.alert_at)
    if state is None:
        return _text(words.TROUBLES[scene.view.trouble or "engine"], since_phase)
    if state.asleep:
        return DARK
    untouched = scene.focus_at == scene.phase_at
    if state.phase == "welcome" and untouched and since_phase < GREETING_SECONDS:
        return ALL_LIT
    if now - scene.blink_at < BLINK_SECONDS:
        return DARK
    if state.menu and not marks.is_looking(state):
        greeted = state.phase == "welcome" and untouched
        slides = [_menu(state.menu)]
        elapsed = now - scene.focus_at - (GREETING_SECONDS if greeted else 0)
    elif state.phase == "playing" or state.menu:
        slides, elapsed = _playing(state, scene, now), now - max(scene.focus_at, scene.alert_at)
    else:
        slides, elapsed = _ending(state, now), since_phase
    if state.notice:
        slides.append(_words(" ".join(words.notice_lines(state.notice))))
    index, elapsed = current_slide([seconds for seconds, _ in slides], elapsed)
    return slides[index][1](elapsed)


def _menu(menu: Menu) -> Slide:
    """The item above a dot for its place in the list."""
    lines = words.menu_lines(menu)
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
    frame = board.draw_playing(state, scene, now)
    shown: Slide = NOTICE_PAUSE_SECONDS, lambda _: frame
    if state.menu:
        return [shown, _words(": ".join(words.menu_lines(state.menu)))]
    word, hint = words.word_in_focus(state), words.spoken_hint(state)
    first = [_words(text) for text in (hint and f"Hint: {hint}", word) if text]
    left = scene.seconds_left(state.to_move, now)
    if left is not None and left < SHORT_OF_TIME_SECONDS and not state.paused:
        return [*first, shown]  # no time to read
    waiting = " ".join(words.waiting_lines(state))
    news = [
        _words(text) for text in (waiting, *words.game_news(state), words.points(state)) if text
    ]
    if left is not None:
        news.append((_MARQUEE.seconds("00:00"), partial(_text, words.clock_text(left))))
    return [*first, shown, *news]


def _ending(state: State, now: float) -> list[Slide]:
    winner = state.result and state.result.winner
    slides = [_words(f"P{winner}") if winner else (2.0, lambda _: HALF_LIT)]
    if board.fits(state.board):
        slides.insert(0, (RESULT_SECONDS, partial(board.draw_result, state, now)))
    texts = [words.result_text(state), words.points(state), words.score(state)]
    if state.phase == "match_over":
        champion = state.match.winner
        texts.append(f"P{champion} wins match" if champion else "Match tied")
        texts.append("Right: rematch" if words.offers_rematch(state) else None)
    return slides + [_words(text) for text in texts if text]


def _words(text: str) -> Slide:
    return _MARQUEE.seconds(text), partial(_text, text)


def _text(text: str, elapsed: float) -> Frame:
    rows = _MARQUEE.rows(text, elapsed)
    return frozenset(
        (x, y) for y, row in enumerate(rows, 1) for x, mark in enumerate(row) if mark == "#"
    )
