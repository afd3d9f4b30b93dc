"""What real Mosquitto lets each login do, with the files that `glowboard mosquitto` writes."""

import re
import secrets
import signal
import subprocess

import pytest

from glowboard.protocol.messages import MAX_MESSAGE_BYTES
from tests.support.install import AUDITOR, Guarded, code_block, refused
from tests.support.machine import free_port, program, wait_for
from tests.support.stack import Stack

IDS = ("engine", "ai", "web", "lcd", "box", "far")
KINDS = ("input", "reply", "mirror", "ask", "analysis")
EVERY_TOPIC = {
    *(f"tables/{table}/{kind}" for table in ("main", "other") for kind in ("state", "events")),
    *(f"tables/{t}/{kind}/{id}" for t in ("main", "other") for kind in KINDS for id in IDS),
    *(f"{kind}/{id}" for kind in ("devices", "engines") for id in IDS),
    *(f"engines/{id}/catalog" for id in IDS),
}


def matching(pattern):
    return {topic for topic in EVERY_TOPIC if re.fullmatch(pattern, topic)}


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("access")) as stack:
        broker = Guarded(stack)
        broker.run("add", "box")
        broker.run("add", "far", "--table", "other")
        broker.add_auditor()
        yield broker.start()


def passed_on(sender, hearer, marker_topic):
    """Which of all topics get from one client to the other. The marker is known to get through."""
    word = secrets.token_hex(8).encode() + b"!"
    for topic in EVERY_TOPIC:
        sender.publish(topic, word)
    sender.publish(marker_topic, b"end " + word)
    hearer.wait_on(marker_topic, lambda heard: heard == b"end " + word)
    return {topic.removeprefix("glowboard/") for topic, heard in hearer.messages if heard == word}


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ("box", "devices/box|tables/main/input/box"),
        ("far", "devices/far|tables/other/input/far"),
        ("lcd", "devices/lcd|tables/main/(input|mirror)/lcd"),
        ("ai", "devices/ai|tables/main/(input|analysis)/ai"),
        ("web", "devices/web|tables/main/(input|ask)/web"),
        ("engine", "engines/engine(/catalog)?|tables/main/(state|events|reply/.*)"),
    ],
)
def test_a_login_publishes_only_as_itself_and_only_the_engine_a_state(broker, name, allowed):
    allowed = matching(allowed)
    assert passed_on(broker.client(name), broker.client(AUDITOR), min(allowed)) == allowed


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ("far", r"devices/far|engines/.*|tables/other/(state|events|reply/far)"),
        ("ai", r"devices/ai|engines/.*|tables/main/(state|events|reply/ai|ask/.*)"),
        ("web", r"(devices|engines)/.*|tables/main/(state|events|reply/web|(mirror|analysis)/.*)"),
        ("engine", r"(devices|engines)/.*|tables/main/input/.*"),
    ],
)
def test_a_login_hears_only_its_own_table(broker, name, allowed):
    allowed = matching(allowed)
    assert passed_on(broker.client(AUDITOR), broker.client(name), min(allowed)) == allowed


def test_the_login_of_the_whole_table_covers_no_other_device_or_table(broker):
    written = passed_on(broker.client("table"), broker.client(AUDITOR), "devices/ai")
    assert {"tables/main/state", "tables/main/mirror/lcd", "tables/main/ask/web"} <= written
    assert not written & matching("tables/other/.*|devices/(box|far)|.*/input/(box|far)")


def test_nobody_gets_in_without_a_login_and_a_wrong_password_is_not_shown(broker):
    stack = broker.stack
    assert "needs a user name and password" in refused(stack, "engine", "--broker", stack.url)
    wrong = {"GLOWBOARD_BROKER_PASSWORD": "hunter2"}
    url = f"mqtt://lcd@127.0.0.1:{stack.port}"
    message = refused(stack, "device", "lcd", "--broker", url, env=wrong)
    assert "refused the password of 'lcd'" in message and "hunter2" not in message


def test_the_largest_message_passes(broker):
    web = broker.client("web")
    broker.client("ai").publish("tables/main/analysis/ai", b"x" * MAX_MESSAGE_BYTES)
    assert len(web.wait_on("tables/main/analysis/ai")) == MAX_MESSAGE_BYTES


def test_more_retained_states_than_mosquitto_queues_by_default_all_arrive(broker):
    sender = broker.client(AUDITOR, filters=["nothing"])
    for table in range(1500):
        sent = sender.paho.publish(f"many/{table}/state", "{}", 1, retain=True)
    sent.wait_for_publish()
    hearer = broker.client(AUDITOR, filters=["many/#"])
    hearer.wait(lambda: len(hearer.messages) == 1500, "every state")


