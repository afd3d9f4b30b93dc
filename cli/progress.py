"""A line on the terminal that shows a long command is alive."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.control import Control
from rich.live import Live
from rich.text import Text


@contextmanager
def progress(describe: Callable[[], str]) -> Iterator[None]:
    """Shows nothing when standard error is not a terminal."""
    console, began = Console(stderr=True, force_terminal=sys.stderr.isatty()), time.monotonic()

    def line() -> Group:
        words = f"{describe()}, {time.monotonic() - began:.0f} s (Ctrl+C stops)"
        # Return the cursor to column 0, so that a log line overwrites this line.
        return Group(Text(words, no_wrap=True, end=""), Control.move_to_column(0))

    with Live(console=console, get_renderable=line, transient=True, redirect_stdout=False):
        console.show_cursor()  # Otherwise a killed command would leave the cursor hidden.
        yield
