"""The AI's real hosts, given games that are slow, large or broken."""

import threading
import time
from contextlib import closing
from itertools import permutations

import pytest

from glowboard.devices.ai import DEVICE, installed_games, lanes
from glowboard.devices.ai.installed_games import Survey
from glowboard.devices.ai.settings import AiSettings
from glowboard.host.library import Library
from glowboard.host.loader import GameSpec, Source
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import MAX_MESSAGE_BYTES, encode
from glowboard.search import tasks
from tests.support.machine import wait_for

BROKEN = """
import os, sys, time
from glowboard.games.tictactoe import TicTacToe

class Broken(TicTacToe):
    id = "broken"
    def solver(self, settings):
        return None
    def {method}(self, *arguments):
        {fault}
"""


def outcome_of(method, fault):
    source = Source("broken.py", BROKEN.format(method=method, fault=fault).encode())
    heard, ended = [], []
    arguments = ("b2", "a1", "c3"), "hard", 0
    work = lanes.Work(tasks.choose, GameSpec(source, "broken", {}), arguments, "deep", 0.1)
    work.on_answer, work.on_end = heard.append, ended.append
    with closing(lanes.Lanes(tasks.Setup(), 1)) as own:
        own.submit(work, time.monotonic())
        wait_for(lambda: own.step(time.monotonic()) and ended, "the end")
    return ended[0] or heard[0]


@pytest.fixture(autouse=True)
def little_patience(tmp_path, monkeypatch):
    monkeypatch.setattr(lanes, "HANG_SECONDS", 0.4)
    monkeypatch.chdir(tmp_path)  # for any core dump


@pytest.mark.parametrize(
    ("method", "fault", "what"),
    [
        ("evaluate", "while True: pass", "it took more than 0.5 s"),
        ("play", "sys.exit(3)", "SystemExit: 3"),
        ("start", "os.abort()", "it crashed: Aborted"),
    ],
)
def test_a_fault_names_the_game_method_and_line(method, fault, what):
    assert outcome_of(method, fault) == f"broken failed: {what} (in {method}, broken.py line 10)"


def test_a_slow_game_just_plays_slowly():
    move = outcome_of("play", "time.sleep(0.06); return super().play(*arguments)")
    assert move in {"a2", "a3", "b1", "b3", "c1", "c2"}


def test_the_tree_of_a_full_large_board_is_cut_to_fit_a_message():
    spec = Library().spec("tictactoe", {"width": 19, "height": 19, "k": 19})
    cells = [
        spec.create().cell_name(row * 19 + column) for row, column in permutations(range(19), 2)
    ]
    tree = tasks.tree(spec, tasks.Setup(), tasks.Allowance(0, 0.04), tuple(cells[:340]), 2, 1)
    assert tree.children and len(encode(tree)) < MAX_MESSAGE_BYTES
    tasks.close_solvers()


def test_a_file_that_hangs_or_exits_on_loading_costs_only_its_own_games(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(installed_games, "PATIENCE_SECONDS", 0)
    files = [tmp_path / "kalah.py", tmp_path / "quits.py"]
    files[0].write_text("import os, time\nwhile not os.path.exists('go'): time.sleep(0.01)\n1 / 0")
    files[1].write_text("import os\nos._exit(1)")
    survey = Survey(AiSettings(), files)
    (thread := threading.Thread(target=survey.run)).start()
    wait_for(lambda: not survey.is_holding_up(time.monotonic()), "the built-in games")
    assert not survey.is_finished and {"tictactoe", "kalah"} & {*survey.games} == {"tictactoe"}
    (tmp_path / "go").touch()
    thread.join()
    assert {"tictactoe", "kalah", "quits"} & {*survey.games} == {"tictactoe"}
    assert "it ended its process with status 1 (quits.py line 2)" in caplog.text


def test_a_built_in_game_is_never_dropped_for_loading_slowly(monkeypatch):
    monkeypatch.setattr(installed_games, "LOAD_SECONDS", 0)
    (survey := Survey(AiSettings(), ())).run()
    assert {"chess", "connect4"} <= {*survey.games}


@pytest.mark.parametrize(
    ("games", "message"),
    [({"chess": {"ucl": "x"}}, "games.chess: .*'ucl'"), ({"chss": {}}, "there is no game 'chss'")],
)
def test_check_config_refuses_settings_that_no_solver_takes(games, message):
    with pytest.raises(UserError, match=message):
        DEVICE.validate(AiSettings(games=games), ())


def test_doctor_names_a_missing_engine_as_found_from_the_settings_folder(tmp_path):
    settings = AiSettings(games={"chess": {"uci": "engines/mine"}}, folder=tmp_path)
    texts = [finding.text for finding in DEVICE.checks(settings) if finding.level == "warning"]
    assert any(f"{tmp_path}/engines/mine" in text for text in texts)
