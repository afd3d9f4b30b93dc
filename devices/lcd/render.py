"""`(scene, time) -> lines`: what the LCD says when."""

from glowboard.devices.common.scene import Scene
from glowboard.devices.common.words import TROUBLES, menu_detail
from glowboard.devices.lcd import phrases
from glowboard.devices.lcd.fitting import in_turn, named, short_name, spread, window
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
    place = f"{menu.index + 1}/{len(menu.items)}"
    if menu.kind == "phone":
        return (
            [menu.title, item]
            if rows == 2
            else ["On your phone, open", *_wrap(menu.title, width), item]
        )
    title = menu.title
    if menu.kind == "color" and menu.seat:
        title = named("{}: colour", state.player(menu.seat).name, width)
    elif len(heading := spread(title, place, width)) <= width:
        title = heading
    heading = in_turn([title, *phrases.alerts(state)[: bool(state.notice)]], width, idle)
    if rows == 2 and detail:
        below = in_turn([detail, *phrases.alerts(state)[: bool(state.notice)]], width, idle)
        return [spread(f"> {item}", place, width), below]
    chosen = "> " + window(item, width - 2, idle)
    if rows == 2:
        return [heading, chosen]
    following = f"  {menu.items[(menu.index + 1) % len(menu.items)]}" if menu.items[1:] else ""
    if detail:
        return [heading, chosen, "    " + window(detail, width - 4, idle), following[:width]]
    first = max(0, min(menu.index - 1, len(menu.items) - 3))
    listed = enumerate(menu.items[first : first + 3], first)
    return [heading, *(chosen if at == menu.index else f"  {each}"[:width] for at, each in listed)]


def _wrap(text: str, width: int) -> list[str]:
    return [text[:width], text[width:]] if len(text) > width else [text]


def _is_starting(state: State, scene: Scene) -> bool:
    untouched = not state.moves and scene.focus_at == scene.turn_at
    return state.phase == "playing" and untouched and not phrases.alerts(state)


def _intro(state: State, width: int, rows: int, elapsed: float) -> list[str]:
    """The colours, at the start of a match; then who begins."""
    beginner = state.player(state.to_move or state.match.first)
    begins = [named("{} begins", beginner.name, width), phrases.MENU_TIP]
    if rows == 4:
        return [*(phrases.player_line(state, each, width) for each in state.players), *begins]
    if state.match.number > 1 or elapsed >= COLORS_SECONDS:
        return begins
    return [
        spread(short_name(each.name, width - len(each.color) - 1), each.color, width)
        for each in state.players
    ]


def _playing(state: State, width: int, rows: int, scene: Scene, now: float) -> list[str]:
    focus, alerts = phrases.focus(state, width), phrases.alerts(state)
    if rows == 4:
        last = f"Last move: {state.last_move}" if state.last_move else phrases.progress(state)
        players = [phrases.player_line(state, each, width) for each in state.players]
        return [*players, focus, in_turn(alerts or [last], width, now - scene.alert_at)]
    # Whichever is newer comes first: an alert, or the cursor's latest step.
    pages = [*alerts, focus] if scene.alert_at >= scene.focus_at else [focus, *alerts]
    elapsed = now - max(scene.alert_at, scene.focus_at)
    return [phrases.scores(state, width), in_turn(pages, width, elapsed)]


def _ending(state: State, width: int, rows: int, elapsed: float) -> list[str]:
    results, prompt = phrases.outcome(state, width), "ok: next game"
    if state.phase == "match_over":
        verdict, prompt = phrases.match_outcome(state, width), "ok: new match"
        if rows == 4:
            results, prompt = [verdict], in_turn([*results, prompt], width, elapsed)
        else:
            results = [*results[:-1], verdict] if state.match.games == 1 else [verdict, *results]
    results = [*results, *phrases.alerts(state)] or [state.status]
    if rows == 2:
        return [phrases.scores(state, width), in_turn([*results, prompt], width, elapsed)]
    players = [phrases.player_line(state, each, width) for each in state.players]
    return [*players, in_turn(results, width, elapsed), prompt]
