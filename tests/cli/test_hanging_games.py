"""No command waits for ever on a plug-in."""

import subprocess

import pytest

from tests.support.machine import PATIENCE_SECONDS
from tests.support.results import store_games
from tests.support.stack import GLOWBOARD

GAME = """
from glowboard.games.tictactoe import TicTacToe

class Mine(TicTacToe):
    id, export_format = "mine", "txt"

    def {method}(self, *_):
        {body}
"""


def install(stack, method, body):
    (stack.folder / "mine.py").write_text(GAME.format(method=method, body=body))
    stack.settings('game_files = ["mine.py"]\ngame_seconds = 0.3')
    store_games(stack.data, [("Ada", "Bo", 1)], game="mine")


@pytest.mark.parametrize(
    ("method", "command", "status"),
    [
        ("status", "history 1", 2),
        ("export", "export --format txt", 1),
        ("play", "solve mine --seconds 0.1 --algorithm negamax", 2),
    ],
)
def test_a_hang_is_stopped_and_its_line_named(bare_stack, method, command, status):
    install(bare_stack, method, "while True: pass")
    done = bare_stack.run(*command.split())
    assert done.returncode == status
    assert f"(in {method}, mine.py line 8)" in done.stderr


def test_solve_says_that_a_plug_ins_solver_failed(bare_stack):
    install(bare_stack, "solver", "raise KeyError('typo')")
    done = bare_stack.run("solve", "mine", "--depth", "1")
    assert done.returncode == 0 and "the solver of mine failed" in done.stderr


def test_a_plug_ins_export_may_be_cut_short_by_its_reader(bare_stack):
    install(bare_stack, "export", "return 'x' * 1_000_000")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [*GLOWBOARD, "export", "--format", "txt"]
    with subprocess.Popen(command, env=bare_stack.env, **pipes) as export:
        assert export.stdout.read(3) == b"xxx"
        export.stdout.close()
        export.wait(PATIENCE_SECONDS)
        assert export.stderr.read() == b""
