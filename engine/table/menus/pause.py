"""The menus during a match: the one under held ok, its questions, and the one shown on waking."""

from functools import partial

from glowboard.engine.table import phases, play, seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SEATS
from glowboard.engine.table.menus.look import look_items
from glowboard.engine.table.menus.machine import machine_items
from glowboard.engine.table.menus.page import Item, Page, open_for, question
from glowboard.engine.table.menus.phone import phone_items
from glowboard.engine.table.preferences import adjust
from glowboard.engine.table.rights import moves_to_undo, require_new_match, rights_of
from glowboard.engine.table.table import MenuName, OpenMenu, Table
from glowboard.protocol.inputs import Adjust
from glowboard.protocol.state import SeatNumber


def pause_page(table: Table, menu: OpenMenu, context: Context) -> Page:
    """The items that apply to whoever opened the menu, and to the seat of their buttons."""
    owner = menu.owner or ""
    rights, closed = rights_of(table, owner, context), phases.with_home_menu(table)

    def asking(item_id: str, label: str, name: MenuName, seat: SeatNumber | None = None) -> Item:
        return Item(item_id, label, lambda _: open_for(table, name, owner, context, seat))

    def pausing(paused: bool, sender: str) -> Table:
        return adjust(closed, Adjust(paused=paused), sender, context)

    can_pause, undo = "pause" in rights.can, moves_to_undo(table)
    items = [Item("resume", "Resume", partial(pausing, False) if can_pause else lambda _: closed)]
    if can_pause:
        items += [Item("pause", "Pause", partial(pausing, True)), asking("stop", "Stop", "confirm")]
    if "undo" in rights.can and undo and menu.seat in (None, undo[1]):
        items.append(Item("undo", "Undo", lambda sender: play.undo(closed, sender, context)))
    if "hint" in rights.can and menu.seat in (None, table.position.to_move):
        items.append(Item("hint", "Hint", lambda sender: play.ask_hint(closed, sender, context)))
    if rights.resigns and (menu.seat is None or menu.seat in rights.plays):
        items.append(asking("resign", "Resign", "resign", menu.seat or rights.resigns))
    if rights.forfeits:
        items.append(asking("forfeit", "End game", "resign", rights.forfeits))
    if context.is_control(owner):
        items += [*free_seats_items(closed, context), *phone_items(table, context)]
    items += look_items(table, context)
    own = machine_items(table, context)
    items += [each for each in own if context.is_control(owner) or not each.controls_only]
    if "new_match" in rights.can:
        # Last, so that one press of left reaches it.
        items.append(asking("new_match", "New match", "confirm"))
    return Page("Menu", "pause", items)


def free_seats_items(table: Table, context: Context) -> list[Item]:
    """Offered when a person holds a seat, or a phone may want a side that the buttons play."""
    match = table.match
    has_phones = any(presence.guests for _, presence in context.devices())
    people = [number for number in SEATS if match.seat(number).kind == "human"]
    taken = any(
        seat.device or (has_phones and seat.played_by and not seat.left and match.is_running)
        for seat in map(match.seat, people)
    )

    def free(_sender: str) -> Table:
        return phases.with_home_menu(seats.free(table, people, context))

    return [Item("free_seats", "Free seats", free, controls_only=True)] if taken else []


def resign_page(table: Table, menu: OpenMenu, context: Context) -> Page:
    number, closed = menu.seat or table.position.to_move, phases.with_home_menu(table)
    forfeits = rights_of(table, menu.owner or "", context).forfeits == number
    page = question(
        f"{table.match.seat(number).name} {'forfeits' if forfeits else 'resigns'}?",
        table,
        "resign",
        lambda sender: play.resign(closed, number, None, sender, context),
    )
    return page._replace(seat=number)


def confirm_page(table: Table, _menu: OpenMenu, context: Context) -> Page:
    return question("New match?", table, "new_match", partial(_start_over, table, context))


def wake_page(table: Table, menu: OpenMenu, context: Context) -> Page:
    items = [Item("resume", "Resume", lambda _: phases.with_home_menu(table))]
    if "new_match" in rights_of(table, menu.owner or "", context).can:
        items.append(Item("new_match", "New match", partial(_start_over, table, context)))
    return Page("Welcome back", "wake", items)


def _start_over(table: Table, context: Context, sender: str) -> Table:
    require_new_match(table, sender, context)
    return phases.restart(table, context)
