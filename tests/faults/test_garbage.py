"""Every process survives garbage on the topics that it reads."""

import json
import random
from functools import partial

from glowboard.devices import View
from glowboard.devices.common.pixels.layout import Panel
from glowboard.devices.common.pixels.render import Renderer
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.text import render as lcd
from glowboard.devices.max7219 import render as matrix
from glowboard.devices.terminal import screen
from glowboard.devices.terminal.keys import input_for
from glowboard.protocol.messages import decode, encode
from glowboard.protocol.state import State
from tests.support.machine import free_port
from tests.support.terminal import Terminal

DEVICES = ("neopixel_grid", "lcd", "max7219", "ai", "web")
TOPICS = (
    "tables/main/state",
    "tables/main/input/pad",
    "tables/main/mirror/stranger",
    "tables/main/ask/pad",
    "tables/main/analysis/stranger",
    "tables/main/reply/ai",
    "tables/main/reply/web",
    "tables/main/reply/terminal",
    "devices/stranger",
    "devices/lcd",
    "devices/no id",
    "engines/stranger",
    "engines/stranger/catalog",
)
JUNK = (b"", b"\xff\x00", b"null", b"[]", b"{}", b'{"x":' + b"[" * 9000, b"7" * 100_000)
ODD_VALUES = (None, "", "\x1b[2J" * 9, "z99", -1, 0, 2, 10**18, [], [""], ["z99"], {}, True)


def spoiled(message, rng):
    """A real message with one value, at any depth, replaced."""
    if not (isinstance(message, dict | list) and message) or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    copy = message.copy()
    key = rng.choice(list(message) if isinstance(message, dict) else range(len(message)))
    copy[key] = spoiled(message[key], rng)
    return copy


def test_garbage_stops_no_process(stack):
    rng = random.Random(7)
    stack.start_engine()
    for device in DEVICES:
        stack.start_device(device, "--web-port", free_port())
    client = stack.client(filters=["glowboard/devices/+", "glowboard/tables/main/#"])
    with Terminal(stack) as terminal:
        terminal.start("device", "terminal")
        for device in (*DEVICES, "terminal"):
            client.wait_online(device)
        players = [{"kind": "computer", "device": "nobody"}, {}]
        states = [client.wait_state(), client.do("new_match", game="chess", players=players)]
        states += [client.do("new_match", moves=["b2"]), client.do("resign")]

        for topic in TOPICS:
            for junk in JUNK:
                client.publish(topic, junk)
        for _ in range(300):
            client.publish("tables/main/state", json.dumps(spoiled(rng.choice(states), rng)))

        client.do("new_match", first=2, players=[{"name": "Survivor"}, {"kind": "computer"}])
        client.wait_state(lambda state: len(state["moves"]) == 1)
        client.wait_mirror("lcd", lambda mirror: "Survivor" in "".join(mirror["lines"]))
        terminal.wait_text("Survivor to move")
        assert [each.log.name for each in stack.processes if each.poll() is not None] == []


def test_no_state_that_can_be_read_breaks_a_display(table):
    rng = random.Random(7)
    states = [table.state, table.press("ok"), table.send("new_match", moves=["b2"])]
    states += [table.send("resign"), table.send("new_match", game="connect4", moves=["4"])]
    table.send("new_match", game="chess", moves=["e2e4", "f7f6", "d1h5"])
    states.append(table.press("ok"))
    messages = [json.loads(encode(state)) for state in states]
    displays = [
        Renderer(Panel(16, 16)).draw,
        partial(lcd.render, 16, 2),
        partial(lcd.render, 20, 4),
        matrix.render,
        lambda scene, _: screen.draw(screen.Screen("main", scene.view, None, None, ""), 80, 24),
    ]
    readable = 0
    for number in range(3000):
        if state := decode(json.dumps(spoiled(rng.choice(messages), rng)).encode(), State):
            readable += 1
            scene = Scene().following(View(state, None), now=10 * number)
            input_for("down", state)
            for draw in displays:
                draw(scene, 10 * number + rng.uniform(0, 9))
    assert readable > 300
