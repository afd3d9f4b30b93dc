"""What every menu is made of."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup.rights import Actor
from glowboard.engine.table.phases import with_home_menu
from glowboard.engine.table.table import MenuName, OpenMenu, Step, Table
from glowboard.protocol.inputs import AnyInput
from glowboard.protocol.state import Menu, SeatNumber

MENU_SECONDS = 30
PHONE_SECONDS = 120

Chosen = Step | Table | AnyInput
Action = Callable[[Actor], Chosen] | AnyInput


class Item(NamedTuple):
    """`id` is for programs and `label` for people. `action` is an input or a function."""

    id: str
    label: str
    action: Action
    detail: str = ""
    controls_only: bool = False


class Page(NamedTuple):
    """`opens_on` is the id in focus until someone steps away from it."""

    title: str
    kind: str
    items: Sequence[Item]
    opens_on: str | None = None
    seat: SeatNumber | None = None

    def in_focus(self, menu: OpenMenu) -> int:
        ids = [item.id for item in self.items]
        return next((ids.index(each) for each in (menu.focus, self.opens_on) if each in ids), 0)

    def shown(self, menu: OpenMenu) -> Menu:
        details = tuple([item.detail for item in self.items])
        return Menu(
            title=self.title,
            items=tuple([item.label for item in self.items]),
            index=self.in_focus(menu),
            kind=self.kind,
            details=details if any(details) else (),
            seat=self.seat,
            owner=menu.owner,
            id=menu.name,
            ids=tuple([item.id for item in self.items]),
            controls_only=tuple([item.id for item in self.items if item.controls_only]),
        )


def open_for(
    table: Table, name: MenuName, sender: str, context: Context, seat: SeatNumber | None = None
) -> Table:
    """Open a menu that belongs to the sender and closes by itself."""
    closes_at = context.now + (PHONE_SECONDS if name == "phone" else MENU_SECONDS)
    return replace(table, menu=OpenMenu(name, owner=sender, seat=seat, closes_at=closes_at))


def question(title: str, table: Table, yes_id: str, on_yes: Action, detail: str = "") -> Page:
    """A page that asks first, and opens on No. `detail` says what comes of Yes."""
    stay = Item("resume", "No", lambda _: with_home_menu(table))
    return Page(title, "confirm", [stay, Item(yes_id, "Yes", on_yes, detail)])
