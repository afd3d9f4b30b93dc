"""A bot's process, as its parent sees it: started, asked, interrupted and replaced."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

import msgspec

from glowboard.bots.runner import Chosen, Loaded, Mistake, Question, Report, Setup
from glowboard.games.child_process import ChildProcess
from glowboard.protocol.broker import PASSWORD_VARIABLE
from glowboard.protocol.messages import encode

LOAD_SECONDS = 20
INTERRUPT_SECONDS = 0.2
_MAX_REPORT_BYTES = 64 * 1024
# -B leaves no __pycache__ among people's bots.
_RUNNER = ("-B", "-m", "glowboard.bots.runner")

_decode_report = msgspec.json.Decoder(Report).decode


class BotProcess:
    """`wake` is called, from another thread, when there is something to collect.

    A bot that fails to load is not tried again until `reload`: `load_fault` says why.
    """

    def __init__(self, setup: Setup, wake: Callable[[], None]) -> None:
        self.games: tuple[str, ...] = ()
        self.load_fault: Mistake | None = None
        self._setup = setup
        self._wake = wake
        self._child: _Child | None = None
        self._load_by: float | None = None

    def prepare(self, now: float) -> bool:
        """Start it if need be. Returns whether it has loaded, or has failed to."""
        if self.load_fault:
            return True
        if self._child is None:
            self._child, self._load_by = _Child(self._setup, self._wake), now + LOAD_SECONDS
        if self._load_by is None:
            return True
        report = self._child.receive()
        if isinstance(report, Loaded):
            self.games, self._load_by = report.games, None
        elif isinstance(report, Mistake):
            self.load_fault = report
        elif now > self._load_by:
            self.load_fault = Mistake(f"took over {LOAD_SECONDS} s to load", self.interrupt())
        if self.load_fault:
            self.close()
        return self._load_by is None

    def ask(self, question: Question) -> None:
        """Call only when it is prepared, and has answered or been interrupted."""
        if self._child:
            self._child.send_line(question)

    def answer(self) -> Chosen | Mistake | None:
        report = self._child.receive() if self._child else self.load_fault
        if isinstance(report, Mistake) and report.fatal:
            self.close()
        return None if isinstance(report, Loaded) else report

    def interrupt(self) -> str:
        """Stop its thinking, by force if need be. Returns the line that it was at, if known."""
        if self._child is None:
            return ""
        self._child.process.send_signal(signal.SIGINT)
        report = self._child.receive(INTERRUPT_SECONDS)
        if report is None or (isinstance(report, Mistake) and report.fatal):
            self.close()
        return report.place if isinstance(report, Mistake) else ""

    def reload(self) -> None:
        self.close()
        self.load_fault = None

    def close(self) -> None:
        if self._child:
            self._child.kill()
        self._child = self._load_by = None


class _Child(ChildProcess):
    def __init__(self, setup: Setup, wake: Callable[[], None]) -> None:
        output = None if setup.may_print else subprocess.DEVNULL
        secrets = (PASSWORD_VARIABLE, "GLOWBOARD_BROKER")
        env = {name: value for name, value in os.environ.items() if name not in secrets}
        super().__init__(_RUNNER, env=env, stdout=output, stderr=output)
        self._reports: SimpleQueue[Report] = SimpleQueue()
        threading.Thread(target=self._read, args=[wake], daemon=True).start()
        self.send_line(setup)

    def send_line(self, message: Setup | Question) -> None:
        self.send(encode(message) + b"\n")

    def receive(self, seconds: float = 0) -> Report | None:
        try:
            return self._reports.get(timeout=seconds)
        except Empty:
            return None

    def _read(self, wake: Callable[[], None]) -> None:
        with self.reports as lines, suppress(msgspec.MsgspecError, UnicodeError):
            while line := lines.readline(_MAX_REPORT_BYTES):
                self._reports.put(_decode_report(line))
                wake()
        self._reports.put(Mistake(f"died: {self._cause_of_death()}", fatal=True))
        wake()

    def _cause_of_death(self) -> str:
        try:
            status = self.process.wait(1)
        except subprocess.TimeoutExpired:
            return "it broke its pipe"
        return signal.strsignal(-status) or "a signal" if status < 0 else f"exit status {status}"
