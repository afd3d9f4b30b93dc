"""How work is shared, with stand-ins for the processes and time passed in."""

from collections import deque

import pytest

from glowboard.devices.ai import pool as limits
from glowboard.devices.ai.pool import Pool, Work
from glowboard.search.tasks import Answer, Ready, Task, Working


class Process:
    def __init__(self):
        self.reports, self.request, self.ended = deque([Ready()]), None, False

    def send(self, request):
        self.request = request
        self.reports.append(Working())

    def end(self):
        self.ended = True

    def end_after_fault(self, hung):
        self.end()
        return "hung"


class Rig:
    """Every game but `stuck` answers at its deadline."""

    def __init__(self, cores=2):
        self.processes, self.answers, self.now = [], {}, 0
        self.pool = Pool(self._start, cores)

    def _start(self):
        self.processes.append(Process())
        return self.processes[-1]

    @property
    def alive(self):
        return [each for each in self.processes if not each.ended]

    def ask(self, table, lane="deep", game="fine", seconds=0.95):
        def note(answer):
            self.answers[table] = (self.now, answer.error)

        work = Work(Task(game, None), lane, seconds, note, self.now + 1.5 * seconds, str(table))
        self.pool.submit(work, self.now)
        self.pool.step(self.now)
        return work

    def run(self, seconds, tick=0.005):
        for _ in range(round(seconds / tick)):
            self.now += tick
            for process in self.alive:
                request = process.request
                if request and request.deadline <= self.now and request.task.game != "stuck":
                    process.request = None
                    process.reports.append(Answer(move="a1"))
            self.pool.step(self.now)


@pytest.mark.parametrize("cores", [1, 2, 4])
def test_thirty_tables_use_every_core_and_are_answered_within_twice_the_limit(cores):
    rig = Rig(cores)
    for table in range(30):
        rig.ask(table)
    rig.run(2)
    assert (len(rig.answers), len(rig.processes)) == (30, cores)


def test_a_move_waits_for_no_review_or_tree_and_a_quick_one_for_no_deep_one():
    rig = Rig(cores=1)
    for lane in ("review", "review", "tree", "deep"):
        rig.ask(lane, lane, seconds=0.95 if lane == "deep" else 10)
    rig.ask("quick", "quick", seconds=0.2)
    rig.run(1)
    assert rig.answers.keys() == {"deep", "quick"}


def test_a_game_that_hangs_holds_up_others_once_and_briefly():
    rig = Rig(cores=1)
    rig.ask("first", game="stuck")
    rig.ask("neighbour")
    rig.run(2)
    assert rig.answers.keys() == {"neighbour"}
    rig.run(3)
    assert rig.answers["first"][1] == "stuck hung"
    assert rig.processes[0].ended
    for table in ("again", "and again"):
        rig.ask(table, game="stuck")
    rig.ask("later")
    rig.run(1)
    assert "later" in rig.answers


def test_a_search_that_still_looks_at_its_budget_is_given_longer():
    rig = Rig()
    rig.ask("loading", game="stuck")
    while not rig.answers:
        rig.processes[0].reports.append(Working())
        rig.run(1, tick=1)
    assert rig.now == pytest.approx(limits.MAX_OVERTIME_SECONDS, abs=2)


def test_workers_start_when_needed_and_end_when_long_idle():
    rig = Rig()
    rig.run(1, tick=1)
    assert rig.processes == []
    rig.ask(1)
    rig.ask(2)
    rig.run(limits.SPARE_IDLE_SECONDS + 2, tick=1)
    assert (len(rig.processes), len(rig.alive)) == (2, 1)
    rig.run(limits.IDLE_SECONDS, tick=1)
    assert rig.alive == []


def test_cancelled_work_is_never_answered():
    rig = Rig(cores=1)
    for work in (rig.ask("running"), rig.ask("waiting")):
        rig.pool.cancel(work, 0)
    assert rig.processes[0].request is None
    rig.processes[0].reports.append(Answer(move="a1"))
    rig.run(5, tick=0.5)
    assert (rig.answers, len(rig.alive)) == ({}, 1)
