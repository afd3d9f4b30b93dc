"""What every menu is made of."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.table import MenuName, OpenMenu, Step, Table
from glowboard.protocol.state import Menu, SeatNumber

MENU_SECONDS = 30
PHONE_SECONDS = 120

Action = Callable[[str], Step | Table]


class Item(NamedTuple):
    """`action` takes the sender who chose the item."""

    label: str
    action: Action
    detail: str = ""


class Page(NamedTuple):
    """`opens_on` is the label in focus until someone steps away from it."""

    title: str
    kind: str
    items: Sequence[Item]
    opens_on: str | None = None
    seat: SeatNumber | None = None

    def in_focus(self, menu: OpenMenu) -> int:
        labels = [item.label for item in self.items]
        return next(
            (labels.index(each) for each in (menu.focus, self.opens_on) if each in labels), 0
        )

    def shown(self, menu: OpenMenu) -> Menu:
        labels = tuple([item.label for item in self.items])
        details = tuple([item.detail for item in self.items])
        details = details if any(details) else ()
        return Menu(
            self.title, labels, self.in_focus(menu), self.kind, details, self.seat, menu.owner
        )


def open_for(table: Table, name: MenuName, sender: str, context: Context) -> Table:
    """Open a menu that belongs to the sender and closes by itself."""
    seconds = PHONE_SECONDS if name == "phone" else MENU_SECONDS
    return replace(table, menu=OpenMenu(name, owner=sender, closes_at=context.now + seconds))
