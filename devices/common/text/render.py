"""`(scene, time) -> lines`: what the LCD says when."""

import textwrap

from glowboard.devices.common.scene import Scene
from glowboard.devices.common.text import phrases
from glowboard.devices.common.text.fitting import alternate, spread, window
from glowboard.devices.common.text.names import named, short_name
from glowboard.devices.common.timing import NOTICE_PAUSE_SECONDS, current_slide
from glowboard.devices.common.words import (
    SHUTTING_DOWN,
    countdown,
    game_news,
    has_fault,
    menu_detail,
    offers_rematch,
    to_ascii,
    trouble_lines,
)
from glowboard.protocol.state import Menu, State

COLORS_SECONDS = 1.5
INTRO_SECONDS = 4.0
ROW_SECONDS = 1.25
SCORE_SECONDS = (6.0, 2.0)

Lines = tuple[str, ...]


def render(width: int, rows: int, scene: Scene, now: float) -> Lines:
    """Exactly `rows` lines of `width` characters that any HD44780 can show."""
    state, idle = scene.view.live, now - scene.focus_at
    if scene.shutting_down:
        return unplug_lines(width, rows)
    if state is None:
        lines = trouble_lines(scene.view.trouble or "engine")
    elif state.asleep:
        lines = []
    elif page := _fault_page(state, width, rows, scene, now):
        lines = page
    elif state.menu:
        lines = _menu(state, state.menu, width, rows, idle)
    elif _is_starting(state, scene, width) and idle < INTRO_SECONDS:
        lines = _intro(state, width, rows, scene, now)
    elif state.phase == "playing":
        lines = _playing(state, width, rows, scene, now)
    else:
        lines = _ending(state, width, rows, scene, now)
    return tuple(window(line, width, idle) for line in (lines + [""] * rows)[:rows])


def unplug_lines(width: int, rows: int) -> Lines:
    """Nothing here may scroll: it stays on the LCD after the process has ended."""
    lines = [SHUTTING_DOWN, "Unplug in 2 min", *[""] * (rows - 2)]
    return tuple(line.ljust(width) for line in lines)


def _fault_page(state: State, width: int, rows: int, scene: Scene, now: float) -> list[str]:
    """A game's fault is too long to scroll, so it takes turns with the screen, a page at a time."""
    if state.notice is None or state.notice.kind != "game":
        return []
    lines = textwrap.wrap(to_ascii(state.notice.text), width)
    pages = [lines[start : start + rows] for start in range(0, len(lines), rows)]
    slides = [*pages, []] if scene.alert_at >= scene.focus_at else [[], *pages]
    spans = [rows * ROW_SECONDS if page else NOTICE_PAUSE_SECONDS for page in slides]
    return slides[current_slide(spans, now - max(scene.alert_at, scene.focus_at))[0]]


def _menu(state: State, menu: Menu, width: int, rows: int, idle: float) -> list[str]:
    item, detail = menu.items[menu.index], menu_detail(menu)
    if menu.kind == "phone":
        return [menu.title, item] if rows == 2 else [*_address(menu.title, width), item]
    if menu.kind == "look":
        return [f"{menu.title}: {item}", detail, *(["", "ok: back"] if rows == 4 else [])]
    place = f"{menu.index + 1}/{len(menu.items)}"

    def with_notice(text: str) -> str:
        """Alternate `text` with any notice. A fault comes after it, and other news before."""
        pages = [text, state.notice.text] if state.notice else [text]
        return alternate(pages if has_fault(state) else pages[::-1], width, idle)

    if rows == 2 and detail:
        return [spread(f"> {item}", place, width), with_notice(detail)]
    title = menu.title
    if menu.kind == "color" and menu.seat:
        title = named("{}: colour", state, state.player(menu.seat), width)
    elif menu.id in ("resign", "offer") and menu.seat and len(title) > width:
        player = state.player(menu.seat)
        title = named(title.replace(player.name, "{}", 1), state, player, width)
    elif len(numbered := spread(title, place, width)) <= width:
        title = numbered
    heading = with_notice(title)
    arrow = ">" if len(item) == width - 1 else "> "
    listed = [f"  {each}"[:width] for each in menu.items]
    listed[menu.index] = arrow + window(item, width - len(arrow), idle)
    if detail:
        listed.insert(menu.index + 1, "    " + window(detail, width - 4, idle))
    first = max(0, min(menu.index - (rows == 4), len(listed) - (rows - 1)))
    return [heading, *listed[first:]]


