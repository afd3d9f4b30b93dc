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

from glowboard.games.child_process import ChildProcess, StackFile, connect_to_parent
from glowboard.games.faults import record_stack_in
from glowboard.protocol.errors import Refusal, UserError

T = TypeVar("T")

START_SECONDS = 20
_NICENESS = 5


class WorkerLost(Exception):
    """The work took too long or ended the process. Its text is the game's line, if known."""


class Worker:
    """Starts when it is first called. One thread may call it, and any may stop it."""

    def __init__(self) -> None:
        self._running: tuple[ChildProcess, StackFile] | None = None

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        """Call a module's function there. Raises its `Refusal`, or `WorkerLost`."""
        try:
            child, _ = self._running = self._running or _start()
            child.send(pickle.dumps((seconds, function, arguments)))
            # The worker ends itself on time. This is for one that does not get that far.
            with selectors.DefaultSelector() as selector:
                selector.register(child.reports, selectors.EVENT_READ)
                if not selector.select(START_SECONDS + seconds):
                    raise EOFError
            refusal, result = pickle.load(child.reports)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise WorkerLost(self.stop()) from None
        if refusal:
            raise Refusal(*refusal)
        answer: T = result
        return answer

    def stop(self) -> str:
        """Returns where in a game it had hung or crashed, if it had. The next call starts anew."""
        running, self._running = self._running, None
        if running is None:
            return ""
        child, stack = running
        child.kill()
        child.reports.close()
        return stack.close()


def _start() -> tuple[ChildProcess, StackFile]:
    stack = StackFile()
    return ChildProcess(["-m", __name__], [stack.descriptor], stdout=subprocess.DEVNULL), stack


def _serve(requests: BinaryIO, reports: BinaryIO, stack: int) -> None:
    record_stack_in(stack)
    os.nice(_NICENESS)
    with suppress(EOFError, OSError):
        while True:
            seconds, function, arguments = pickle.load(requests)
            faulthandler.dump_traceback_later(seconds, file=stack, exit=True)
            try:
                pickle.dump((None, function(*arguments)), reports)
            except Refusal as refusal:
                pickle.dump(((refusal.code, refusal.message), None), reports)
            except UserError as error:
                pickle.dump((("storage", str(error)), None), reports)
            reports.flush()
            faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    *pipes, stack_file = map(int, sys.argv[1:])
    _serve(*connect_to_parent(*pipes), stack_file)
