"""Real worker processes, given games that fail in every way."""

import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from glowboard.devices.ai import DEVICE, installed_games
from glowboard.devices.ai import pool as limits
from glowboard.devices.ai.installed_games import Survey, new_pool
from glowboard.devices.ai.pool import Work
from glowboard.devices.ai.settings import AiSettings
from glowboard.protocol.errors import UserError
from glowboard.search.tasks import ChooseMove
from tests.support.machine import wait_for

BROKEN = """
import os, pathlib, subprocess, sys
from glowboard.games import ExtendedGame, Solver
from glowboard.games.tictactoe import TicTacToe

class Broken(TicTacToe):
    id = "broken"
    def solver(self, settings):
        return None
    def {method}(self, *arguments):
        {fault}
"""
WITH_CHILD = (
    "child = subprocess.Popen(['sleep', '100']); "
    "pathlib.Path(__file__ + '.pids').write_text(f'{os.getpid()} {child.pid}'); "
)
STUCK_IN_C = "sum(range(10**15))"


def answer_of(file, pool=None):
    answers = []
    with closing(pool or new_pool(AiSettings(), 1, lambda: None)) as pool:
        task = ChooseMove("broken", file, {}, ("b2",), "hard", seed=0)
        pool.submit(Work(task, "deep", 0.1, answers.append), time.monotonic())
        wait_for(lambda: pool.step(time.monotonic()) and answers, "an answer")
    return answers[0]


def write_game(folder, method, fault):
    (folder / "broken.py").write_text(BROKEN.format(method=method, fault=fault))
    return folder / "broken.py"


def wait_until_ended(pids):
    def is_running(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_for(lambda: not any(map(is_running, pids.read_text().split())), "the processes to end")


@pytest.mark.parametrize(
    ("method", "fault", "what"),
    [
        ("evaluate", "while True: pass", "hung"),
        ("legal_moves", STUCK_IN_C, "hung"),
        ("play", "sys.exit(3)", "failed: SystemExit: 3"),
        ("outcome", "os._exit(4)", "ended its process: status 4"),
        ("start", "os.abort()", "ended its process: Aborted"),
    ],
)
def test_a_fault_names_the_game_method_and_line(tmp_path, monkeypatch, method, fault, what):
    monkeypatch.setattr(limits, "HANG_SECONDS", 0.3)
    monkeypatch.chdir(tmp_path)  # for any core dump
    file = write_game(tmp_path, method, fault)
    assert answer_of(file).error == f"broken {what} (in {method}, broken.py line 11)"


def test_what_a_worker_started_ends_with_it(tmp_path):
    assert answer_of(write_game(tmp_path, "evaluate", WITH_CHILD + "os._exit(0)")).error
    wait_until_ended(tmp_path / "broken.py.pids")


def test_no_worker_outlives_the_ai_even_if_it_is_stuck_in_compiled_code(tmp_path):
    file = write_game(tmp_path, "evaluate", WITH_CHILD + STUCK_IN_C)
    code = (
        "import pathlib, sys; from glowboard.devices.ai.workers import *;"
        "from glowboard.search.tasks import *; file = pathlib.Path(sys.argv[1]);"
        "worker = WorkerProcess(Setup('auto', {}, file.parent), lambda: None);"
        "worker.send(Request(ChooseMove('broken', file, {}, (), 'best', 0), 0, 1)); input()"
    )
    pids = tmp_path / "broken.py.pids"
    with subprocess.Popen([sys.executable, "-c", code, file], stdin=subprocess.PIPE) as ai:
        wait_for(lambda: pids.exists() and pids.read_text(), "the search")
        ai.kill()
    wait_until_ended(pids)


def test_a_file_that_hangs_or_exits_on_loading_costs_only_its_own_games(tmp_path, monkeypatch):
    monkeypatch.setattr(installed_games, "PATIENCE_SECONDS", 0.1)
    files = [tmp_path / "kalah.py", tmp_path / "quits.py", write_game(tmp_path, "unused", "pass")]
    files[0].write_text("import time\ntime.sleep(100)")
    files[1].write_text("import os\nos._exit(1)")
    with closing(Survey(AiSettings(), files, lambda: None)) as survey:

        def step(skip=0):
            return survey.step(time.monotonic() + skip)

        wait_for(lambda: step() and "broken" in survey.files and survey.failures, "the others")
        assert not survey.finished
        assert {"tictactoe", "kalah", "quits"} & {*survey.files} == {"tictactoe"}
        step(skip=limits.LOAD_SECONDS)
    assert survey.failures["kalah"] == "kalah hung (kalah.py line 2)"
    assert survey.failures["quits"] == "quits ended its process: status 1 (quits.py line 2)"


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
