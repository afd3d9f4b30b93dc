"""The Phone item, which shows a gateway's address and code on a table with no screen."""

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup.rights import Actor
from glowboard.engine.table.menus.page import Item, Page, open_for
from glowboard.engine.table.phases import with_home_menu
from glowboard.engine.table.table import OpenMenu, Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import PhoneCode
from glowboard.protocol.text import plain


def phone_items(table: Table, context: Context) -> list[Item]:
    gateways = context.phone_gateways()

    def open_menu(actor: Actor) -> Table:
        # A phone that has joined through the gateway may show the code to a friend.
        if not actor.is_control and actor.sender.partition("/")[0] not in gateways:
            raise Refusal("not_allowed", "only the table's own controls can show the code")
        return open_for(table, "phone", actor.sender, context)

    return [Item("phone", "Phone", open_menu)] if gateways else []


def phone_page(table: Table, menu: OpenMenu, _context: Context) -> Page:
    title, item_id, label = "Phone", "waiting", "Please wait"
    if answer := menu.phone_code:
        address = plain(answer.address or title)
        if answer.code:
            title, item_id, label = address, "code", f"Code {answer.code}"
        else:
            item_id, label = "unavailable", address
    return Page(title, "phone", [Item(item_id, label, lambda _: with_home_menu(table))])


def show_code(table: Table, answer: PhoneCode, sender: str, context: Context) -> Table:
    if sender not in context.phone_gateways():
        raise Refusal("not_allowed", "only a gateway that offers `phone` can give a code")
    if table.menu is None or table.menu.name != "phone":
        raise Refusal("not_allowed", "no code is wanted")
    if not (answer.address or answer.code):
        return with_home_menu(table)
    return replace(table, menu=replace(table.menu, phone_code=answer))
