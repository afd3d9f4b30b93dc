"""The settings for each make are those in docs/devices.md."""

import json
import re
import tomllib

import msgspec
import pytest

from glowboard.devices.buttons.settings import ButtonSettings, ClickRule
from glowboard.devices.buttons.wireless import Clicks
from glowboard.protocol.connection import Message
from tests.support.machine import ROOT


def documented(make):
    page = (ROOT / "docs" / "devices.md").read_text()
    return re.search(rf"```toml\n(# {make}.*?)```", page, re.DOTALL)[1]


def presses(make, *timed_payloads, retained=()):
    section = tomllib.loads(documented(make))["devices"]["buttons"]
    settings = msgspec.convert(section, ButtonSettings)
    buttons = {
        name: Clicks(each, settings.cooldown) for name, each in settings.match.given().items()
    }
    return [
        name
        for now, payload in timed_payloads
        for name, clicks in buttons.items()
        if clicks.is_click(Message("t", json.dumps(payload).encode(), now in retained), now)
    ]


def test_zigbee2mqtt_sends_four_messages_for_one_click():
    click = [
        {"action": "single", "battery": 100},
        {"action": ""},
        {"action": "single"},
        {"action": None},
    ]
    heard = [(second + at / 50, each) for second in (1, 2) for at, each in enumerate(click)]
    heard += [(3, {"battery": 99}), (4, {"action": "double"}), (5, {"action": "hold"})]
    assert presses("Zigbee2MQTT", *heard) == ["right", "right", "ok", "menu"]


def test_tasmota_shares_its_topic_with_other_results():
    heard = [{"Button1": {"Action": "SINGLE"}}, {"POWER": "ON"}, {"Button1": "SINGLE"}]
    heard += [{"Button2": {"Action": "SINGLE"}}, {"Button2": {"Action": "HOLD"}}]
    assert presses("Tasmota", *enumerate(heard)) == ["right", "ok", "menu"]


def test_a_shelly_repeats_its_last_event():
    heard = [("S", 2), ("S", 2), ("S", 3), ("S", 3), ("SS", 4), ("SS", 4), ("S", 1)]
    timed = [(30 * at, {"event": event, "event_cnt": n}) for at, (event, n) in enumerate(heard)]
    assert presses("Shelly", *timed) == ["right", "right", "ok", "right"]
    assert presses("Shelly", *timed, retained=[0]) == ["right", "ok", "right"]


def test_a_retained_click_is_never_a_press():
    assert presses("Zigbee2MQTT", (0, {"action": "single"}), retained=[0]) == []


def test_with_no_field_the_whole_payload_is_the_value():
    assert Clicks(ClickRule("t", value="ON"), 0).is_click(Message("t", b"on\n", False), 0)


@pytest.mark.parametrize("payload", [b"", b"\xff", b"[]", b"null", b"[" * 100_000, b'{"a": {}}'])
def test_garbage_is_no_click(payload):
    assert not Clicks(ClickRule("t", "a.b", "None"), 0).is_click(Message("t", payload, False), 0)


@pytest.mark.parametrize(
    ("section", "complaint"),
    [
        ({"driver": "mqtt"}, "needs a match"),
        ({"match": {"ok": {"topic": "t", "value": "1"}}}, "add driver"),
        ({"match": {"ok": {"topic": "t"}}}, "value"),
        ({"match": {"ok": {"topic": "a/b+", "value": "1"}}}, "topic"),
    ],
)
def test_a_match_that_cannot_work_is_refused(section, complaint):
    with pytest.raises(msgspec.ValidationError, match=complaint):
        msgspec.convert(section, ButtonSettings)
