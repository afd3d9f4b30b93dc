"""The items about the table as a machine: brightness, sound and shutting down."""

from functools import partial

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup.rights import Actor
from glowboard.engine.table.menus.page import Item, Page, open_for, question
from glowboard.engine.table.phases import with_home_menu
from glowboard.engine.table.preferences import adjust
from glowboard.engine.table.table import MenuName, OpenMenu, Step, Table
from glowboard.protocol.inputs import Adjust
from glowboard.protocol.state import Notice

_PERCENTAGES = (100, 75, 50, 25, 10)
# A Pi's lights do not always show that it is off. systemd waits up to 90 s for a stuck service.
_SHUTTING_DOWN = Notice("shutdown", "Shutting down. Unplug in 2 minutes")


def machine_items(table: Table, context: Context) -> list[Item]:
    def opening(name: MenuName, actor: Actor) -> Table:
        return open_for(table, name, actor.sender, context)

    def toggle_sound(_actor: Actor) -> Table:
        return adjust(table, Adjust(sound=not table.preferences.sound))

    brightness = f"{table.preferences.brightness}%"
    items = [
        Item("brightness", "Brightness", partial(opening, "brightness"), brightness),
        Item("sound", "Sound", toggle_sound, "On" if table.preferences.sound else "Off"),
    ]
    if context.can_shut_down:
        shut_down = partial(opening, "shut_down")
        items.append(Item("shut_down", "Shut down", shut_down, controls_only=True))
    return items


def brightness_page(table: Table, _menu: OpenMenu, _context: Context) -> Page:
    def choose(percent: int, _actor: Actor) -> Table:
        closed = with_home_menu(table, "brightness")
        return adjust(closed, Adjust(brightness=percent))

    present = table.preferences.brightness
    steps = sorted({*_PERCENTAGES, present}, reverse=True)
    items = [Item(str(each), f"{each}%", partial(choose, each)) for each in steps]
    return Page("Brightness", "option", items, str(present))


def brightness_in_focus(table: Table) -> int:
    """The LEDs show each step of the Brightness menu before it is chosen."""
    menu = table.menu
    if menu and menu.name == "brightness" and menu.focus:
        return int(menu.focus)
    return table.preferences.brightness


def shut_down_page(table: Table, _menu: OpenMenu, _context: Context) -> Page:
    def shut_down(_actor: Actor) -> Step:
        return Step(replace(table, menu=None, notice=_SHUTTING_DOWN), shuts_down=True)

    page = question("Shut down?", table, "shut_down", shut_down)
    no, yes = page.items
    return page._replace(items=[no, yes._replace(controls_only=True)])
