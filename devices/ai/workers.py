"""One worker process, as the AI sees it. `search/worker.py` is the other end."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import msgspec

from glowboard.search.blame import blame, dumped_stack
from glowboard.search.tasks import Answer, Report, Request, Setup

_STACK_SECONDS = 0.2
_decode = msgspec.json.Decoder(Report).decode


class WorkerProcess:
    """`reports` fills on a thread of its own, which calls `wake`. None means that it has ended.

    It has a process group to itself, so that whatever a solver starts is ended with it.
    """

    def __init__(self, setup: Setup, wake: Callable[[], None]) -> None:
        self.reports: deque[Report | None] = deque()
        self._stack = tempfile.TemporaryFile()  # noqa: SIM115
        their_requests, requests = os.pipe()
        reports, their_reports = os.pipe()
        their_lifeline, self._lifeline = os.pipe()
        self._requests = os.fdopen(requests, "wb")
        theirs = (their_requests, their_reports, their_lifeline, self._stack.fileno())
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", "glowboard.search.worker", *map(str, theirs)],
                stdin=subprocess.DEVNULL,
                pass_fds=theirs,
                start_new_session=True,
            )
        except OSError:
            os.close(reports)
            self._close()
            raise
        finally:
            for descriptor in theirs[:3]:
                os.close(descriptor)
        threading.Thread(target=self._read, args=(reports, wake), daemon=True).start()
        self.send(setup)

    def send(self, message: Setup | Request | None) -> None:
        """None cancels its task."""
        with suppress(OSError):  # its end is reported soon
            self._requests.write(pickle.dumps(message))
            self._requests.flush()

    def end(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._close()

    def end_after_fault(self, hung: bool) -> str:
        """End it, and say what its game did, in words that can follow the game's id."""
        if hung:
            self._process.send_signal(signal.SIGUSR1)  # it writes its stack, and dies
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_STACK_SECONDS)
        self._stack.seek(0)
        place = blame(dumped_stack(self._stack.read().decode(errors="replace")))
        self.end()
        if hung:
            return f"hung{place}"
        status = self._process.returncode
        how = f"status {status}" if status >= 0 else signal.strsignal(-status)
        return f"ended its process{place}: {how}"

    def _close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        os.close(self._lifeline)
        self._stack.close()

    def _read(self, reports: int, wake: Callable[[], None]) -> None:
        with os.fdopen(reports, "rb") as lines:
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
