"""The terminal: it shows the grid's and the LCD's mirrors, and its keys are the buttons."""

from pathlib import Path

from msgspec import Struct

from glowboard.devices import Device, Session

# Files in the data folder, written by `play` and by the web device.
PROBLEM_FILE = "play-problem.txt"
JOIN_FILE = "join-url.txt"


class TerminalSettings(Struct, frozen=True):
    """`grid` and `lcd` name the displays to show, at a table that has several of a kind."""

    grid: str | None = None
    lcd: str | None = None


def read_join_url(data: Path) -> str | None:
    return read_line(data / JOIN_FILE)


def read_line(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip() or None
    except OSError:
        return None


def _run(settings: TerminalSettings, session: Session) -> None:
    from glowboard.devices.terminal.app import run

    run(settings, session)


DEVICE = Device(settings=TerminalSettings, role="controller", run=_run, needs_terminal=True)
