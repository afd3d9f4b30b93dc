"""A process for work that could hang or hold up the engine: a game's code, or many ratings."""

import faulthandler
import os
import pickle
import selectors
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, TypeVar

from glowboard.games.child_process import ChildProcess, connect_to_parent
from glowboard.protocol.errors import Refusal, UserError

T = TypeVar("T")

START_SECONDS = 20
_NICENESS = 5


class WorkerLost(Exception):
    """The work took too long or ended the process. The next call starts another."""


class Worker:
    """Starts when it is first called. One thread may call it, and any may stop it."""

    def __init__(self) -> None:
        self._child: ChildProcess | None = None

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        """Call a module's function there. Raises its `Refusal`, or `WorkerLost`."""
        try:
            child = self._child or ChildProcess(["-m", __name__], stdout=subprocess.DEVNULL)
            self._child = child
            child.send(pickle.dumps((seconds, function, arguments)))
            # The worker ends itself on time. This is for one that does not get that far.
            with selectors.DefaultSelector() as selector:
                selector.register(child.reports, selectors.EVENT_READ)
                if not selector.select(START_SECONDS + seconds):
                    raise EOFError
            refusal, result = pickle.load(child.reports)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.stop()
            raise WorkerLost from None
        if refusal:
            raise Refusal(*refusal)
        answer: T = result
        return answer

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            child.reports.close()


def _serve(requests: BinaryIO, reports: BinaryIO) -> None:
    os.nice(_NICENESS)
    with suppress(EOFError, OSError):
        while True:
            seconds, function, arguments = pickle.load(requests)
            # This also logs the line at which a game hangs.
            faulthandler.dump_traceback_later(seconds, exit=True)
            try:
                pickle.dump((None, function(*arguments)), reports)
            except Refusal as refusal:
                pickle.dump(((refusal.code, refusal.message), None), reports)
            except UserError as error:
                pickle.dump((("storage", str(error)), None), reports)
            reports.flush()
            faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve(*connect_to_parent(*map(int, sys.argv[1:])))
