import io
import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from glowboard.cli.main import main
from tests.support.stack import GLOWBOARD, clean_environment

FOUR = ("--option", "width=4", "--option", "height=4")
FAULTY = """
from glowboard.games.tictactoe import TicTacToe
class Faulty(TicTacToe):
    id = "faulty"
    def play(self, position, move):
        raise RuntimeError("out of order")
"""


@pytest.fixture
def glowboard(capsys, monkeypatch):
    """Runs a command in this process. Returns its exit status, output and errors."""
    monkeypatch.delenv("GLOWBOARD_CONFIG", raising=False)

    def run(*words, input=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input.encode())))
        try:
            status = main([str(word) for word in words])
        except SystemExit as refusal:
            status = refusal.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def solve(glowboard):
    def run(*words):
        status, output, errors = glowboard("solve", *words, "--json")
        assert (status, errors) == (0, "")
        return json.loads(output)

    return run


def test_the_answer_as_json(solve):
    answer = solve("tictactoe", "a1", "a2", "b1", "b2")
    assert list(answer) == ["move", "value", "exact", "nodes", "seconds"]
    assert (answer["move"], answer["value"], answer["exact"]) == ("c1", 1, True)


def test_the_answer_in_words(glowboard):
    _, output, _ = glowboard("solve", "tictactoe", "b2", "b3", "a3")
    assert output.startswith("Best move for O: c1\nValue: -1, a win for X with best play\n")


def test_moves_may_follow_the_options(solve):
    assert solve("tictactoe", *FOUR, "d1", "a1", "d2", "a2", "d3")["move"] == "d4"


def test_minimax_visits_the_whole_tree_and_pruning_a_small_part(solve):
    assert solve("tictactoe", "--algorithm", "minimax")["nodes"] == 549_946
    assert solve("tictactoe", "--algorithm", "minimax-ab")["nodes"] < 50_000


@pytest.mark.parametrize("limit", [("--depth", 2), ("--seconds", 0.01)])
def test_a_limit_gives_an_estimate(solve, limit):
    answer = solve("tictactoe", "--option", "width=9", "--option", "height=9", *limit)
    assert not answer["exact"]
    assert -1 < answer["value"] < 1


def test_a_finished_game_has_a_value_but_no_move(solve):
    answer = solve("connect4", *"76655454414")
    assert (answer["move"], answer["value"], answer["exact"]) == (None, -1, True)


def test_chess_is_drawn_only_at_the_third_repetition(solve):
    pytest.importorskip("chess")
    shuffle = ["g1f3", "g8f6", "f3g1", "f6g8"] * 2
    assert solve("chess", *shuffle[:-1], "--depth", 1)["move"]
    assert solve("chess", *shuffle)["move"] is None


def test_a_batch_answers_every_line_in_its_place(glowboard):
    status, output, errors = glowboard("solve", "tictactoe", "--batch", input="a1\r\n\nz9\rb2 b3\r")
    corner, empty, wrong, won = map(json.loads, output.splitlines())
    assert (corner["move"], empty["value"], won["value"]) == ("b2", 0, 1)
    assert "'z9' is not a legal move" in wrong["error"]
    assert (status, errors[:18]) == (2, "glowboard: line 3:")


def test_a_seed_repeats_a_varied_batch(glowboard):
    def moves():
        _, output, _ = glowboard("solve", "tictactoe", "--batch", "--seed", 1, input="\n" * 9)
        return [json.loads(line)["move"] for line in output.splitlines()]

    assert moves() == moves()
    assert len(set(moves())) > 1


def test_the_tree(glowboard, solve):
    moves = ["b2", "a3", "c3", "a1", "a2", "b1", "c1"]
    assert glowboard("solve", "tictactoe", *moves, "--tree", 2)[1].splitlines()[1:] == [
        "now   0",
        "├─ O c2  0",
        "│  └─ X b3  0  (a draw)",
        "└─ O b3 -1",
        "   └─ X c2 -1  (a win for X)",
    ]
    assert [each["value"] for each in solve("tictactoe", *moves, "--tree", 1)["children"]] == [
        0,
        -1,
    ]


def test_the_settings_give_the_algorithm_the_game_files_and_the_solver_s_settings(
    glowboard, solve, tmp_path
):
    (tmp_path / "faulty.py").write_text(FAULTY)
    config = tmp_path / "glowboard.toml"
    config.write_text('game_files = ["faulty.py"]\n[devices.ai]\nalgorithm = "minimax"')
    assert solve("tictactoe", "--depth", 2, "--config", config)["nodes"] == 1 + 9 + 72
    for command in (("solve", "faulty"), ("perft", "faulty", 2)):
        status, _, errors = glowboard(*command, "--config", config)
        assert status == 2
        assert "faulty failed: RuntimeError" in errors and "out of order" in errors
    config.write_text("[devices.ai.games.tictactoe]\nuci = 1")
    assert "devices.ai.games.tictactoe" in glowboard("solve", "tictactoe", "--config", config)[2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("solve tictactoe b2 b2", "b2 is taken"),
        ("solve tictactoe z9", "'z9' is not a legal move"),
        ("solve tictactoe a1 a2 b1 b2 c1 c2", "the game is over"),
        ("solve go", "there is no game 'go'"),
        ("solve tictactoe --option width", "KEY=VALUE"),
        ("solve tictactoe --option size=4", "its options are width, height, k"),
        ("solve tictactoe --option width=20", "<= 19"),
        ("solve tictactoe --option width=wide", "width"),
        ("solve tictactoe --algorithm guess", "negamax-ab"),
        ("solve tictactoe --depth 0", "from 1 to 200"),
        ("solve tictactoe --seconds nan", "above 0"),
        ("solve tictactoe --batch --tree 1", "not allowed with"),
        ("solve tictactoe b2 --batch", "standard input"),
        ("perft tictactoe -1", "from 0 to 200"),
        ("perft tictactoe 1 --option k=4", "4 in a row (k) does not fit"),
    ],
)
def test_a_mistake_is_one_clear_line(glowboard, words, message):
    status, output, errors = glowboard(*words.split())
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors


@pytest.mark.parametrize(
    ("words", "count"),
    [
        (("tictactoe", 0), 1),
        (("tictactoe", 6), 54_720),
        (("tictactoe", 3, *FOUR), 16 * 15 * 14),
        (("connect4", 7), 823_536),
    ],
)
def test_perft(glowboard, words, count):
    assert glowboard("perft", *words) == (0, f"{count}\n", "")


@pytest.mark.parametrize(
    ("game", "written", "plain"),
    [("connect4", "4435", "4 4 3 5"), ("chess", "1. e4 {a comment} c5 2. Nf3 *", "e2e4 c7c5 g1f3")],
)
def test_moves_are_read_as_people_write_them(glowboard, game, written, plain):
    flags = "--depth", "2", "--seed", "1", "--json"
    one, other = (
        json.loads(glowboard("solve", game, each, *flags)[1]) for each in (written, plain)
    )
    assert (one["move"], one["value"]) == (other["move"], other["value"])


@pytest.mark.parametrize(
    "words", [("perft", "tictactoe", "16"), ("solve", "tictactoe", "--algorithm", "minimax")]
)
def test_a_long_one_shows_progress_on_a_terminal_and_can_be_stopped(words):
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*GLOWBOARD, *words, *FOUR],
        stderr=terminal,
        env=clean_environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"so far" not in shown:
                shown += os.read(screen, 1000)
            process.send_signal(signal.SIGINT)
            assert process.wait() == 130
        finally:
            process.kill()
            os.close(screen)
