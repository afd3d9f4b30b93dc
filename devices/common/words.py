"""Wording for displays that have little room and only ASCII."""

from functools import lru_cache
from math import ceil

from anyascii import anyascii

from glowboard.devices.common import marks
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.state import Menu, Notice, Player, State, places_by

MAX_TEXT = 200
TROUBLES = {"broker": "No broker", "engine": "No engine", "unreadable": "Unreadable state"}
SHUTTING_DOWN = "Shutting down"

_NOTICES = {"computer_away": "No computer", "storage": "Not saved", "called_off": "Called off"}
_TABLE_NEWS = ("called_off", "declined", "out", "refused")
_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}
# The common LCD ROM shows a backslash as a yen sign, and a tilde as an arrow.
_REPLACEMENTS = dict.fromkeys([*range(32), 127], " ") | {ord("\\"): "/", ord("~"): "-"}


@lru_cache(maxsize=256)
def to_ascii(text: str) -> str:
    spelt = anyascii(text[:MAX_TEXT].replace("×", "x"))[:MAX_TEXT].translate(_REPLACEMENTS)
    return spelt if spelt.strip() or not text.strip() else "?"


def trouble_lines(trouble: str) -> list[str]:
    return [TROUBLES[trouble], "See the log" if trouble == "unreadable" else "Waiting for it"]


def notice_lines(notice: Notice) -> tuple[str, ...]:
    """A notice for a pixel display: a short label, or else `Fault` and the notice's whole text."""
    label = _NOTICES.get(notice.kind)
    return tuple(label.split()) if label else ("Fault", notice.text)


def has_fault(state: State) -> bool:
    """Whether the notice tells of something wrong, rather than of what a player did."""
    return state.notice is not None and state.notice.kind not in _TABLE_NEWS


def table_news(state: State) -> str | None:
    """What a player has just done or asked for, other than a move."""
    if state.notice and not has_fault(state):
        return _NOTICES.get(state.notice.kind, state.notice.text)
    if state.offer:
        what = "draw" if state.offer.what == "draw" else "take back"
        return f"{state.player(state.offer.seat).name}: {what}?"
    return None


def is_running(state: State) -> bool:
    """Whether a game in real time is under way, or is counting down."""
    return state.real_time is not None and state.phase == "playing" and not state.paused


def countdown(state: State) -> int:
    return state.real_time.countdown if state.real_time and is_running(state) else 0


def waiting_lines(state: State) -> tuple[str, ...]:
    """Why nothing is happening, for a pixel display."""
    mover = state.player(state.to_move) if state.to_move else None
    if state.real_time:  # `font.waiting_sign` shows a pause or a countdown
        return ()
    if state.paused:
        return ("Paused",)
    if mover and (mover.away or mover.idle) and not state.notice:
        return f"P{mover.seat}", "away" if mover.away else "idle"
    return ()


def offers_rematch(state: State) -> bool:
    return any("rematch" in rights.can for rights in state.rights.values())


def spoken_hint(state: State) -> str | None:
    """The hint as text, if its cells do not identify the move, as for a pass or a promotion."""
    cells = [each.cell for each in state.highlights if each.kind == "hint"]
    rivals = sum(move.startswith("".join(cells)) for move in state.legal)
    return state.hint if not cells or (len(cells) > 1 and rivals > 1) else None


def game_news(state: State) -> list[str]:
    """What the game says of the position: its status, and the words of its highlights."""
    said = [state.game_status, *(each.text for _, each in marks.game_highlights(state))]
    return [text for text in dict.fromkeys(said) if text]


def result_text(state: State) -> str | None:
    """Why the game ended, unless the board shows it."""
    return state.result.text if state.result else None


def clock_text(seconds: float, room: int = 5) -> str:
    """`2:59`, `1h30`, or `10m` where `10:00` has no room. It shows 0 only when time is up."""
    minutes, rest = divmod(ceil(seconds), 60)
    hours = minutes // 60
    exact = f"{hours}h{minutes % 60:02}" if hours else f"{minutes}:{rest:02}"
    return exact if len(exact) <= room else f"{hours}h" if hours else f"{minutes}m"


def menu_detail(menu: Menu) -> str:
    return menu.details[menu.index] if menu.details else ""


def menu_lines(menu: Menu) -> tuple[str, ...]:
    """A menu's current item as lines for a pixel display, with its distinctive part first."""
    item = menu.items[menu.index]
    if menu.kind == "phone":
        return menu.title, item
    stem, _, ending = item.rpartition(" ")
    if stem and sum(each.startswith(f"{stem} ") for each in menu.items) > 1:
        return ending, stem
    if menu.id == "resign":  # `No` above the start of a name could read as `No play`
        return item, "Resign?"
    extra = menu.title if menu.kind == "confirm" else menu_detail(menu)
    return (item, extra) if extra else (item,)


def word_in_focus(state: State) -> str | None:
    """The pick under a person's cursor, if it is a word rather than a cell."""
    is_cell = state.cursor in cell_indices(state.board.width, state.board.height)
    is_choosing = marks.person_is_to_move(state) and not state.real_time
    return state.cursor if is_choosing and not is_cell else None


def arrow_in_focus(state: State) -> str | None:
    """The arrow that would play the word under the cursor at once."""
    word = word_in_focus(state)
    arrows = (each for each, move in state.buttons.items() if move == word and each != "ok")
    return next(arrows, None)


def points(state: State) -> str | None:
    """The game's own running score, if it has one."""
    each = [player.points for player in state.players]
    return None if None in each else "-".join(map(str, each))


def score(state: State) -> str:
    """Games won."""
    return "-".join(str(player.score) for player in state.players)


def places(state: State) -> list[tuple[int, Player]]:
    """Three or more players ranked by the game just ended, or by score once a longer match ends."""
    found = state.result.places if state.result else ()
    if state.phase == "match_over" and state.match.number > 1:
        found = places_by([-player.score for player in state.players])
    pairs = zip(found, state.players, strict=False) if len(found) > 2 else ()
    return sorted(pairs, key=lambda pair: pair[0])


def ordinal(place: int) -> str:
    return _ORDINALS.get(place, f"{place}th")


def solo_verdict(state: State) -> str:
    return "Solved" if state.result and state.result.winner else "Game over"


def best_score(state: State) -> str | None:
    return f"Best {state.best[0].score} {state.best[0].name}" if state.best else None
