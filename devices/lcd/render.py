"""`(scene, time) -> lines`: what the LCD says when."""

from glowboard.devices.common.scene import Scene
from glowboard.devices.common.words import TROUBLES, menu_detail
from glowboard.devices.lcd import phrases
from glowboard.devices.lcd.fitting import alternate, named, short_name, spread, window
from glowboard.protocol.state import Menu, State

COLORS_SECONDS = 1.5
INTRO_SECONDS = 4.0

Lines = tuple[str, ...]


def render(width: int, rows: int, scene: Scene, now: float) -> Lines:
    """Exactly `rows` lines of `width` characters that any HD44780 can show."""
    state, idle = scene.view.live, now - scene.focus_at
    if state is None:
        lines = [TROUBLES[scene.view.trouble or "engine"], "Waiting for it"]
    elif state.asleep:
        lines = []
    elif state.menu:
        lines = _menu(state, state.menu, width, rows, idle)
    elif _is_starting(state, scene) and idle < INTRO_SECONDS:
        lines = _intro(state, width, rows, idle)
    elif state.phase == "playing":
        lines = _playing(state, width, rows, scene, now)
    else:
        lines = _ending(state, width, rows, idle)
    return tuple(window(line, width, idle) for line in (lines + [""] * rows)[:rows])


def _menu(state: State, menu: Menu, width: int, rows: int, idle: float) -> list[str]:
    item, detail = menu.items[menu.index], menu_detail(menu)
    if menu.kind == "phone":
        return [menu.title, item] if rows == 2 else [*_address(menu.title, width), item]
    place = f"{menu.index + 1}/{len(menu.items)}"
    notice = [state.notice.text] if state.notice else []
    if rows == 2 and detail:
        return [spread(f"> {item}", place, width), alternate([detail, *notice], width, idle)]
    title = menu.title
    if menu.kind == "color" and menu.seat:
        title = named("{}: colour", state.player(menu.seat), width)
    elif len(numbered := spread(title, place, width)) <= width:
        title = numbered
    heading = alternate([title, *notice], width, idle)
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


def _is_starting(state: State, scene: Scene) -> bool:
    # A display skips states, so a game may begin and its cursor move within one frame.
    at_rest = not state.picked and state.choices[:1] == (state.cursor,)
    untouched = not state.moves and at_rest and scene.focus_at == scene.turn_at
    return state.phase == "playing" and untouched and not phrases.alerts(state)


def _intro(state: State, width: int, rows: int, elapsed: float) -> list[str]:
    """The colours, at the start of a match; then who begins."""
    beginner = state.player(state.to_move or state.match.first)
    begins = [named("{} begins", beginner, width), phrases.MENU_TIP]
    if rows == 4:
        return [*(phrases.player_line(state, each, width) for each in state.players), *begins]
    if elapsed >= COLORS_SECONDS:
        return begins
    if state.match.number > 1:
        return [begins[0], phrases.progress(state)]
    labels = [(each, phrases.color_or_side(state, each)) for each in state.players]
    return [spread(short_name(each, width - len(text) - 1), text, width) for each, text in labels]


def _playing(state: State, width: int, rows: int, scene: Scene, now: float) -> list[str]:
    alerts = phrases.alerts(state)
    if rows == 4:
        last = f"Last move: {state.last_move}" if state.last_move else phrases.progress(state)
        players = [phrases.player_line(state, each, width) for each in state.players]
        news = alternate(alerts or [last], width, now - scene.alert_at)
        return [*players, phrases.focus(state, width), news]
    focus = phrases.focus_pages(state, width)
    # Whichever is newer comes first: an alert, or the cursor's latest step.
    pages = alerts + focus if scene.alert_at >= scene.focus_at else focus + alerts
    elapsed = now - max(scene.alert_at, scene.focus_at)
    return [phrases.scores(state, width), alternate(pages, width, elapsed)]


def _ending(state: State, width: int, rows: int, elapsed: float) -> list[str]:
    results = phrases.results(state, width) + phrases.alerts(state)
    prompt = "ok: new match" if state.phase == "match_over" else "ok: next game"
    if rows == 2:
        return [phrases.scores(state, width), alternate([*results, prompt], width, elapsed)]
    players = [phrases.player_line(state, each, width) for each in state.players]
    return [*players, alternate(results, width, elapsed), prompt]
