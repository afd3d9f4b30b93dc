import base64

import pytest

from glowboard.games import Outcome
from glowboard.games.notation import replay
from tests.support.fake_pi import FakePi
from tests.support.reference import LIBRARY, press_through

# After these, the side that began has no move.
BEFORE_A_PASS = ("d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1")
SHORTEST_GAME = ("e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5")
RIGHT, OK = 6, 13
SETTINGS = """
[tables.main]
game = "reversi"
[devices.buttons]
left = "D5"
[devices.neopixel_grid]
width = 8
height = 8
[devices.lcd]
[devices.ai]
pause_seconds = 0
think_seconds = 0.02
"""


@pytest.fixture
def reversi():
    return LIBRARY.create("reversi", {})


def test_the_side_that_begins_starts_on_d5_and_e4(reversi):
    cells = enumerate(reversi.cells(reversi.start()))
    assert [reversi.cell_name(at) for at, held in cells if held and held[0] == 0] == ["d5", "e4"]


def test_the_game_ends_when_neither_side_can_move(reversi):
    assert reversi.outcome(replay(reversi, SHORTEST_GAME)) == Outcome(0, "most_discs")


def test_a_pass_is_a_word_that_the_buttons_pick(table):
    table.send("new_match", game="reversi")
    assert table.refusal("move", move="pass") == "illegal_move"
    before = press_through(table, *BEFORE_A_PASS)
    assert (before.choices, before.game_status) == (("pass",), "No move: pass")
    assert [player.points for player in before.players] == [8, 4]
    after = table.press("ok")
    assert (after.to_move, after.board) == (2, before.board)


def test_real_processes_play_it_with_buttons_grid_lcd_and_ai(stack):
    pi, player = FakePi(stack.folder), stack.client()
    stack.settings(SETTINGS)
    stack.start_engine()
    for name in ("buttons", "neopixel_grid", "lcd", "ai"):
        stack.start_device(name, env=pi.env if name == "buttons" else None)
    for name in ("buttons", "neopixel_grid", "lcd", "ai"):
        player.wait_online(name)
    player.wait_on("devices/ai", lambda heard: heard.get("tables"))
    player.do("new_match", players=[{"kind": "human"}, {"kind": "computer"}])

    pi.push(RIGHT)
    player.wait_state(lambda state: state["cursor"] == "f5")
    player.wait_mirror("lcd", lambda shown: shown["lines"][1].endswith("f5"))
    pi.push(OK)
    state = player.wait_state(lambda state: len(state["moves"]) == 2)
    assert state["moves"][0] == "f5"

    def shows_every_disc(shown):
        rgb = base64.b64decode(shown["rgb"])
        return all(
            rgb[3 * at + cell["seat"] - 1] > 2 * rgb[3 * at + 2 - cell["seat"]]
            for at, cell in enumerate(state["board"]["cells"])
            if cell
        )

    player.wait_mirror("neopixel_grid", shows_every_disc)
    while state["phase"] == "playing":
        player.press("ok")
        state = player.wait_state(lambda now: now["to_move"] != 2)
    assert state["result"]["reason"] in ("most_discs", "equal_discs")
