"""Running the command that switches the machine off. Time is passed in."""

import shlex
import subprocess
from math import inf

from glowboard.engine.service.settings import SHUTDOWN_VARIABLE
from glowboard.protocol.errors import UserError

# The displays need a moment to show the notice before they are stopped.
NOTICE_SECONDS = 1.0
# The notice says "Unplug in 2 minutes", so a machine that is still on by then reports a failure.
PATIENCE_SECONDS = 120.0


class Shutdown:
    def __init__(self, command: str) -> None:
        try:
            self._command = shlex.split(command)
        except ValueError as error:
            raise UserError(f"{SHUTDOWN_VARIABLE} is not a command: {error}") from None
        self._starts_at = inf
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def is_possible(self) -> bool:
        return bool(self._command)

    @property
    def has_begun(self) -> bool:
        return self._starts_at < inf

    def begin(self, now: float) -> None:
        self._starts_at = min(self._starts_at, now + NOTICE_SECONDS)

    def advance(self, now: float) -> str | None:
        """Run the command when it is due. If the machine is staying on, returns why, once."""
        failure = self._failure(now) if now >= self._starts_at else None
        if failure:
            if self._process:
                self._process.kill()
                self._process.wait()
            self._starts_at, self._process = inf, None
        return failure

    def _failure(self, now: float) -> str | None:
        program = self._command[0]
        try:
            self._process = self._process or subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL
            )
        except OSError as error:
            return f"{program}: {error.strerror}"
        # A command that a signal ended may have been stopped by the shut-down itself.
        if (status := self._process.poll() or 0) > 0:
            return f"{program} ended with status {status}"
        return "nothing happened" if now >= self._starts_at + PATIENCE_SECONDS else None
