"""Writing a file that is never seen half written, even after a power cut."""

import fcntl
import glob
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ABANDONED_SECONDS = 3600


def write_atomically(path: Path, text: str, mode: int = 0o644) -> None:
    with replacing(path, mode) as draft:
        draft.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[Path]:
    """Gives an empty file to fill, which takes the place of `path` if the block raises nothing.

    With no `mode`, it has that of the file that it replaces, or else the usual one.
    """
    _remove_abandoned(path)
    if mode is None and path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    descriptor = os.open(draft, os.O_RDWR | os.O_CREAT | os.O_EXCL, (mode or 0o666) | 0o600)
    try:
        yield draft
        with suppress(PermissionError):  # FAT has no modes or owners
            if mode is not None:
                os.fchmod(descriptor, mode)
            if os.geteuid() == 0:
                # After `sudo glowboard ...`, the table's own user must still be able to use it.
                folder = path.parent.stat()
                os.fchown(descriptor, folder.st_uid, folder.st_gid)
        _sync(descriptor)
        draft.replace(path)
    finally:
        os.close(descriptor)
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # The file is in place, so this is no failure.
        descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _remove_abandoned(path: Path) -> None:
    """A writer that is killed leaves its draft behind."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # On macOS, `fsync` stops at the drive's own cache.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
