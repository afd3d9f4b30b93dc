"""The terminal: it shows the grid's and the LCD's mirrors, and its keys are the buttons."""

from msgspec import Struct

from glowboard.devices import Device, Session


class TerminalSettings(Struct, frozen=True):
    """`grid` and `lcd` name the displays to show, at a table that has several of a kind."""

    grid: str | None = None
    lcd: str | None = None


def _run(settings: TerminalSettings, session: Session) -> None:
    from glowboard.devices.terminal.app import run

    run(settings, session)


DEVICE = Device(
    settings=TerminalSettings, role="controller", run=_run, gateway=True, needs_terminal=True
)
