"""Which of the AI's tasks gets a host next, and for how long. Time is passed in."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, inf
from typing import Any, Literal

from glowboard.games.check.faults import GameFault
from glowboard.host.faults import Fault, OurFault
from glowboard.host.loader import GameSpec
from glowboard.host.pool import Pool
from glowboard.host.process import Host
from glowboard.protocol.errors import Refusal, UserError
from glowboard.search import tasks

log = logging.getLogger(__name__)

# A lane is a queue of tasks. Each can always use one host (a child process), so no lane waits for
# another. The move lanes may also share one host per core. The moves of a game that has recently
# hung or crashed go in the lane `suspect`.
Lane = Literal["quick", "deep", "tree", "review", "suspect"]
MOVE_LANES: tuple[Lane, ...] = ("quick", "deep")

LATE_SECONDS = 0.5  # a task that overruns by this much no longer holds up its lane
HANG_SECONDS = 4.0  # a plug-in that is silent this long past its time limit has hung
SUSPECT_SECONDS = 600.0
MIN_SECONDS = 0.005


@dataclass(eq=False)
class Work:
    """A task that gets `seconds`, or fewer if its lane could not otherwise finish by `finish_by`.

    It runs on the host that last served its `table` if that is free, to reuse the host's caches.
    `on_end` is called after the last answer, with the fault's message or None.
    """

    task: Callable[..., Any]
    spec: GameSpec
    arguments: tuple[Any, ...]
    lane: Lane
    seconds: float
    finish_by: float = inf
    table: str = ""
    on_answer: Callable[[Any], None] = lambda _answer: None
    on_end: Callable[[str | None], None] = lambda _fault: None
    late_at: float = inf
    cancelled: bool = False


class Lanes:
    """Call `step` after any change, when a busy host has I/O, and at the time `step` returned."""

    def __init__(self, setup: tasks.Setup, cores: int, new_host: Callable[[], Host] = Host) -> None:
        self._setup, self._cores = setup, cores
        self._pool = Pool(new_host, width=1, most=2 * cores + 4)
        self._running: dict[Host, Work | None] = {}
        self._waiting: dict[Lane, dict[Work, None]] = {}
        self._suspect_until: dict[str, float] = {}

    @property
    def busy_hosts(self) -> list[Host]:
        return list(self._running)

    def submit(self, work: Work, now: float) -> None:
        if work.lane in MOVE_LANES and now < self._suspect_until.get(work.spec.id, -inf):
            work.lane = "suspect"
        self._waiting.setdefault(work.lane, {})[work] = None

    def cancel(self, work: Work) -> None:
        work.cancelled = True
        self._waiting[work.lane].pop(work, None)
        for host, running in self._running.items():
            if running is work:
                host.cancel()

    def warm_up(self, now: float) -> None:
        """Have a host ready, since a move will soon be wanted."""
        is_wanted = not (len(self._pool) or any(self._waiting.values()))
        if is_wanted and (host := self._pool.free_host("", now)):
            try:
                host.ask(inf, tasks.warm_up)
                self._running[host] = None
            except OurFault as fault:
                log.warning("%s", fault)

    def step(self, now: float) -> float:
        for host, work in list(self._running.items()):
            self._hear(host, work, now)
        for lane in list(self._waiting):
            self._dispatch(lane, now)
        return self._pool.end_idle(now)

    def close(self) -> None:
        self._pool.close()

    def _hear(self, host: Host, work: Work | None, now: float) -> None:
        fault = None
        try:
            while answer := host.poll():
                if work and not work.cancelled and answer.value is not None:
                    work.on_answer(answer.value)
        except (Refusal, UserError) as error:
            fault = str(error)
        except Fault as error:
            fault = GameFault(work.spec.id if work else "a host", error.located()).message
            if work and error.is_stuck:
                self._suspect(work.spec.id, now)
        if host.is_busy:
            if work and work.late_at == inf and host.has_begun:
                work.late_at = now + work.seconds + LATE_SECONDS
            return
        del self._running[host]
        if work and not work.cancelled:
            work.on_end(fault)
        elif fault:
            log.error("%s", fault)

    def _suspect(self, game: str, now: float) -> None:
        self._suspect_until[game] = now + SUSPECT_SECONDS
        for lane in MOVE_LANES:
            for other in [each for each in self._waiting.get(lane, ()) if each.spec.id == game]:
                del self._waiting[lane][other]
                self.submit(other, now)

    def _dispatch(self, lane: Lane, now: float) -> None:
        waiting, width = self._waiting[lane], self._cores if lane in MOVE_LANES else 1
        # A host that is warming up will be ready sooner than a new one.
        while waiting and None not in self._running.values():
            running = Counter(
                each.lane
                for each in self._running.values()
                if each and (now < each.late_at or each.lane == "suspect")
            )
            has_spare_core = sum(running[each] for each in MOVE_LANES) < self._cores
            if running[lane] and not (lane in MOVE_LANES and has_spare_core):
                return
            work = min(waiting, key=lambda each: each.finish_by)
            if (host := self._pool.free_host(work.table, now)) is None:
                return
            fair_share = (work.finish_by - now) / ceil(len(waiting) / width)
            work.seconds = seconds = max(MIN_SECONDS, min(work.seconds, fair_share))
            del waiting[work]
            limit = inf if work.spec.source.is_trusted else seconds + HANG_SECONDS
            allowance = tasks.Allowance(now, seconds)
            try:
                host.ask(limit, work.task, work.spec, self._setup, allowance, *work.arguments)
                self._running[host] = work
            except OurFault as fault:
                work.on_end(fault.message)
