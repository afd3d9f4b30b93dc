"""A line on the terminal that shows a long command is alive."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

REFRESH_SECONDS = 0.5
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def progress(describe: Callable[[], str]) -> Iterator[None]:
    """Shows nothing for a short job, or when standard error is no terminal."""
    if not sys.stderr.isatty():
        yield
        return
    done, began = threading.Event(), time.monotonic()

    def show() -> None:
        while not done.wait(REFRESH_SECONDS):
            line = f"{describe()}, {time.monotonic() - began:.0f} s (Ctrl+C stops)"
            # The cursor goes back, so that a line of the log replaces this one.
            print(_CLEAR_LINE + line, end="\r", file=sys.stderr, flush=True)
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
