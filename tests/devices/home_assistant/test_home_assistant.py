import json
import shlex
from textwrap import dedent

import pytest

from glowboard.devices import FakeSession, View, sample_state
from glowboard.devices.home_assistant import DEVICE, bridge
from glowboard.devices.home_assistant.entities import input_for
from glowboard.devices.home_assistant.settings import HomeAssistantSettings
from glowboard.protocol.connection import Message
from glowboard.protocol.inputs import Adjust, Press
from tests.support.displays import WIN
from tests.support.install import Guarded, code_block

BASE = "homeassistant/glowboard/glowboard-main"
CONFIG = "homeassistant/device/glowboard/glowboard-main/config"


def served(*steps):
    DEVICE.run(HomeAssistantSettings(), session := FakeSession(steps))
    return session


def payloads(session, topic):
    return [each.payload for each in session.published if each.topic == topic]


def test_values_and_the_event_follow_a_game(table):
    steps = [table.send("new_match", players=[{"name": "{{ Zoë }}"}, {}]), table.press("right")]
    session = served(*steps, table.play(*WIN), *table.events)
    playing, won = map(json.loads, payloads(session, f"{BASE}/state"))
    assert (playing["turn"], playing["score_1"]) == ("{{ Zoë }}", 0)
    assert (won["turn"], won["score_1"], won["phase"]) == (None, 1, "game_over")
    (event,) = (each for each in session.published if each.topic == f"{BASE}/game_over")
    assert not event.retained
    assert json.loads(event.payload).items() >= {"event_type": "win", "winner": "{{ Zoë }}"}.items()


def test_a_table_is_unavailable_and_takes_no_command_without_its_engine():
    state = sample_state()
    session = served(state, View(state, "engine"), (f"{BASE}/set/press", b"ok"), state)
    assert payloads(session, f"{BASE}/availability") == [b"online", b"offline", b"online"]
    assert session.sent == []


def test_it_announces_again_when_home_assistant_starts():
    status = [("homeassistant/status", word) for word in (b"offline", b"online")]
    assert len(payloads(served(sample_state(), *status), CONFIG)) == 2


def test_a_retained_command_is_not_obeyed():
    assert served(sample_state(), Message(f"{BASE}/set/press", b"ok", retained=True)).sent == []


def test_it_says_what_to_run_when_the_broker_blocks_its_topics(caplog, monkeypatch):
    monkeypatch.setattr(bridge, "ECHO_SECONDS", -1)
    served((f"{BASE}/availability", b"online"))
    assert not caplog.messages
    served(sample_state())
    assert "glowboard mosquitto init" in caplog.text


@pytest.mark.parametrize(
    ("command", "payload", "meant"),
    [
        ("press", b"OK\n", Press("ok")),
        ("brightness", b"40.0", Adjust(brightness=40)),
        ("sound", b"OFF", Adjust(sound=False)),
        *(("brightness", each, None) for each in (b"0", b"101", b"nan", b"inf", b"", b"\xff")),
        ("press", b"resign", None),
        ("other", b"ok", None),
    ],
)
def test_commands(command, payload, meant):
    assert input_for(command, payload) == meant


def test_the_documented_logins_carry_every_message_and_the_will(bare_stack):
    stack = bare_stack
    stack.settings("[devices.home_assistant]")
    broker = Guarded(stack)
    stack.settings(dedent(broker.broker_section) + "[devices.home_assistant]")
    broker.run(*shlex.split(code_block("home-assistant.md", "--watch").splitlines()[1])[2:])
    hass = broker.start().client("hass", filters=["homeassistant/#", "glowboard/#"])
    device = stack.start_device("home_assistant")
    stack.start_engine()
    config = hass.wait(lambda: hass.latest.get(CONFIG))
    presence, availability = (each["topic"] for each in config["availability"])
    hass.wait(lambda: hass.latest.get(availability) == b"online")
    brightness = config["components"]["brightness"]
    hass.paho.publish(brightness["command_topic"], "40")
    hass.wait(lambda: hass.latest[brightness["state_topic"]]["brightness"] == 40)
    device.kill_group()
    hass.wait(lambda: hass.latest[presence]["online"] is False)
    assert {topic for topic in hass.latest if topic.startswith("glowboard/")} == {presence}
