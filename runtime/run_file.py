"""The file that a running `play` keeps in its data folder, so that `doctor` can find it."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from glowboard.protocol.messages import decode, encode

FILE_NAME = "play.json"


class RunFile(Struct, frozen=True):
    """`brokers` are addresses without their logins."""

    config: str | None
    brokers: tuple[str, ...]
    embedded: bool


@contextmanager
def holding_run_file(data: Path, contents: RunFile) -> Iterator[None]:
    """The file counts only while it is locked, so one that a crash leaves behind is ignored."""
    with ExitStack() as closing:
        with suppress(OSError, UnicodeError):  # the table can do without it
            file = closing.enter_context((data / FILE_NAME).open("ab", buffering=0))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            file.truncate(0)
            file.write(encode(contents))
        yield


def running_play(data: Path) -> RunFile | None:
    with suppress(OSError), (data / FILE_NAME).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return decode(file.read(), RunFile)
    return None
