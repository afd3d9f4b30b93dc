"""The release's grid, LCD and AI, as real processes, at today's engine."""

import json
import re
import signal
import subprocess
from base64 import b64decode
from pathlib import Path

import msgspec
import pytest

from tests.support import release
from tests.support.games import FIRST_WINS
from tests.support.machine import wait_for

TRACED_DISPLAY = Path(__file__).with_name("traced_display.py")
SETTINGS = """
[devices.neopixel_grid]
width = 8
height = 8
[devices.lcd]
[devices.ai]
pause_seconds = 0
think_seconds = 0.02
"""
LIST_MODULES = """
import importlib.metadata, json, sys
import glowboard.cli.main
for point in importlib.metadata.entry_points(group="glowboard.devices"):
    point.load()
ours = [module for name, module in sys.modules.items() if name.startswith("glowboard.")]
print(json.dumps([module.__file__ for module in ours]))
"""


class ReleasedDevices:
    """Sends inputs one at a time, so that both displays must draw every state."""

    def __init__(self, stack):
        python = [release.python(), "-P"]
        stack.settings(SETTINGS)
        self.displays = [
            stack.spawn(*python, TRACED_DISPLAY, "device", name, name=name)
            for name in ("neopixel_grid", "lcd")
        ]
        self.ai = stack.spawn(*python, "-m", "glowboard.cli", "device", "ai", name="ai")
        self.client = stack.client()
        stack.start_engine()
        for name in ("neopixel_grid", "lcd", "ai"):
            self.client.wait_online(name)
        self.wait_drawn(self.client.wait_state())

    def do(self, type, **fields):
        """Send an input, let the computer answer it, and return the state."""
        self.ai.send_signal(signal.SIGSTOP)  # or its move could come before the next frame
        self.wait_drawn(self.client.do(type, **fields))
        self.ai.send_signal(signal.SIGCONT)
        return self.wait_drawn(self.client.wait_state(lambda state: not computer_to_move(state)))

    def wait_drawn(self, state):
        release.decode_state(state)
        for display in self.displays:
            wait_for(
                lambda display=display: last_drawn(display) >= state["seq"],
                f"{display.log.name} to draw {state}",
            )
        return state

    def wait_lcd(self, text):
        self.client.wait_mirror("lcd", lambda shown: text in "\n".join(shown["lines"]))

    def browse_menu(self):
        """Visit every item, and come back to the present one."""
        for _ in self.client.state["menu"]["items"]:
            menu = self.do("press", button="right")["menu"]
            self.wait_lcd(menu["items"][menu["index"]][:4])  # a long item is cut or scrolls


def last_drawn(display):
    return max(map(int, re.findall(r"drew (\d+)\n", display.output)), default=-1)


def computer_to_move(state):
    return bool(state["to_move"]) and state["players"][state["to_move"] - 1]["kind"] == "computer"


def is_red(mirror, x, y):
    at = 3 * (y * mirror["width"] + x)
    red, green, blue = b64decode(mirror["rgb"])[at : at + 3]
    return red > 100 and green + blue < red / 2


def test_the_released_python_loads_only_released_code():
    files = json.loads(subprocess.check_output([release.python(), "-Pc", LIST_MODULES]))
    source = release.source().resolve()
    loaded = {Path(file).resolve().relative_to(source).as_posix() for file in files}
    assert {f"devices/{name}/__init__.py" for name in ("ai", "lcd", "neopixel_grid")} <= loaded


def test_the_released_state_type_reads_today_s_state_and_ignores_new_fields(table):
    state = table.press("ok", "ok", "ok")
    assert not isinstance(state, release.state_type())
    decoded = release.decode_state(state)
    assert (decoded.phase, decoded.legal) == ("playing", state.legal)
    assert release.decode_state(msgspec.to_builtins(state) | {"novelty": 1}) == decoded


@pytest.mark.parametrize("change", [{"phase": "paused"}, {"to_move": 3}, {"status": None}])
def test_the_released_state_type_rejects_what_a_released_device_would(table, change):
    with pytest.raises(msgspec.ValidationError, match=next(iter(change))):
        release.decode_state(msgspec.to_builtins(table.state) | change)


def test_they_draw_and_play_every_state_of_a_match_and_its_menus(stack):
    devices = ReleasedDevices(stack)
    client = devices.client
    devices.browse_menu()
    for label in ("Game", "Opponent", "Begins", "Length"):
        devices.do("pick", choice=label)
        devices.browse_menu()
        devices.do("press", button="ok")
    state = devices.do("pick", choice="Play")
    while state["phase"] == "setup":
        devices.browse_menu()
        state = devices.do("press", button="ok")

    devices.do("press", button="right")
    for move in FIRST_WINS[:-1]:
        devices.do("move", move=move)
    client.wait_mirror("neopixel_grid", lambda mirror: is_red(mirror, 0, 7))  # a1
    devices.do("press", button="menu")
    devices.browse_menu()
    devices.do("pick", choice="Resume")
    devices.do("move", move=FIRST_WINS[-1])
    devices.wait_lcd("wins")

    players = [{"name": "Ada"}, {"kind": "computer", "level": "best"}]
    wait_for(lambda: client.send("new_match", games=2, players=players)["ok"], "the AI")
    state = devices.wait_drawn(client.state)
    while state["phase"] != "match_over":
        state = devices.do("press", button="ok")
    assert [player["score"] > 0 for player in state["players"]] == [False, True]
    assert state["players"][1]["device"] == "ai"

    states = [release.decode_state(each) for each in client.heard("tables/main/state")]
    phases = {each.phase for each in states}
    assert phases == {"welcome", "setup", "playing", "game_over", "match_over"}
    assert all(reply["ok"] for reply in client.heard("tables/main/reply/ai"))
    for process in (*devices.displays, devices.ai):
        assert process.stop() == 0 and "Traceback" not in process.output
