"""Keeping a table's processes alive, and taking them all down with it."""

import os
import signal
import time
from collections.abc import Mapping, Sequence
from typing import Self

from glowboard.cli.main import USER_ERROR
from glowboard.protocol.errors import UserError
from glowboard.runtime.child import Child
from glowboard.runtime.reporter import Reporter
from glowboard.runtime.stopping import LIFELINE_VARIABLE

_PATIENCE_SECONDS = 4


class Supervisor:
    def __init__(
        self, children: Sequence[Child], environment: Mapping[str, str], reporter: Reporter
    ) -> None:
        self.failed: set[str] = set()
        self._children = children
        self._reporter = reporter
        self._lifeline, self._held_end = os.pipe()
        self._environment = {**environment, LIFELINE_VARIABLE: str(self._lifeline)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        """The broker goes last, so that the others can say goodbye through it."""
        brokers = [child for child in self._children if child.name == "broker" and child.essential]
        for group in ([child for child in self._children if child not in brokers], brokers):
            deadline = time.monotonic() + _PATIENCE_SECONDS
            for child in group:
                child.ask_to_stop()
            for child in group:
                child.finish(deadline - time.monotonic())
        os.close(self._held_end)
        os.close(self._lifeline)

    def tend(self, now: float) -> bool:
        """Start and restart what is due. Returns False once the terminal has been quit."""
        for child in self._children:
            status = child.exit_status()
            if status == 0 and child.owns_terminal:
                return False
            if status is not None:
                self._mourn(child, status, now)
            if child.start_at is not None and now >= child.start_at:
                child.start(self._environment, self._lifeline, self._reporter.log, now)
        return True

    def _mourn(self, child: Child, status: int, now: float) -> None:
        if child.owns_terminal:
            self._reporter.restore_terminal()
        if status == USER_ERROR:
            if child.essential:
                raise UserError(f"{child.name}: {child.last_words}")
            if child.owns_terminal:
                self._reporter.take_back_terminal()
            self.failed.add(child.name)
            self._reporter.problem(f"{child.name} cannot start: {child.last_words}")
            return
        child.plan_restart(now)
        if child.quick_deaths > 1:
            self.failed.add(child.name)
        else:
            self._reporter.problem(f"{child.name} stopped ({_cause(child, status)}): restarting it")


def _cause(child: Child, status: int) -> str:
    if status < 0:
        return signal.strsignal(-status) or f"signal {-status}"
    return child.last_words if status and child.last_words else f"exit status {status}"
