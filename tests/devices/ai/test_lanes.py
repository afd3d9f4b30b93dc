"""How work is shared, with stand-ins for the processes and time passed in."""

import pytest

from glowboard.devices.ai.lanes import Lanes, Work
from glowboard.host import pool as limits
from glowboard.host.faults import Fault
from glowboard.host.loader import GameSpec, Source
from glowboard.host.process import Answer
from glowboard.search.tasks import Setup


class FakeHost:
    """Every game but `stuck` answers at its deadline."""

    is_busy = ended = is_cancelled = False
    has_begun = True

    def __init__(self, rig):
        self._rig = rig

    def ask(self, limit, _task, spec, _setup, allowance):
        self.is_busy, self._is_stuck = True, spec.id == "stuck"
        deadline = allowance.begun + allowance.seconds
        self._ends_at = self._rig.now + limit if self._is_stuck else deadline

    def poll(self):
        if not self.is_busy or self._rig.now < self._ends_at:
            return None
        self.is_busy = False
        if self._is_stuck:
            raise Fault("it hung", how="hung")
        return Answer("a1", True)

    def cancel(self):
        self.is_cancelled = True

    def close(self):
        self.ended = True


class Rig:
    def __init__(self, cores=2):
        self.processes, self.answers, self.now = [], {}, 0
        self.pool = Lanes(Setup(), cores, self._start)

    def _start(self):
        self.processes.append(FakeHost(self))
        return self.processes[-1]

    @property
    def alive(self):
        return [each for each in self.processes if not each.ended]

    def ask(self, table, lane="deep", game="fine", seconds=0.95):
        def note(fault):
            self.answers[table] = (self.now, fault)

        spec = GameSpec(Source(game, b""), game, {})
        work = Work(
            None, spec, (), lane, seconds, self.now + 1.5 * seconds, str(table), on_end=note
        )
        self.pool.submit(work, self.now)
        self.pool.step(self.now)
        return work

    def run(self, seconds, tick=0.005):
        for _ in range(round(seconds / tick)):
            self.now += tick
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
    assert rig.answers["first"][1] == "stuck failed: it hung"
    for table in ("again", "and again"):
        rig.ask(table, game="stuck")
    rig.ask("later")
    rig.run(1)
    assert "later" in rig.answers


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
        rig.pool.cancel(work)
    assert rig.processes[0].is_cancelled
    rig.run(5, tick=0.5)
    assert (rig.answers, len(rig.alive)) == ({}, 1)
