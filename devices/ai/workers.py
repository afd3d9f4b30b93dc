"""One worker process, as the AI sees it. `search/worker.py` is the other end."""

import pickle
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import msgspec

from glowboard.games.child_process import ChildProcess, StackFile
from glowboard.search.tasks import Answer, Report, Request, Setup

_STACK_SECONDS = 0.2
_decode = msgspec.json.Decoder(Report).decode


class WorkerProcess:
    """`reports` fills on a thread of its own, which calls `wake`. None means that it has ended."""

    def __init__(self, setup: Setup, wake: Callable[[], None]) -> None:
        self.reports: deque[Report | None] = deque()
        self._stack = StackFile()
        self._child = ChildProcess(["-m", "glowboard.search.worker"], [self._stack.descriptor])
        self._process = self._child.process
        threading.Thread(target=self._read, args=[wake], daemon=True).start()
        self.send(setup)

    def send(self, message: Setup | Request | None) -> None:
        """None cancels its task."""
        self._child.send(pickle.dumps(message))

    def end(self) -> None:
        self._child.kill()
        self._stack.close()

    def end_after_fault(self, hung: bool) -> str:
        """End it, and say what its game did, in words that can follow the game's id."""
        if hung:
            self._process.send_signal(signal.SIGUSR1)  # it writes its stack, and dies
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_STACK_SECONDS)
        self._child.kill()
        place = self._stack.close()
        status = self._process.returncode
        how = f"status {status}" if status >= 0 else signal.strsignal(-status)
        fault = "hung" if hung else f"ended its process: {how}"
        return f"{fault} ({place})" if place else fault

    def _read(self, wake: Callable[[], None]) -> None:
        with self._child.reports as lines:
            for line in lines:
                if not line.endswith(b"\n"):
                    break
                try:
                    self.reports.append(_decode(line))
                except msgspec.DecodeError as error:
                    self.reports.append(Answer(error=f"the game gave a wrong value: {error}"))
                wake()
        self.reports.append(None)
        wake()
