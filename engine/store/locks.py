"""The locks on a data folder.

An engine locks the folder exclusively, and a command takes a shared lock for a moment. Commands
that write also hold the `turn` lock, whether or not an engine is running.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from glowboard.protocol.errors import UserError

TURN_SECONDS = 60.0
RETRY_SECONDS = 0.05
_TURN_FILE = ".writing"


def lock_for_engine(folder: Path) -> int:
    """Waits for any command to finish. Closing the returned descriptor unlocks the folder."""
    descriptor = _open(folder)
    while not _try(descriptor, fcntl.LOCK_EX):
        if not _try(descriptor, fcntl.LOCK_SH):
            os.close(descriptor)
            raise UserError(
                f"another engine is using the data folder {folder}. "
                "Stop that one, or give this one another --data"
            )
        fcntl.flock(descriptor, fcntl.LOCK_UN)
        time.sleep(RETRY_SECONDS)
    return descriptor


@contextmanager
def without_engine(folder: Path) -> Iterator[bool]:
    """Yields True if no engine is running. In that case none can start until the block ends."""
    descriptor = _open(folder)
    try:
        yield _try(descriptor, fcntl.LOCK_SH)
    finally:
        os.close(descriptor)


@contextmanager
def turn(folder: Path, wait_seconds: float = TURN_SECONDS) -> Iterator[None]:
    """No other command writes to the folder's database, or replaces it, until the block ends."""
    os.close(_open(folder))
    path, deadline = folder / _TURN_FILE, time.monotonic() + wait_seconds
    while (descriptor := _take(path)) is None:
        if time.monotonic() >= deadline:
            raise UserError(f"another command is changing {folder}: try again when it has ended")
        time.sleep(RETRY_SECONDS)
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        os.close(descriptor)


def is_turn_taken(folder: Path) -> bool:
    with suppress(FileNotFoundError), (folder / _TURN_FILE).open("rb") as file:
        return not _try(file.fileno(), fcntl.LOCK_SH)
    return False


def _take(path: Path) -> int | None:
    descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o644)
    # Whoever had the turn may have removed this file since it was opened.
    with suppress(FileNotFoundError):
        if _try(descriptor, fcntl.LOCK_EX) and os.path.samestat(os.fstat(descriptor), path.stat()):
            with suppress(OSError):  # The engine's user must read it, whatever root's umask.
                os.fchmod(descriptor, 0o644)
            return descriptor
    os.close(descriptor)
    return None


def _open(folder: Path) -> int:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise UserError(f"cannot use the data folder {folder}: {error.strerror}") from None


def _try(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
