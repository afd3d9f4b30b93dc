import sys
from types import ModuleType

import pytest

from glowboard import devices, games
from tests.support.games import FIRST_WINS
from tests.support.install import code_block
from tests.support.machine import PATIENCE_SECONDS, ROOT, wait_for


def test_the_manual_shows_the_files_as_they_are():
    manual = (ROOT / "docs/write-a-device.md").read_text()
    assert (ROOT / "examples/scoreboard/glowboard_scoreboard.py").read_text() in manual


@pytest.mark.parametrize(
    ("package", "page"), [(games, "game-reference"), (devices, "write-a-device")]
)
def test_the_manuals_name_all_that_is_public(package, page):
    manual = (ROOT / f"docs/{page}.md").read_text()
    assert [name for name in package.__all__ if f"`{name}" not in manual] == []


def test_the_file_follows_the_table(installed, stack):
    file = stack.folder / "overlay.txt"
    stack.settings('[devices.scoreboard]\nfile = "overlay.txt"')
    device, player = stack.start_device("scoreboard"), stack.client()
    player.wait_online("scoreboard")
    wait_for(lambda: file.read_text() == "Waiting for the engine\n", "the notice")
    stack.start_engine()
    player.do("new_match", players=[{"name": "Zoë"}, {}])
    player.play(*FIRST_WINS)
    wait_for(lambda: file.read_bytes().decode() == "Zoë 1 : 0 Player 2\nZoë wins\n", "the score")
    assert device.stop() == 0


def test_a_folder_that_is_missing_stops_it_for_good(installed, stack):
    stack.settings('[devices.scoreboard]\nfile = "nowhere/score.txt"')
    device = stack.start_device("scoreboard")
    assert device.wait(PATIENCE_SECONDS) == 2
    assert "there is no folder" in device.output


def test_the_manual_s_bell_passes_the_manual_s_test(capsys, monkeypatch):
    bell, test = ModuleType("bell"), {}
    monkeypatch.setitem(sys.modules, "bell", bell)
    exec(code_block("write-a-device.md", "def ring"), vars(bell))
    exec(code_block("write-a-device.md", "FakeSession(["), test)
    test["test_it_rings_for_a_win"](capsys)
