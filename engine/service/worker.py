"""A process for work that could hang or hold up the engine: a game's code, or many ratings."""

import faulthandler
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from glowboard.protocol.errors import Refusal, UserError

T = TypeVar("T")

START_SECONDS = 20
_NICENESS = 5


class WorkerLost(Exception):
    """The work took too long or ended the process. The next call starts another."""


class Worker:
    """Starts when it is first called. One thread may use it."""

    def __init__(self) -> None:
        self._running: tuple[subprocess.Popen[bytes], Connection[Any, Any]] | None = None

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        """Call a module's function there. Raises its `Refusal`, or `WorkerLost`."""
        try:
            pipe = self._start() if self._running is None else self._running[1]
            pipe.send((seconds, function, arguments))
            # The worker ends itself on time, even if the engine is gone. This is a second line.
            if not pipe.poll(START_SECONDS + seconds):
                raise EOFError
            refusal, result = pipe.recv()
        except (EOFError, OSError):
            self.stop()
            raise WorkerLost from None
        if refusal:
            raise Refusal(*refusal)
        answer: T = result
        return answer

    def stop(self) -> None:
        if running := self._running:
            self._running = None
            running[0].kill()
            running[0].wait()

    def _start(self) -> "Connection[Any, Any]":
        ours, theirs = Pipe()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        self._running = process, ours
        return ours


def _serve(pipe: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(_NICENESS)
    with suppress(EOFError, OSError):
        while True:
            seconds, function, arguments = pipe.recv()
            # This also logs the line at which a game hangs.
            faulthandler.dump_traceback_later(seconds, exit=True)
            try:
                pipe.send((None, function(*arguments)))
            except Refusal as refusal:
                pipe.send(((refusal.code, refusal.message), None))
            except UserError as error:
                pipe.send((("storage", str(error)), None))
            faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
