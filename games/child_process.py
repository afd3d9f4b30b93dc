"""A process for other people's code, which may hang or die: its parent's end, and its own.

It has a process group to itself, so that whatever it starts is ended with it.
"""

import fcntl
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, BinaryIO

from glowboard.games.faults import dumped_stacks, place_in


class ChildProcess:
    """Runs `python ARGUMENTS`, and adds the descriptors that `connect_to_parent` takes.

    Any `extra` descriptors follow those. Whoever reads `reports` closes it.
    """

    def __init__(self, arguments: Sequence[str], extra: Sequence[int] = (), **options: Any) -> None:
        (their_requests, requests), (reports, their_reports) = os.pipe(), os.pipe()
        their_lifeline, self._lifeline = os.pipe()
        self._requests, self.reports = os.fdopen(requests, "wb"), os.fdopen(reports, "rb")
        theirs = their_requests, their_reports, their_lifeline
        try:
            # -P keeps the working folder off the import path.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-u", *arguments, *map(str, (*theirs, *extra))],
                stdin=subprocess.DEVNULL,
                pass_fds=(*theirs, *extra),
                start_new_session=True,
                **options,
            )
        except OSError:
            self.reports.close()
            self._close()
            raise
        finally:
            for descriptor in theirs:
                os.close(descriptor)

    def send(self, request: bytes) -> None:
        with suppress(OSError):  # the end of `reports` tells of its death
            self._requests.write(request)
            self._requests.flush()

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._close()

    def _close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        os.close(self._lifeline)


class StackFile:
    """Pass its `descriptor` to a child that calls `record_stack_in`, to learn where it ended."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self.descriptor = self._file.fileno()

    def close(self) -> str:
        """Returns the game's method and line, if the child wrote a stack with one."""
        with self._file as file:
            file.seek(0)
            stacks = dumped_stacks(file.read().decode(errors="replace"))
        return next(filter(None, map(place_in, stacks)), "")


def connect_to_parent(requests: int, reports: int, lifeline: int) -> tuple[BinaryIO, BinaryIO]:
    """The child's streams. Its group is killed when `lifeline` closes, as the parent dies."""
    for descriptor in (requests, reports, lifeline):
        os.set_inheritable(descriptor, False)
    if sys.platform == "linux":
        # The kernel sends the signal, so it works even on code that is stuck in C.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()
    return os.fdopen(requests, "rb"), os.fdopen(reports, "wb")
