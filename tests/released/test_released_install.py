"""Today's parts, started by the systemd units and held to the ACL that the release wrote."""

import re
import shlex
import sys

from tests.support import release
from tests.support.fake_pi import FakePi
from tests.support.install import on_loopback, private_web
from tests.support.machine import PATIENCE_SECONDS, is_listening, program, wait_for

DEVICES = ("neopixel_grid", "lcd", "buttons", "ai", "web")
OK = 13


def run_released(stack, *arguments):
    process = stack.spawn(release.python(), "-P", "-m", "glowboard.cli", *arguments, name="release")
    assert process.wait(PATIENCE_SECONDS) == 0, process.output
    return process.output


def install_released(stack):
    """Set up the classic build as the release did. Returns each unit's text by its part's id."""
    program("mosquitto")
    settings, _ = private_web((release.source() / "config/classic.toml").read_text())
    stack.settings(settings)
    advice = run_released(stack, "mosquitto", "init", "--mqtt-port", stack.port)
    stack.settings(settings + re.search(r"\[broker\].*?\n\n", advice, re.DOTALL)[0])
    run_released(stack, "service", "--user", "daemon", "--mosquitto", "deploy/mosquitto")
    conf = stack.folder / "deploy/mosquitto/broker/mosquitto.conf"
    conf.write_text(on_loopback(conf.read_text()))
    units = (stack.folder / "deploy/systemd").glob("*.service")
    return {unit.stem.rpartition("-")[2]: unit.read_text() for unit in units}


def start_upgraded(stack, name, unit, env):
    """Run a unit as systemd would once its Python has today's code."""
    lines = re.findall(r"(?m)^Environment=(.*)$", unit)
    variables = dict(shlex.split(line)[0].split("=", 1) for line in lines)
    words = shlex.split(re.search(r"(?m)^ExecStart=(.*)$", unit)[1])
    if name != "mosquitto":
        assert words[0] == str(release.python())
        words[0] = sys.executable
    return stack.spawn(*words, name=name, env=variables | env)


def test_the_classic_build_still_plays_after_an_upgrade(bare_stack):
    stack, pi = bare_stack, FakePi(bare_stack.folder, lcd="pcf8574")
    units = install_released(stack)
    assert set(units) == {"mosquitto", "engine", *DEVICES}
    del stack.env["GLOWBOARD_CONFIG"], stack.env["GLOWBOARD_DATA"]

    def login(name):
        return name, (stack.folder / "deploy/mosquitto/logins" / name).read_text().strip()

    def environment(name):
        """A part's own login allows the least. The LCD keeps the table's, from the settings."""
        if name == "lcd":
            return pi.env
        url = "mqtt://{}:{}@127.0.0.1:{}".format(*login(name), stack.port)
        return pi.env | {"GLOWBOARD_BROKER": url}

    broker = start_upgraded(stack, "mosquitto", units.pop("mosquitto"), {})
    wait_for(lambda: is_listening(stack.port), "Mosquitto")
    parts = [start_upgraded(stack, name, unit, environment(name)) for name, unit in units.items()]
    client = stack.client("terminal", login=login("table"))
    for device in DEVICES:
        client.wait_online(device)
    wait_for(lambda: "Play" in pi.lcd.lines()[1], "the welcome")
    pi.push(OK)
    client.wait_state(lambda state: state["phase"] == "setup")
    wait_for(lambda: any(map(any, pi.leds())), "the LEDs")
    client.wait_mirror("neopixel_grid")

    players = [{"kind": "computer", "level": "easy"}, {"name": "Ada"}]
    wait_for(lambda: client.send("new_match", players=players)["ok"], "the AI")
    client.wait_state(lambda state: len(state["moves"]) == 1)
    wait_for(lambda: "Ada" in "".join(pi.lcd.lines()), "the LCD to name the player")

    users = set(re.findall(r"New client connected .* u'(\w+)'", broker.output))
    assert users == {"table", *units} - {"lcd"}
    for part in parts:
        part.terminate()
    assert [part.wait(PATIENCE_SECONDS) for part in parts] == [0] * len(parts)
