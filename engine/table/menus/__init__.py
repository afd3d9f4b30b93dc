"""Steering whichever menu is open."""

from collections.abc import Callable

from msgspec.structs import replace

from glowboard.engine.table import phases
from glowboard.engine.table.context import Context
from glowboard.engine.table.menus import look, machine, pause, phone, welcome
from glowboard.engine.table.menus.page import MENU_SECONDS, Item, Page
from glowboard.engine.table.rights import rights_of
from glowboard.engine.table.table import MenuName, OpenMenu, Step, Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Button
from glowboard.protocol.state import SeatNumber

_PAGES: dict[MenuName, Callable[[Table, OpenMenu, Context], Page]] = {
    "welcome": welcome.welcome_page,
    "game": welcome.game_page,
    "opponent": welcome.opponent_page,
    "level": welcome.level_page,
    "first": welcome.first_page,
    "length": welcome.length_page,
    "clock": welcome.clock_page,
    "players": welcome.players_page,
    "name": welcome.name_page,
    "color": welcome.color_page,
    "pause": pause.pause_page,
    "confirm": pause.confirm_page,
    "resign": pause.resign_page,
    "look": look.look_page,
    "wake": pause.wake_page,
    "phone": phone.phone_page,
    "brightness": machine.brightness_page,
    "shut_down": machine.shut_down_page,
}


def page_of(table: Table, menu: OpenMenu, context: Context) -> Page:
    return _PAGES[menu.name](table, menu, context)


def press(
    table: Table,
    menu: OpenMenu,
    button: Button,
    seat: SeatNumber | None,
    sender: str,
    context: Context,
) -> Step | Table:
    """`seat` is the one that these buttons are bound to."""
    if not (button == "menu" and context.is_control(sender)):
        _require_steering(table, seat, sender, context)
    if button == "menu":
        in_setup = table.match.phase == "setup"
        return phases.cancel_choosing_colors(table) if in_setup else phases.with_home_menu(table)
    page = page_of(table, menu, context)
    index = page.in_focus(menu)
    if button == "ok":
        return _choose(page.items[index], sender, context)
    steps = 1 if button in ("right", "down") else -1
    if menu.closes_at and menu.name != "phone":
        menu = replace(menu, closes_at=context.now + MENU_SECONDS)
    if page.kind == "look" and button in ("up", "down") and not table.position.board.layout:
        steps *= table.position.board.width
    focus = page.items[(index + steps) % len(page.items)].id
    return replace(table, menu=replace(menu, focus=focus))


def pick(
    table: Table, menu: OpenMenu, choice: str, sender: str, context: Context
) -> Step | Table | None:
    """Choose the item with this id or label; None if there is none."""
    if menu.name == "look" and menu.owner != sender:
        return None  # its ids are cells, which the player to move may be picking
    items = page_of(table, menu, context).items
    found = [item for item in items if item.id == choice]
    found += [item for item in items if item.label == choice]
    if not found:
        return None
    if not context.is_control(sender):
        _require_steering(table, None, sender, context)
    return _choose(found[0], sender, context)


def _choose(item: Item, sender: str, context: Context) -> Step | Table:
    if item.controls_only and not context.is_control(sender):
        raise Refusal("not_allowed", f"{item.label} is only for the table's own controls")
    return item.action(sender)


def _require_steering(table: Table, seat: SeatNumber | None, sender: str, context: Context) -> None:
    choosing = table.match.choosing
    is_bound_elsewhere = choosing and seat not in (None, choosing)
    if "steer" in rights_of(table, sender, context).can and not is_bound_elsewhere:
        return
    if choosing:
        raise Refusal("not_your_turn", f"{table.match.seat(choosing).name} is choosing a colour")
    raise Refusal("not_allowed", "someone else has the menu open")
