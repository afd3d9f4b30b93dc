"""The release's example games, device and bot, which people have copied, on today's code."""

import sys

import pytest

from tests.support import release
from tests.support.games import FIRST_WINS
from tests.support.machine import PATIENCE_SECONDS, wait_for
from tests.support.stack import Stack

# Added to the examples, to tell them from today's and from a built-in game with the same id.
MARK_REVERSI = '\nReversi.title = "My Reversi"\n'
MARK_SCOREBOARD = '\nprint("the released scoreboard", flush=True)\n'
SHORTEST_REVERSI = ("e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5")
AGAINST_THE_COMPUTER = [{}, {"kind": "computer", "level": "easy"}]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """One table with all the examples installed. Each test begins a match of its own."""
    with Stack(tmp_path_factory.mktemp("examples")) as stack:
        packages = stack.folder / "packages"
        for name, mark in (("reversi", MARK_REVERSI), ("scoreboard", MARK_SCOREBOARD)):
            module = release.install_example(name, packages)
            module.write_text(module.read_text() + mark)
        stack.env["PYTHONPATH"] = str(packages)
        stack.settings(f"""
            game_files = ["{release.source()}/examples/hexapawn.py"]
            [devices.ai]
            pause_seconds = 0
            think_seconds = 0.02
            [devices.scoreboard]
            file = "overlay.txt"
        """)
        stack.start_broker()
        stack.start_device("ai")
        stack.start_engine()
        client = stack.client()
        wait_for(lambda: client.send("new_match", players=AGAINST_THE_COMPUTER)["ok"], "the AI")
        yield stack
        for process in stack.processes:
            print(f"--- {process.log.name}\n{process.output[-2000:]}")


@pytest.mark.parametrize(
    ("game", "title"),
    [("hexapawn", "Hexapawn"), ("reversi", "My Reversi")],
    ids=["file", "package"],
)
def test_a_game_is_played_to_its_end_against_the_computer(examples, game, title):
    player = examples.client()
    state = player.do("new_match", game=game, players=AGAINST_THE_COMPUTER)
    assert state["title"] == title
    while state["phase"] == "playing":
        player.press("ok")
        state = player.wait_state(lambda now: now["to_move"] != 2)
    assert len(state["moves"]) >= 3 and state["result"]
    for each in player.heard("tables/main/state"):
        release.decode_state(each)


def test_reversi_keeps_its_own_moves_and_result(examples):
    player = examples.client()
    player.do("new_match", game="reversi", players=[{}, {}])
    result = player.play(*SHORTEST_REVERSI)["result"]
    assert (result["winner"], result["reason"]) == (1, "most_discs")


def test_the_scoreboard_follows_the_table(examples):
    device, player = examples.start_device("scoreboard"), examples.client()
    file = examples.folder / "overlay.txt"
    player.do("new_match", game="tictactoe", games=3, players=[{"name": "Ada"}, {"name": "Bo"}])
    status = player.play(*FIRST_WINS)["status"]
    wait_for(lambda: file.exists() and file.read_text() == f"Ada 1 : 0 Bo\n{status}\n", "the score")
    assert device.stop() == 0 and "the released scoreboard" in device.output


def test_the_bot_finishes_a_match_against_the_computer(examples):
    client = examples.client()
    client.do("new_match", game="tictactoe", players=[{}, {}])
    bot = examples.spawn(sys.executable, release.source() / "examples/bot.py", examples.url)
    assert bot.wait(PATIENCE_SECONDS) == 0, bot.output
    state = client.wait_state(lambda state: state["phase"] == "match_over")
    assert bot.output.strip() == state["status"]
    assert [player["device"] for player in state["players"]] == ["bot", "ai"]
