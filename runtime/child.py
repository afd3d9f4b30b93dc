"""One of the processes that `play` keeps running."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

from glowboard.cli.main import ERROR_PREFIX

STEADY_SECONDS = 10.0
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 30.0
_REMEMBERED_LINES = 200


def pause_before_restart(quick_deaths: int) -> float:
    return float(min(FIRST_PAUSE_SECONDS * 2 ** min(quick_deaths, 16), LONGEST_PAUSE_SECONDS))


class Child:
    """An `essential` child is one without which there is no table."""

    def __init__(
        self,
        name: str,
        arguments: Sequence[str],
        *,
        essential: bool = False,
        owns_terminal: bool = False,
    ) -> None:
        self.name = name
        self.essential = essential
        self.owns_terminal = owns_terminal
        self.process: subprocess.Popen[bytes] | None = None
        self.start_at: float | None = 0.0
        self.last_words = ""
        self.quick_deaths = 0
        self._arguments = arguments
        self._started_at = 0.0
        self._said: set[str] = set()
        self._relay: threading.Thread | None = None

    def start(
        self, environment: Mapping[str, str], lifeline: int, log: Callable[[str], None], now: float
    ) -> None:
        self.start_at, self._started_at, self.last_words = None, now, ""
        # -P keeps the working folder off the import path, where a user's files could shadow ours.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "glowboard.cli", *self._arguments],
            env=environment,
            pass_fds=[lifeline],
            stdin=None if self.owns_terminal else subprocess.DEVNULL,
            stdout=None if self.owns_terminal else subprocess.PIPE,
            stderr=subprocess.PIPE if self.owns_terminal else subprocess.STDOUT,
            # Ctrl-C must reach `play` alone, so that it can stop the parts in order.
            process_group=None if self.owns_terminal else 0,
        )
        output = self.process.stdout or self.process.stderr
        self._relay = threading.Thread(target=self._pass_on, args=[output, log], daemon=True)
        self._relay.start()

    def exit_status(self) -> int | None:
        """The status of a process that has just ended, once all that it said has been read."""
        if self.process is None or (status := self.process.poll()) is None:
            return None
        self._end_group()
        if self._relay:
            self._relay.join(timeout=1)
        self.process = None
        return status

    def plan_restart(self, now: float) -> None:
        if now - self._started_at >= STEADY_SECONDS:
            self.quick_deaths = 0
        self.start_at = now + pause_before_restart(self.quick_deaths)
        self.quick_deaths += 1

    def ask_to_stop(self) -> None:
        if self.process:
            self.process.terminate()

    def finish(self, patience: float) -> None:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(max(patience, 0))
            self.process.kill()
            self.process.wait()
            self.exit_status()

    def _end_group(self) -> None:
        """What a child started, such as a chess engine, goes with it."""
        if self.process and not self.owns_terminal:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def _pass_on(self, output: IO[bytes], log: Callable[[str], None]) -> None:
        """A child that keeps failing says the same each time: pass that on only once."""
        old_news = self._said if self.quick_deaths > 1 else set()
        self._said, verdict = set(), False
        with output:
            for raw in output:
                line = raw.decode(errors="replace").rstrip()
                if verdict:
                    self.last_words += f" {line}"
                    continue
                verdict = line.startswith(ERROR_PREFIX)
                self.last_words = line.removeprefix(ERROR_PREFIX)
                if len(self._said) < _REMEMBERED_LINES:
                    self._said.add(line)
                if not verdict and line not in old_news:
                    log(f"{self.name}: {line}")