def test_a_box_plays_with_what_add_printed_until_its_login_is_removed(bare_stack):
    broker = Guarded(bare_stack).start()
    bare_stack.settings(broker.broker_section)
    bare_stack.start_engine()
    printed = dict(re.findall(r"(?m)^    (\w+) +(\S+)", broker.run("add", "box")))
    assert printed["address"].endswith(f":{bare_stack.port}")
    broker.process.send_signal(signal.SIGHUP)
    broker.process.wait_output("Reloading config")
    login = printed["username"], printed["password"]
    box = bare_stack.client("box", login=login, filters=[printed["subscribe"]])
    box.paho.publish(printed["publish"], "ok")
    box.wait_state(lambda state: state["phase"] == "setup")

    broker.run("remove", "box")
    broker.process.send_signal(signal.SIGHUP)
    wait_for(lambda: not box.paho.is_connected(), "the box to be thrown out")
    url = "mqtt://{}:{}@127.0.0.1:{}".format(*login, bare_stack.port)
    assert "refused the password" in refused(bare_stack, "device", "lcd", "--broker", url)


def test_an_ai_that_is_confined_to_another_table_does_not_get_this_ones_seat(bare_stack):
    bare_stack.settings("[tables.main]\n[tables.other]\n[devices.ai]")
    broker = Guarded(bare_stack)
    broker.run("add", "aaron", "--role", "ai", "--table", "other")
    broker.add_auditor()
    client = broker.start().client(AUDITOR)

    def through(login):
        return "--broker", "mqtt://{}:{}@127.0.0.1:{}".format(*broker.login(login), bare_stack.port)

    bare_stack.start_engine(*through("engine"))
    bare_stack.start_device("ai", *through("ai"))
    bare_stack.start_device("ai", "--id", "aaron", *through("aaron"))
    client.wait_online("ai")
    client.wait_on("devices/aaron", lambda presence: presence.get("tables") == ["other"])
    client.do("new_match", first=2, players=[{}, {"kind": "computer", "level": "easy"}])
    assert client.wait_state(lambda state: state["moves"])["players"][1]["device"] == "ai"


def test_a_wireless_button_reaches_the_table_under_another_prefix(bare_stack):
    settings = """
        [devices.buttons]
        driver = "mqtt"
        match.ok = { topic = "stat/+/RESULT", value = "SINGLE" }
        [broker]
        prefix = "glowboard/attic"
    """
    bare_stack.settings(settings)
    broker = Guarded(bare_stack)
    broker.run("add", "tasmota", "--topic", "stat/box/#")
    assert "glowboard/attic/tables/main/input/box" in broker.run("add", "box")
    bare_stack.settings(settings + broker.broker_section.removeprefix("[broker]"))
    broker.start()
    play = bare_stack.start("play")
    play.wait_output("Glowboard is ready")
    box, button = broker.client("box"), broker.client("tasmota")
    button.paho.publish("stat/box/RESULT", "SINGLE")
    box.wait_on("attic/tables/main/state", lambda state: state["phase"] == "setup")
    assert play.stop() == 0
    assert broker.login("table")[1] not in play.output


def test_tls_with_the_documented_certificates_is_verified(bare_stack):
    stack, port = bare_stack, free_port()
    broker = Guarded(stack)
    program("openssl")
    script = code_block("access.md", "openssl").replace("192.168.1.20", "127.0.0.1")
    subprocess.run(["sh", "-ec", script], cwd=stack.folder, check=True, capture_output=True)
    assert "Logins" in stack.run("mosquitto", "init", "--tls-port", port).stdout
    conf = (broker.folder / "broker/mosquitto.conf").read_text()
    assert f"listener {stack.port} 127.0.0.1\n" in conf and f"listener {port}\n" in conf
    assert re.search(rf"mqtts://\S+:{port}", broker.run("add", "box"))
    broker.start().process.wait_output("running")

    login = f'[broker]\nusername = "engine"\npassword_file = "{broker.folder}/logins/engine"\n'
    stack.settings(login)
    by_address, by_other_name = f"mqtts://127.0.0.1:{port}", f"mqtts://localhost:{port}"
    assert "is not trusted" in refused(stack, "engine", "--broker", by_address)
    stack.settings(f'{login}ca_file = "{broker.folder}/ca.crt"')
    assert "Hostname mismatch" in refused(stack, "engine", "--broker", by_other_name)
    stack.start_engine("--broker", by_address)
    assert broker.client("box").press("ok")["phase"] == "setup"
