"""Shares worker processes among tasks, and replaces one that hangs or dies. Time is passed in."""

import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import ceil, inf
from typing import Literal

from glowboard.devices.ai.workers import WorkerProcess
from glowboard.search.tasks import Answer, Logged, Ready, Request, Task, Working

log = logging.getLogger(__name__)

# Every lane can always have one worker, so none waits for another. The move lanes may also share
# one for each core. A game that has lately hung or died is kept to the lane `suspect`.
Lane = Literal["quick", "deep", "tree", "review", "load", "suspect"]
MOVE_LANES: tuple[Lane, ...] = ("quick", "deep")

LATE_SECONDS = 0.5  # past its time, a worker stops counting against its lane
HANG_SECONDS = 3.0  # past its time, and with no look at its budget, it is killed
MAX_OVERTIME_SECONDS = 90.0  # for one that does look, such as a chess engine that is loading
LOAD_SECONDS = 20.0
SUSPECT_SECONDS = 600.0
IDLE_SECONDS = 300.0
SPARE_IDLE_SECONDS = 20.0  # for all but the worker that was used last
MIN_SECONDS = 0.005
MIN_TIME_SHARE = 0.25  # what a search still gets after a slow start of its worker


@dataclass(eq=False)
class Work:
    """A task that gets `seconds`, or fewer if its lane could not otherwise finish by `finish_by`.

    It is given the worker that last served its `table`, if that is free, for what it remembers.
    """

    task: Task
    lane: Lane
    seconds: float
    on_answer: Callable[[Answer], None]
    finish_by: float = inf
    table: str = ""
    cancelled: bool = False


@dataclass(eq=False)
class _Worker:
    """`since` is when it was given its work, or else when it became idle."""

    process: WorkerProcess
    since: float
    ready: bool = False
    work: Work | None = None
    table: str = ""
    seconds: float = 0
    deadline: float = inf
    worked_at: float | None = None

    def late_at(self) -> float:
        return self.deadline + LATE_SECONDS if self.ready else inf

    def hung_at(self) -> float:
        if self.worked_at is None:
            return self.since + LOAD_SECONDS
        quiet_since = max(self.deadline, self.worked_at)
        return min(quiet_since + HANG_SECONDS, self.deadline + MAX_OVERTIME_SECONDS)


class Pool:
    """One thread uses it: call `step` after any change, when woken, and at the time it returns."""

    def __init__(self, start_process: Callable[[], WorkerProcess], cores: int) -> None:
        self._start_process = start_process
        self._cores = cores
        self._max_workers = 2 * cores + 4
        self._workers: list[_Worker] = []
        self._waiting: dict[Lane, dict[Work, None]] = {}
        self._suspect_until: dict[str, float] = {}

    def submit(self, work: Work, now: float) -> None:
        if work.lane in MOVE_LANES and now < self._suspect_until.get(work.task.game, -inf):
            work.lane = "suspect"
        self._waiting.setdefault(work.lane, {})[work] = None

    def cancel(self, work: Work, now: float) -> None:
        work.cancelled = True
        self._waiting[work.lane].pop(work, None)
        for worker in self._workers:
            if worker.work is work:
                worker.process.send(None)
                worker.deadline = min(worker.deadline, now)

    def warm_up(self, now: float) -> None:
        """Have a worker ready, since a move will soon be wanted."""
        if not self._workers:
            with suppress(OSError):  # the move will report it
                self._add_worker(now)

    def is_holding_up(self, lane: Lane, now: float) -> bool:
        """Whether the lane has work that is waiting, or running and not yet late."""
        return bool(self._waiting.get(lane) or self._running(now)[lane])

    def step(self, now: float) -> float:
        for worker in list(self._workers):
            self._hear(worker, now)
        for lane in list(self._waiting):
            self._dispatch(lane, now)
        idle = sorted((each for each in self._workers if not each.work), key=lambda w: w.since)
        times = []
        for worker in idle:
            ends_at = worker.since + (IDLE_SECONDS if worker is idle[-1] else SPARE_IDLE_SECONDS)
            if ends_at <= now:
                self._workers.remove(worker)
                worker.process.end()
            times.append(ends_at)
        for worker in self._workers:
            times += (worker.late_at(), worker.hung_at()) if worker.work else ()
        return min((time for time in times if time > now), default=inf)

    def close(self) -> None:
        while self._workers:
            self._workers.pop().process.end()

    def _hear(self, worker: _Worker, now: float) -> None:
        while worker.process.reports:
            match worker.process.reports.popleft():
                case None:
                    self._remove_faulty(worker, now, hung=False)
                    return
                case Ready():
                    worker.ready = True
                    worker.deadline = max(worker.deadline, now + MIN_TIME_SHARE * worker.seconds)
                case Working():
                    worker.worked_at = now
                case Logged(level, text):
                    log.log(level, "%s", text)
                case Answer() as answer if work := worker.work:
                    if answer.final:
                        worker.work, worker.since = None, now
                    if not work.cancelled:
                        work.on_answer(answer)
        if worker.work and now >= worker.hung_at():
            self._remove_faulty(worker, now, hung=True)

    def _remove_faulty(self, worker: _Worker, now: float, hung: bool) -> None:
        self._workers.remove(worker)
        fault = worker.process.end_after_fault(hung)
        if (work := worker.work) is None:
            log.warning("an idle worker %s", fault)
            return
        game = work.task.game
        self._suspect_until[game] = now + SUSPECT_SECONDS
        for lane in MOVE_LANES:
            for other in [each for each in self._waiting.get(lane, ()) if each.task.game == game]:
                del self._waiting[lane][other]
                self.submit(other, now)
        if work.cancelled:
            log.error("%s %s", game, fault)
        else:
            work.on_answer(Answer(error=f"{game} {fault}"))

    def _running(self, now: float) -> Counter[Lane]:
        return Counter(
            each.work.lane
            for each in self._workers
            if each.work and (now < each.late_at() or each.work.lane == "suspect")
        )

    def _dispatch(self, lane: Lane, now: float) -> None:
        waiting, width = self._waiting[lane], self._cores if lane in MOVE_LANES else 1
        while waiting:
            running = self._running(now)
            has_spare_core = sum(running[each] for each in MOVE_LANES) < self._cores
            if running[lane] and not (lane in MOVE_LANES and has_spare_core):
                return
            work = min(waiting, key=lambda each: each.finish_by)
            try:
                worker = self._free_worker(work.table, now)
            except OSError as error:
                del waiting[work]
                work.on_answer(Answer(error=f"no worker could be started: {error.strerror}"))
                continue
            if worker is None:
                return
            fair_share = (work.finish_by - now) / ceil(len(waiting) / width)
            seconds = max(MIN_SECONDS, min(work.seconds, fair_share))
            del waiting[work]
            worker.work, worker.table, worker.since, worker.worked_at = work, work.table, now, None
            worker.seconds, worker.deadline = seconds, now + seconds
            worker.process.send(Request(work.task, worker.deadline, MIN_TIME_SHARE * seconds))

    def _free_worker(self, table: str, now: float) -> _Worker | None:
        if idle := [each for each in self._workers if not each.work]:
            return max(idle, key=lambda each: (each.table == table, each.since))
        return self._add_worker(now) if len(self._workers) < self._max_workers else None

    def _add_worker(self, now: float) -> _Worker:
        self._workers.append(_Worker(self._start_process(), now))
        return self._workers[-1]