def _address(address: str, width: int) -> list[str]:
    host, colon, port = address.rpartition(":")
    return ["On your phone:", *([host, colon + port] if host and address[width:] else [address])]


def _is_starting(state: State, scene: Scene, width: int) -> bool:
    # A display skips states, so a game may begin and its cursor move within one frame.
    at_rest = not state.picked and state.choices[:1] == (state.cursor,)
    untouched = not state.moves and at_rest and scene.focus_at == scene.turn_at
    has_news = state.clock or state.paused or phrases.alerts(state, width) != game_news(state)
    has_turns = len(state.players) > 1 and not state.real_time
    return state.phase == "playing" and has_turns and untouched and not has_news


def _intro(state: State, width: int, rows: int, scene: Scene, now: float) -> list[str]:
    """The opening screen: the players' colours or the game's number, then who begins."""
    beginner = state.player(state.to_move or state.match.first)
    begins = [named("{} begins", state, beginner, width), phrases.MENU_TIP]
    if rows == 4:
        return [*_players(state, width, scene, now), *begins]
    if now - scene.focus_at >= COLORS_SECONDS:
        return begins
    if state.match.number > 1:
        return [begins[0], phrases.progress(state)]
    if len(state.players) > 2:
        return _players(state, width, scene, now)
    labels = [(each, phrases.color_or_side(state, each)) for each in state.players]
    return [
        spread(short_name(state, each, width - len(text) - 1), text, width) for each, text in labels
    ]


def _playing(state: State, width: int, rows: int, scene: Scene, now: float) -> list[str]:
    alerts, roll = phrases.alerts(state, width), scene.dice(now)
    if rows == 4:
        last = f"Last move: {state.last_move}" if state.last_move else phrases.progress(state)
        if state.real_time or (len(state.players) == 1 and not state.last_move):
            last = phrases.MENU_TIP
        news = alternate(alerts or [last, *phrases.games_won(state)], width, now - scene.alert_at)
        return [*_players(state, width, scene, now), phrases.focus(state, width, roll), news]
    focus = phrases.focus_pages(state, width, roll)
    # Whichever is newer comes first: an alert, or the cursor's latest step.
    is_stale = alerts == [state.game_status] and scene.game_status_at < scene.turn_at
    is_newer = scene.alert_at >= scene.focus_at and scene.alert_at > scene.roll_at
    pages = alerts + focus if is_newer and not is_stale else focus + alerts
    if countdown(state):
        pages = focus
    elapsed = now - max(scene.alert_at, scene.focus_at)
    return [_heading(state, width, scene, now), alternate(pages, width, elapsed)]


def _heading(state: State, width: int, scene: Scene, now: float) -> str:
    """The top line: the scores, alternating with `Games won` while nobody presses."""
    is_due, won = current_slide(SCORE_SECONDS, now - scene.focus_at)[0], phrases.match_score(state)
    has_wins = len(state.players) > 1 and any(each.score for each in state.players)
    if is_due and (has_wins or phrases.games_won(state)) and not state.clock and len(won) <= width:
        return won
    return phrases.scores(state, width, scene, now)


def _ending(state: State, width: int, rows: int, scene: Scene, now: float) -> list[str]:
    elapsed = now - scene.focus_at
    results = phrases.results(state, width) + phrases.alerts(state, width)
    prompts = ["ok: next game"]
    if state.phase == "match_over":
        prompts = ["ok: new match", *(["right: rematch"] if offers_rematch(state) else [])]
    standings = phrases.standings(state, width)
    if rows == 2:
        return [
            phrases.scores(state, width, scene, now),
            alternate(results + standings + prompts, width, elapsed),
        ]
    above = _players(state, width, scene, now)
    if state.best:
        above[1] = alternate(standings, width, elapsed)
    else:
        results += standings
    return [*above, *(alternate(pages, width, elapsed) for pages in (results, prompts))]


def _players(state: State, width: int, scene: Scene, now: float) -> list[str]:
    return phrases.player_rows(state, width, 2, scene, now)
