"""The terminal: it shows the grid's and the LCD's mirrors, and its keys are the buttons."""

from msgspec import Struct

from glowboard.devices import Device
from glowboard.devices.common.lazy import lazy


class TerminalSettings(Struct, frozen=True):
    """`grid` and `lcd` name the displays to show, at a table that has several of a kind."""

    grid: str | None = None
    lcd: str | None = None


DEVICE = Device(
    settings=TerminalSettings, role="controller", run=lazy(__name__, "app.run"), needs_terminal=True
)
