"""Steering whichever menu is open."""

from collections.abc import Callable

from msgspec.structs import replace

from glowboard.engine.table import phases
from glowboard.engine.table.context import Context
from glowboard.engine.table.menus import pause, phone, welcome
from glowboard.engine.table.menus.page import MENU_SECONDS, Page
from glowboard.engine.table.table import MenuName, OpenMenu, Step, Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Button

_PAGES: dict[MenuName, Callable[[Table, Context], Page]] = {
    "welcome": welcome.welcome_page,
    "game": welcome.game_page,
    "opponent": welcome.opponent_page,
    "level": welcome.level_page,
    "first": welcome.first_page,
    "length": welcome.length_page,
    "color": welcome.color_page,
    "pause": pause.pause_page,
    "confirm": pause.confirm_page,
    "wake": pause.wake_page,
    "phone": phone.phone_page,
}


def page_of(table: Table, menu: OpenMenu, context: Context) -> Page:
    return _PAGES[menu.name](table, context)


def press(
    table: Table, menu: OpenMenu, button: Button, sender: str, context: Context
) -> Step | Table:
    _require_answer(menu, sender, context)
    if button == "menu":
        in_setup = table.match.phase == "setup"
        return phases.cancel_choosing_colors(table) if in_setup else phases.with_home_menu(table)
    page = page_of(table, menu, context)
    index = page.in_focus(menu)
    if button == "ok":
        return page.items[index].action(sender)
    focus = page.items[(index + (1 if button == "right" else -1)) % len(page.items)].id
    if menu.name in ("pause", "confirm", "wake"):
        menu = replace(menu, closes_at=context.now + MENU_SECONDS)
    return replace(table, menu=replace(menu, focus=focus))


def pick(
    table: Table, menu: OpenMenu, choice: str, sender: str, context: Context
) -> Step | Table | None:
    """Choose the item with this label or id; None if there is none."""
    for item in page_of(table, menu, context).items:
        if choice in (item.label, item.id):
            _require_answer(menu, sender, context)
            return item.action(sender)
    return None


def _require_answer(menu: OpenMenu, sender: str, context: Context) -> None:
    if menu.owner not in (None, sender) and not context.is_control(sender):
        raise Refusal("not_allowed", "someone else has the menu open")
