"""Wording for displays that have little room and only ASCII."""

from functools import lru_cache

from anyascii import anyascii

from glowboard.protocol.cells import cell_indices
from glowboard.protocol.state import Menu, Notice, State

MAX_TEXT = 200
TROUBLES = {"broker": "No broker", "engine": "No engine", "unreadable": "Bad state"}

_NOTICES = {"computer_away": "No computer", "storage": "Not saved", "game": "Game fault"}
# The common LCD ROM has a yen sign and an arrow in place of the last two.
_REPLACEMENTS = dict.fromkeys([*range(32), 127], " ") | {ord("\\"): "/", ord("~"): "-"}


@lru_cache(maxsize=256)
def to_ascii(text: str) -> str:
    spelt = anyascii(text[:MAX_TEXT].replace("×", "x"))[:MAX_TEXT].translate(_REPLACEMENTS)
    return spelt if spelt.strip() or not text.strip() else "?"


def notice_label(notice: Notice) -> str:
    return _NOTICES.get(notice.kind, "Fault")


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
    extra = menu.title if menu.kind == "confirm" else menu_detail(menu)
    return (item, extra) if extra else (item,)


def word_in_focus(state: State) -> str | None:
    """The pick under the cursor, if it is a word rather than a cell."""
    is_cell = state.cursor in cell_indices(state.board.width, state.board.height)
    return None if is_cell else state.cursor


def score(state: State) -> str:
    return "-".join(str(player.score) for player in state.players)
