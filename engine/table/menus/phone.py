"""The Phone item, which shows a gateway's address and code on a table with no screen."""

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.menus.page import Item, Page, open_for
from glowboard.engine.table.phases import with_home_menu
from glowboard.engine.table.table import Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import PhoneCode
from glowboard.protocol.text import plain


def phone_items(table: Table, context: Context) -> list[Item]:
    def open_menu(sender: str) -> Table:
        if not context.is_control(sender):
            raise Refusal("not_allowed", "only the table's own controls can show the code")
        return open_for(table, "phone", sender, context)

    return [Item("phone", "Phone", open_menu)] if context.phone_gateways() else []


def phone_page(table: Table, _context: Context) -> Page:
    title, item_id, label = "Phone", "waiting", "Please wait"
    if table.menu and table.menu.phone_code:
        title, code = table.menu.phone_code
        item_id, label = "code", f"Code {code}"
    return Page(title, "phone", [Item(item_id, label, lambda _: with_home_menu(table))])


def show_code(table: Table, answer: PhoneCode, sender: str, context: Context) -> Table:
    if sender not in context.phone_gateways():
        raise Refusal("not_allowed", "only a gateway that offers `phone` can give a code")
    if table.menu is None or table.menu.name != "phone":
        raise Refusal("not_allowed", "no code is wanted")
    return replace(table, menu=replace(table.menu, phone_code=(plain(answer.address), answer.code)))
