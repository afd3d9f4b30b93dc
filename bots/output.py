"""Keeping what a tournament's bot prints, for its author."""

import os
import threading
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 1024 * 1024


def keep_in(path: Path) -> int:
    """A descriptor to print to, which the caller closes. The file appears with the first output."""
    reading, writing = os.pipe()
    threading.Thread(target=_copy, args=(reading, path), daemon=True).start()
    return writing


def _copy(reading: int, path: Path) -> None:
    """Keeps reading past the limit or on a full disk, so that printing never blocks the bot."""
    with open(reading, "rb", buffering=0) as pipe:
        while printed := pipe.read(65536):
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab") as file:
                    file.write(printed[: max(0, MOST_BYTES - file.tell())])
