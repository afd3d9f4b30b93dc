"""A session against a real broker, with the test in the engine's place."""

import pytest
from msgspec import to_builtins

from glowboard.devices import Session
from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import encode
from glowboard.protocol.roster import Roster
from tests.support.machine import wait_for


def session_for(url, tables, data):
    return Session(BrokerSettings(url=url), "pad", "controller", tables, data)


def long_names(count):
    return [f"{number:064}" for number in range(count)]


def test_presses_and_taps_carry_the_turn_but_menu_does_not(stack, table):
    client, turn = stack.client(), table.state.turn
    with session_for(stack.url, ["main"], stack.data) as session:
        heard = []
        for topic_filter in ("glowboard/tables/+/state", "glowboard/tables/+/state", "other/#"):
            session.listen(topic_filter, heard.append)
        assert not session.press("ok") and not session.tap("a1")
        session.start()
        client.wait_online("pad")
        client.publish("tables/main/state", to_builtins(table.state))
        wait_for(lambda: session.view().live and len(heard) >= 2)
        assert session.press("ok", seat=2) and session.press("menu")
        assert session.tap("b2", (3, 3), 1)
        client.wait_on("tables/main/input/pad", lambda sent: sent["type"] == "tap")
    assert [each for each in client.heard("tables/main/input/pad") if each["type"] != "sync"] == [
        {"type": "press", "button": "ok", "seat": 2, "turn": turn},
        {"type": "press", "button": "menu"},
        {"type": "tap", "cell": "b2", "keys": [3, 3], "seat": 1, "turn": turn},
    ]


def test_a_presence_for_1300_tables_with_long_names_is_heard(stack):
    client, roster, tables = stack.client(), Roster(now=0), long_names(1300)
    with session_for(stack.url, tables, stack.data) as session:
        session.start()
        roster.hear("pad", encode(client.wait_online("pad")), now=0)
    assert [member for member, _ in roster.serving(tables[-1])] == ["pad"]


def test_more_tables_than_a_presence_holds_are_refused_at_the_start(tmp_path):
    with pytest.raises(UserError, match="'pad' cannot serve 2000 tables"):
        session_for("mqtt://127.0.0.1:9", long_names(2000), tmp_path)
