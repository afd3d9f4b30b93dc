"""Measuring the time that a process really got."""

from contextlib import suppress
from math import inf

TICK_SECONDS, SHORTEST_TICK_SECONDS = 0.05, 0.01


class Meter:
    """Adds up the time that a process spends computing, or waiting of its own accord.

    It leaves out waits for a processor or a disk, and any time for which it was frozen.
    The first tick only takes a baseline. An answer that comes before it costs no measurement.
    """

    def __init__(self, pid: int, now: float, limit: float = inf) -> None:
        self.seconds = 0.0
        self._tick = min(TICK_SECONDS, max(limit / 10, SHORTEST_TICK_SECONDS))
        self.due = now + self._tick
        self._pid = pid
        self._last: tuple[float, float] | None = None

    def skip(self, now: float) -> None:
        self.due, self._last = now + self._tick, None

    def tick(self, now: float) -> None:
        import psutil  # Most processes never have to wait this long for a host.

        self.due = now + self._tick
        with suppress(psutil.Error):
            process = psutil.Process(self._pid)
            cpu, status = sum(process.cpu_times()[:2]), process.status()
            if self._last:
                elapsed, used = now - self._last[0], cpu - self._last[1]
                if psutil.LINUX:
                    is_asleep = status == psutil.STATUS_SLEEPING
                else:  # macOS calls a sleeping process "running".
                    is_asleep = status != psutil.STATUS_STOPPED and used < self._tick / 10
                # Only one tick of sleep is certain: both processes may have been frozen.
                self.seconds += min(elapsed, max(used, self._tick * is_asleep))
            self._last = now, cpu
