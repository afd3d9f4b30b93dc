import pytest

from glowboard.devices.common.tracker import Tracker
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import Catalog, Presence, encode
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
