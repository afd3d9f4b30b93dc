"""A bot's process, as its parent sees it: started, asked, interrupted and replaced."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

import msgspec

from glowboard.bots.runner import Chosen, Loaded, Mistake, Question, Report, Setup
from glowboard.protocol.broker import PASSWORD_VARIABLE
from glowboard.protocol.messages import encode

LOAD_SECONDS = 20
INTERRUPT_SECONDS = 0.2
_MAX_REPORT_BYTES = 64 * 1024
# -P keeps the working folder off the import path. -B leaves no __pycache__ among people's bots.
_RUNNER = (sys.executable, "-P", "-B", "-u", "-m", "glowboard.bots.runner")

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
            self._child.send(question)

    def answer(self) -> Chosen | Mistake | None:
        report = self._child.receive() if self._child else self.load_fault
        if isinstance(report, Mistake) and report.fatal:
            self.close()
        return None if isinstance(report, Loaded) else report

    def interrupt(self) -> str:
        """Stop its thinking, by force if need be. Returns the line that it was at, if known."""
        if self._child is None:
            return ""
        self._child.signal(signal.SIGINT)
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


class _Child:
    def __init__(self, setup: Setup, wake: Callable[[], None]) -> None:
        (questions, sending), (receiving, reports) = os.pipe(), os.pipe()
        lifeline, self._lifeline = os.pipe()
        its_ends = questions, reports, lifeline
        output = None if setup.may_print else subprocess.DEVNULL
        secrets = (PASSWORD_VARIABLE, "GLOWBOARD_BROKER")
        self._process = subprocess.Popen(
            [*_RUNNER, *map(str, its_ends)],
            env={name: value for name, value in os.environ.items() if name not in secrets},
            pass_fds=its_ends,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        for descriptor in its_ends:
            os.close(descriptor)
        self._questions = os.fdopen(sending, "wb")
        self._reports: SimpleQueue[Report] = SimpleQueue()
        threading.Thread(target=self._read, args=[receiving, wake], daemon=True).start()
        self.send(setup)

    def send(self, message: Setup | Question) -> None:
        with suppress(BrokenPipeError):  # `_read` reports its death
            self._questions.write(encode(message) + b"\n")
            self._questions.flush()

    def receive(self, seconds: float = 0) -> Report | None:
        try:
            return self._reports.get(timeout=seconds)
        except Empty:
            return None

    def signal(self, number: int) -> None:
        self._process.send_signal(number)

    def kill(self) -> None:
        """Also whatever the bot has started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        os.close(self._lifeline)
        with suppress(BrokenPipeError):
            self._questions.close()

    def _read(self, descriptor: int, wake: Callable[[], None]) -> None:
        with os.fdopen(descriptor, "rb") as lines, suppress(msgspec.MsgspecError, UnicodeError):
            while line := lines.readline(_MAX_REPORT_BYTES):
                self._reports.put(_decode_report(line))
                wake()
        self._reports.put(Mistake(f"died: {self._cause_of_death()}", fatal=True))
        wake()

    def _cause_of_death(self) -> str:
        try:
            status = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return "it broke its pipe"
        return signal.strsignal(-status) or "a signal" if status < 0 else f"exit status {status}"
