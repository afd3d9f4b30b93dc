"""`(scene, time) -> frame`: what the matrix shows when."""

from collections.abc import Callable
from functools import partial

from glowboard.devices.common import dice, font, marks, words
from glowboard.devices.common.scene import ROLL_SECONDS, Scene
from glowboard.devices.common.thinking import asked_words, is_thinking
from glowboard.devices.common.timing import NOTICE_PAUSE_SECONDS, current_slide
from glowboard.devices.max7219 import board
from glowboard.devices.max7219.board import MATRIX_SIZE, MOST_SEATS, Frame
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
    if is_thinking(state) and not _beyond_it(state):
        return _thinking(state, scene, now)
    if state.menu and not marks.is_looking(state):
        greeted = state.phase == "welcome" and untouched
        slides = [_menu(state.menu)]
        elapsed = now - scene.focus_at - (GREETING_SECONDS if greeted else 0)
    elif state.phase == "playing" or state.menu:
        slides, elapsed = _playing(state, scene, now), now - max(scene.focus_at, scene.alert_at)
    else:
        slides, elapsed = _ending(state, now), since_phase
    if news := words.table_news(state) if not (state.offer and state.menu) else None:
        if scene.alert_at >= scene.focus_at and not state.real_time:
            told = _words(news)
            if elapsed < told[0]:
                return told[1](elapsed)
            elapsed -= told[0]
    elif state.notice:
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


def _beyond_it(state: State) -> str | None:
    """Why the matrix cannot show this game."""
    if not board.fits(state.board):
        return "Too big"
    return "Too many players" if len(state.players) > MOST_SEATS else None


def _board(state: State, scene: Scene, now: float) -> Frame:
    """The game in progress, or for a moment its countdown or its dice."""
    if (sign := font.waiting_sign(state)) and now % 1 < 0.6:
        return _centred(sign)
    if (rolling := now - scene.roll_at) < ROLL_SECONDS * len(scene.roll):
        return _centred(dice.bitmap(scene.roll[int(rolling / ROLL_SECONDS)]))
    return board.draw_playing(state, scene, now)


def _thinking(state: State, scene: Scene, now: float) -> Frame:
    if asked := asked_words(state, scene):
        rolled_at = scene.roll_at + ROLL_SECONDS * len(scene.roll)
        if 0 <= (elapsed := now - max(asked.since, rolled_at)) < _MARQUEE.seconds(asked.text):
            return _text(asked.text, elapsed)
    return _board(state, scene, now)


def _playing(state: State, scene: Scene, now: float) -> list[Slide]:
    """Slides for when nobody is thinking: the board, then each piece of news as text."""
    if reason := _beyond_it(state):
        return [_words(reason)]
    said = " ".join(words.waiting_lines(state)), *words.game_news(state), words.points(state)
    if state.menu:
        said = (": ".join(words.menu_lines(state.menu)),)
    news = [_words(text) for text in said if text and (state.menu or not state.real_time)]
    return [(NOTICE_PAUSE_SECONDS, lambda _: _board(state, scene, now)), *news]


def _ending(state: State, now: float) -> list[Slide]:
    winner = state.result and state.result.winner
    slides: list[Slide] = []
    if not _beyond_it(state):
        slides.append((RESULT_SECONDS, partial(board.draw_result, state, now)))
    if len(state.players) == 1:
        said = words.solo_verdict(state), words.points(state), words.best_score(state)
        return slides + [_words(text) for text in said if text]
    slides.append(_words(f"P{winner}") if winner else (2.0, lambda _: HALF_LIT))
    places = ", ".join(f"{words.ordinal(at)} P{each.seat}" for at, each in words.places(state))
    texts = [places, words.result_text(state), words.points(state), words.score(state)]
    if state.phase == "match_over":
        champion = state.match.winner
        texts.append(f"P{champion} wins match" if champion else "Match tied")
        texts.append("Right: rematch" if words.offers_rematch(state) else None)
    return slides + [_words(text) for text in texts if text]


def _words(text: str) -> Slide:
    return _MARQUEE.seconds(text), partial(_text, text)


def _text(text: str, elapsed: float) -> Frame:
    return _centred(_MARQUEE.rows(text, elapsed))


def _centred(rows: tuple[str, ...]) -> Frame:
    left = (MATRIX_SIZE - len(rows[0])) // 2
    return frozenset(
        (x, y) for y, row in enumerate(rows, 1) for x, mark in enumerate(row, left) if mark == "#"
    )
