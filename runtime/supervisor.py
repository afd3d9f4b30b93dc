"""Starting child processes, restarting those that die, and stopping them all in order."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import IO, Self

from glowboard.protocol.errors import UserError
from glowboard.runtime.process import ERROR_PREFIX, PARENT_PIPE_VARIABLE, USER_ERROR
from glowboard.runtime.reporter import Reporter

_STOP_TIMEOUT_SECONDS = 4
STEADY_SECONDS = 10.0
SHORTEST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 30.0
_REMEMBERED_LINES = 200


def pause_before_restart(recent_crashes: int) -> float:
    """There is no pause after a first crash, since tables may be waiting."""
    if not recent_crashes:
        return 0
    return float(
        min(SHORTEST_PAUSE_SECONDS * 2 ** min(recent_crashes - 1, 16), LONGEST_PAUSE_SECONDS)
    )


class Child:
    """One supervised process.

    essential: if it exits with a `UserError`, the supervisor raises that error.
    stops_last: it outlives the others, as a broker must to pass on their last messages.
    owns_terminal: it has the keyboard and screen, and quitting it ends the run.
    """

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        essential: bool = False,
        stops_last: bool = False,
        owns_terminal: bool = False,
    ) -> None:
        self.name = name
        self.essential = essential
        self.stops_last = stops_last
        self.owns_terminal = owns_terminal
        self.process: subprocess.Popen[bytes] | None = None
        self.start_at: float | None = 0.0
        self.error_text = ""
        self.recent_crashes = 0
        self._command = command
        self._started_at = 0.0
        self._lines_seen: set[str] = set()
        self._relay: threading.Thread | None = None

    def start(
        self,
        environment: Mapping[str, str],
        parent_pipe: int,
        log: Callable[[str], None],
        now: float,
    ) -> None:
        self.start_at, self._started_at, self.error_text = None, now, ""
        self.process = subprocess.Popen(
            self._command,
            env=environment,
            pass_fds=[parent_pipe],
            stdin=None if self.owns_terminal else subprocess.DEVNULL,
            stdout=None if self.owns_terminal else subprocess.PIPE,
            stderr=subprocess.PIPE if self.owns_terminal else subprocess.STDOUT,
            # Ctrl-C must reach the supervisor alone, so that it can stop the parts in order.
            process_group=None if self.owns_terminal else 0,
        )
        output = self.process.stdout or self.process.stderr
        self._relay = threading.Thread(target=self._relay_output, args=[output, log], daemon=True)
        self._relay.start()

    def exit_status(self) -> int | None:
        """The status of a process that has just ended, once all its output has been read."""
        if self.process is None or (status := self.process.poll()) is None:
            return None
        self._kill_group()
        if self._relay:
            self._relay.join(timeout=1)
        self.process = None
        return status

    def plan_restart(self, now: float) -> None:
        if now - self._started_at >= STEADY_SECONDS:
            self.recent_crashes = 0
        self.start_at = now + pause_before_restart(self.recent_crashes)
        self.recent_crashes += 1

    def ask_to_stop(self) -> None:
        if self.process:
            self.process.terminate()

    def finish(self, timeout: float) -> None:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(max(timeout, 0))
            self.process.kill()
            self.process.wait()
            self.exit_status()

    def _kill_group(self) -> None:
        """Kill the processes that the child started, such as a chess engine."""
        if self.process and not self.owns_terminal:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def _relay_output(self, output: IO[bytes], log: Callable[[str], None]) -> None:
        """Log the child's output, except lines that repeat those of its last failed run."""
        repeats = self._lines_seen if self.recent_crashes > 1 else set()
        self._lines_seen, in_error = set(), False
        with output:
            for raw in output:
                line = raw.decode(errors="replace").rstrip()
                if in_error:
                    self.error_text += f" {line}"
                    continue
                in_error = line.startswith(ERROR_PREFIX)
                self.error_text = line.removeprefix(ERROR_PREFIX)
                if len(self._lines_seen) < _REMEMBERED_LINES:
                    self._lines_seen.add(line)
                if not in_error and line not in repeats:
                    log(f"{self.name}: {line}")


class Supervisor:
    """Call `poll` often. `failed` names the children that cannot start or keep crashing."""

    def __init__(
        self, children: Sequence[Child], environment: Mapping[str, str], reporter: Reporter
    ) -> None:
        self.failed: set[str] = set()
        self._children = children
        self._reporter = reporter
        self._parent_pipe, self._write_end = os.pipe()
        self._environment = {**environment, PARENT_PIPE_VARIABLE: str(self._parent_pipe)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        for last in (False, True):
            group = [child for child in self._children if child.stops_last == last]
            deadline = time.monotonic() + _STOP_TIMEOUT_SECONDS
            for child in group:
                child.ask_to_stop()
            for child in group:
                child.finish(deadline - time.monotonic())
        os.close(self._write_end)
        os.close(self._parent_pipe)

    def poll(self, now: float) -> bool:
        """Start the children that are due. Returns False once the terminal's child quits."""
        for child in self._children:
            status = child.exit_status()
            if status == 0 and child.owns_terminal:
                return False
            if status is not None:
                self._handle_exit(child, status, now)
            if child.start_at is not None and now >= child.start_at:
                child.start(self._environment, self._parent_pipe, self._reporter.log, now)
        return True

    def stop_to_restart(self, names: Collection[str]) -> None:
        """Stop these children and wait for them to end. The next `poll` starts them again."""
        group = [child for child in self._children if child.name in names]
        for child in group:
            child.ask_to_stop()
        for child in group:
            child.finish(_STOP_TIMEOUT_SECONDS)
            child.start_at = 0.0

    def _handle_exit(self, child: Child, status: int, now: float) -> None:
        if child.owns_terminal:
            self._reporter.restore_terminal()
        if status == USER_ERROR:
            if child.essential:
                raise UserError(f"{child.name}: {child.error_text}")
            if child.owns_terminal:
                self._reporter.resume_printing()
            self.failed.add(child.name)
            self._reporter.problem(f"{child.name} cannot start: {child.error_text}")
            return
        child.plan_restart(now)
        if child.recent_crashes > 1:
            self.failed.add(child.name)
        else:
            self._reporter.problem(f"{child.name} stopped ({_cause(child, status)}): restarting it")


def _cause(child: Child, status: int) -> str:
    if status < 0:
        return signal.strsignal(-status) or f"signal {-status}"
    return child.error_text if status and child.error_text else f"exit status {status}"
