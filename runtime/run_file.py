"""The file that a running `play` keeps in its data folder, so that `doctor` can find it."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from glowboard.protocol.messages import decode, encode

FILE_NAME = "play.json"
# `play FILE.py` keeps this run file in the usual data folder, since its own folder is temporary.
TRY_OUT_FILE = "try-out.json"


class RunFile(Struct, frozen=True):
    """`brokers` are addresses without their logins."""

    config: str | None
    brokers: tuple[str, ...]
    embedded: bool


@contextmanager
def holding_run_file(data: Path, contents: RunFile, name: str = FILE_NAME) -> Iterator[None]:
    """The file counts only while it is locked, so one that a crash leaves behind is ignored."""
    with ExitStack() as closing:
        with suppress(OSError, UnicodeError):  # the table can run without this file
            data.mkdir(parents=True, exist_ok=True)
            file = closing.enter_context((data / name).open("ab", buffering=0))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            file.truncate(0)
            file.write(encode(contents))
        yield


def running_play(data: Path, name: str = FILE_NAME) -> RunFile | None:
    with suppress(OSError), (data / name).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return decode(file.read(), RunFile)
    return None
