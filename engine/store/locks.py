"""The lock on a data folder: an engine holds it alone, and commands share it for a moment."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glowboard.protocol.errors import UserError

_RETRY_SECONDS = 0.05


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
        time.sleep(_RETRY_SECONDS)
    return descriptor


@contextmanager
def without_engine(folder: Path) -> Iterator[bool]:
    """Gives whether no engine is running. If so, none starts until the block ends."""
    descriptor = _open(folder)
    try:
        yield _try(descriptor, fcntl.LOCK_SH)
    finally:
        os.close(descriptor)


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
