"""The threads that search."""

import logging
import threading
import time
from collections.abc import Callable, Hashable

log = logging.getLogger(__name__)


class WorkerPool:
    """Runs tasks in order on a few threads. A task replaces a waiting one that has the same key.

    The threads are daemons, so that a game that never returns cannot keep the process alive.
    """

    def __init__(self, name: str, threads: int) -> None:
        self._waiting: dict[Hashable, Callable[[], None]] = {}
        self._changed = threading.Condition()
        self._open = True
        self._threads = [
            threading.Thread(target=self._work, name=name, daemon=True) for _ in range(threads)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, key: Hashable, task: Callable[[], None]) -> None:
        with self._changed:
            self._waiting[key] = task
            self._changed.notify()

    def close(self, seconds: float) -> None:
        """Drop the waiting tasks, and wait up to `seconds` for the running ones."""
        with self._changed:
            self._open = False
            self._changed.notify_all()
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or not self._open)
                if not self._open:
                    return
                task = self._waiting.pop(next(iter(self._waiting)))
            try:
                task()
            except Exception:
                log.exception("a search failed")
