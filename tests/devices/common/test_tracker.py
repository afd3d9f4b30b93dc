import pytest
from msgspec.structs import replace

from glowboard.devices.common.tracker import MAX_SYNCS_PER_SECOND, Tracker
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import Catalog, Presence, encode
from glowboard.protocol.state import Clock, TimeControl
from glowboard.protocol.topics import Route

STATE, ENGINE = Route("state", "main"), Route("engine", id="engine")
CATALOG = Route("catalog", id="engine")


def hear(tracker, route, message, retained=True):
    tracker.hear(route, Message("", encode(message), retained), now=0)
    return tracker.view("main").trouble


@pytest.fixture
def tracker(table):
    tracker = Tracker(["main"], now=0)
    tracker.connect(now=0)
    hear(tracker, STATE, table.state)
    return tracker


def test_a_retained_state_counts_only_while_its_engine_is_heard(tracker):
    assert tracker.view("main").trouble == "engine"
    assert hear(tracker, ENGINE, Presence(online=True, heartbeat=10)) is None
    tracker.tick(now=30)
    assert tracker.view("main").trouble == "engine"


def test_an_engine_that_came_back_without_the_table_does_not_serve_it(tracker):
    hear(tracker, ENGINE, Presence(online=True))
    assert hear(tracker, CATALOG, Catalog(("den",), ())) == "engine"
    assert hear(tracker, CATALOG, Catalog(("den", "main"), ())) is None


def test_after_a_reconnection_it_asks_until_it_hears_a_live_state(tracker, table):
    tracker.disconnect()
    assert tracker.view("main").trouble == "broker"
    tracker.connect(now=10)
    assert [tracker.tick(now) for now in (10.5, 11, 12, 13)] == [[], ["main"], [], ["main"]]
    assert hear(tracker, STATE, table.state, retained=False) is None
    assert tracker.tick(now=100) == []


def test_a_state_that_cannot_be_read_is_trouble_and_is_logged_once(tracker, table, caplog):
    hear(tracker, ENGINE, Presence(online=True))
    broken = replace(table.state, phase="tea")
    assert [hear(tracker, STATE, broken, retained=False) for _ in "12"] == ["unreadable"] * 2
    assert tracker.view("main").live is None
    [record] = caplog.records
    assert "'main'" in record.message and "$.phase" in record.message
    assert hear(tracker, STATE, table.state, retained=False) is None


@pytest.mark.parametrize(
    ("running", "retained", "asked"), [(1, True, ["main"]), (None, True, []), (1, False, [])]
)
def test_a_replayed_running_clock_is_asked_for_at_once(tracker, table, running, retained, asked):
    clock = Clock(TimeControl(seconds=60), (60, 60), running)
    hear(tracker, STATE, replace(table.state, clock=clock), retained)
    assert [tracker.tick(now=0), tracker.tick(now=0.1)] == [asked, []]


@pytest.fixture
def hall(table):
    """A thousand tables, shared between two engines."""
    tracker = Tracker([f"t{number}" for number in range(1000)], now=0)
    tracker.connect(now=0)
    for number in range(1000):
        state = replace(table.state, engine=f"e{number % 2}")
        tracker.hear(Route("state", f"t{number}"), Message("", encode(state), True), now=0)
    assert len(tracker.take_changed()) == 1000
    return tracker


def test_a_message_changes_only_the_tables_that_it_concerns(hall, table):
    hall.hear(Route("state", "t7"), Message("", encode(replace(table.state, engine="e0"))), now=0)
    assert hall.take_changed() == {"t7"}
    beat = Message("", encode(Presence(online=True, heartbeat=10)))
    for expected in (499, 0):
        hall.hear(Route("engine", id="e1"), beat, now=0)
        assert len(hall.take_changed()) == expected
    hall.tick(now=30)
    assert len(hall.take_changed()) == 499
    hall.disconnect()
    assert len(hall.take_changed()) == 1000


def test_many_tables_are_asked_for_within_the_engine_s_limit(hall):
    rounds = [hall.tick(now) for now in range(100, 107)]
    assert max(map(len, rounds)) == MAX_SYNCS_PER_SECOND
    assert len(set().union(*rounds)) == 1000
