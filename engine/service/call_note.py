"""A file that names the game being called, so that the next engine knows what ended this one.

Its first line is the call and the version of the game's file, or is empty. If the process crashes
or a timer ends it, Python's `faulthandler` adds the stacks further down. It is never synced: it
need not survive a power cut.
"""

import faulthandler
import json
import os
import re
import signal
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from glowboard.games.faults import Call, Frame, dumped_stacks, games_own
from glowboard.games.file_stamp import Stamp

FILE_NAME = "game-call.txt"
_STACKS_OFFSET = 16_384
_CRASH = re.compile(r"Fatal Python error: (.*)")


class Death(NamedTuple):
    """`crash` is its kind, if it was one. With no `frames` either, the cause is unknown."""

    call: Call
    crash: str | None
    frames: list[Frame]
    stamp: Stamp


@lru_cache(maxsize=64)
def _line(call: Call | None, stamp: Stamp) -> bytes:
    return f"{json.dumps([call, stamp]) if call else ''}\n".encode()


class CallNote:
    """The file is made at the first call of a plug-in. Without it, the engine still works."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._descriptor: int | None = None

    def write(self, call: Call | None, stamp: Stamp = None) -> None:
        with suppress(OSError):
            if self._descriptor is None and call:
                self._descriptor = self._open()
            if self._descriptor is not None:
                os.pwrite(self._descriptor, _line(call, stamp), 0)

    def close(self) -> None:
        if self._descriptor is not None:
            faulthandler.disable()
            faulthandler.unregister(signal.SIGPROF)
            os.close(self._descriptor)
            self._descriptor = None
            with suppress(OSError):
                self._path.unlink()

    def take_death(self) -> Death | None:
        """What the last process left, if it ended within a call."""
        try:
            text = self._path.read_text("ascii", "replace")
            self._path.unlink()
            call, stamp = msgspec.convert(json.loads(text.partition("\n")[0]), tuple[Call, Stamp])
        except (OSError, ValueError, msgspec.MsgspecError):
            return None
        stacks = dumped_stacks(text[_STACKS_OFFSET:])
        frames = next(filter(games_own, stacks), None) or max(stacks, key=len)
        crash = _CRASH.search(text)
        return Death(call, crash[1] if crash else None, frames, stamp)

    def _open(self) -> int:
        descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        os.lseek(descriptor, _STACKS_OFFSET, os.SEEK_SET)
        faulthandler.enable(descriptor)
        faulthandler.register(signal.SIGPROF, descriptor, chain=True)
        return descriptor
