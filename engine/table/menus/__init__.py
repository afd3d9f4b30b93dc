"""Steering whichever menu is open."""

from collections.abc import Callable

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup.rights import Actor
from glowboard.engine.table.menus import look, machine, pause, phone, welcome
from glowboard.engine.table.menus.page import MENU_SECONDS, Chosen, Item, Page
from glowboard.engine.table.table import MenuName, OpenMenu, Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Button

__all__ = ["Chosen", "choose", "item_named", "page_of", "press"]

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
    "offer": pause.offer_page,
    "look": look.look_page,
    "wake": pause.wake_page,
    "phone": phone.phone_page,
    "brightness": machine.brightness_page,
    "shut_down": machine.shut_down_page,
}


def page_of(table: Table, menu: OpenMenu, context: Context) -> Page:
    return _PAGES[menu.name](table, menu, context)


def press(table: Table, menu: OpenMenu, button: Button, actor: Actor, context: Context) -> Chosen:
    page = page_of(table, menu, context)
    index = page.in_focus(menu)
    if button == "ok":
        return choose(page.items[index], actor)
    steps = 1 if button in ("right", "down") else -1
    if menu.closes_at and menu.name != "phone":
        menu = replace(menu, closes_at=context.now + MENU_SECONDS)
    if page.kind == "look" and button in ("up", "down") and not table.position.board.layout:
        steps *= table.position.board.width
    focus = page.items[(index + steps) % len(page.items)].id
    return replace(table, menu=replace(menu, focus=focus))


def item_named(table: Table, menu: OpenMenu, choice: str, context: Context) -> Item | None:
    """The item with this id, or else this label. Level can be skipped by naming a welcome item."""
    items = [*page_of(table, menu, context).items]
    if menu.name == "level":
        items += page_of(table, OpenMenu("welcome"), context).items
    found = [item for item in items if item.id == choice]
    return next(iter(found + [item for item in items if item.label == choice]), None)


def choose(item: Item, actor: Actor) -> Chosen:
    if item.controls_only and not actor.is_control:
        raise Refusal("not_allowed", f"{item.label} is only for the table's own controls")
    return item.action(actor) if callable(item.action) else item.action
