"""The menus during a match: the held-ok menu, its question, and the one shown on waking."""

from glowboard.engine.table import phases, play, seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SEATS
from glowboard.engine.table.menus.page import Item, Page, open_for
from glowboard.engine.table.menus.phone import phone_items
from glowboard.engine.table.table import Table


def pause_page(table: Table, context: Context) -> Page:
    """The items that apply to whoever opened the menu. Choosing one closes it."""
    owner = (table.menu and table.menu.owner) or ""
    closed = phases.with_home_menu(table)
    items = [Item("resume", "Resume", lambda _: closed)]
    if table.match.phase == "playing":
        if play.may_undo(table, owner):
            items.append(Item("undo", "Undo", lambda sender: play.undo(closed, sender, context)))
        if play.hint_is_possible(table, context):
            items.append(Item("hint", "Hint", lambda _: play.ask_hint(closed, context)))
        if play.resigning_seat(table, owner):
            items.append(
                Item("resign", "Resign", lambda sender: play.resign(closed, sender, context))
            )
    held = [number for number in SEATS if table.match.seat(number).is_held_by_person]
    if held and context.is_control(owner):
        items.append(Item("free_seats", "Free seats", lambda _: seats.free(closed, held, context)))
    if context.is_control(owner):
        items += phone_items(table, context)
    items.append(
        Item("new_match", "New match", lambda _: open_for(table, "confirm", owner, context))
    )
    return Page("Menu", "pause", items)


def confirm_page(table: Table, context: Context) -> Page:
    return Page("New match?", "confirm", _stay_or_restart("No", "Yes", table, context))


def wake_page(table: Table, context: Context) -> Page:
    return Page("Welcome back", "wake", _stay_or_restart("Resume", "New match", table, context))


def _stay_or_restart(stay: str, restart: str, table: Table, context: Context) -> list[Item]:
    def start_over(sender: str) -> Table:
        seats.require_manager(table.match, sender, context)
        return phases.restart(table, context)

    return [
        Item("resume", stay, lambda _: phases.with_home_menu(table)),
        Item("new_match", restart, start_over),
    ]
