"""Real bots' processes, with each way of going wrong."""

import sys
import time
from contextlib import closing

import psutil
import pytest

from glowboard.bots.process import BotProcess
from glowboard.bots.runner import Chosen, Question, Setup
from tests.support.machine import wait_for
from tests.support.processes import has_ended

# It is called random.py, as a first bot may well be. `seconds` says which line to run.
BOT = """\
import os, pathlib, random, subprocess, sys, time
def hang(stubborn):
    child = subprocess.Popen(["sleep", "60"])
    while True:
        try: pathlib.Path(__file__ + ".pid").write_text(str(child.pid)); time.sleep(60)
        except KeyboardInterrupt:
            if not stubborn: raise
def choose(game, position, seconds):
    if seconds == 9: return random.choice(game.legal_moves(position)[:1])
    if seconds == 10: return " C1 "
    if seconds == 11: return "b2"
    if seconds == 12: return None
    if seconds == 13: return 1 / 0
    if seconds == 14: sys.exit()
    if seconds == 15: print("thinking")
    if seconds == 16: input()
    if seconds == 17: raise ValueError("\\x1b[2J" + "x" * 9999)
    if seconds == 18: bytearray(2**30)
    if seconds == 19: os._exit(3)
    hang(stubborn=seconds == 21)
"""


def process_for(path):
    setup = Setup(file=str(path), games=("tictactoe",), may_print=False)
    return closing(BotProcess(setup, lambda: None))


def ask(process, line):
    wait_for(lambda: process.prepare(time.monotonic()), "the bot to load")
    process.ask(Question("tictactoe", {}, ("b2",), line))
    return process


def answer(process, line):
    return wait_for(ask(process, line).answer, "an answer")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("bot") / "random.py"
    path.write_text(BOT)
    return path


@pytest.fixture(scope="module")
def bot(path):
    with process_for(path) as process:
        yield process


def test_a_bot_returns_a_move_or_its_text(bot):
    assert [answer(bot, line) for line in (9, 10)] == [Chosen("a3"), Chosen("c1")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (11, "chose 'b2', which is not a legal move (random.py, line 8)"),
        (12, "returned no move: is a `return` missing? (random.py, line 8)"),
        (13, "raised ZeroDivisionError: division by zero (random.py, line 13)"),
        (14, "called exit (random.py, line 14)"),
        (15, "printed, which a tournament does not allow (random.py, line 15)"),
        (16, "(random.py, line 16)"),
        (17, "xxx (random.py, line 17)"),
        (18, "used more than 512 MiB of memory (random.py, line 18)"),
        (19, "died: exit status 3"),
    ],
)
def test_a_mistake_is_put_in_words_and_the_bot_plays_on(bot, line, words):
    if line == 18 and sys.platform != "linux":
        pytest.skip("only Linux limits memory")
    said = answer(bot, line).words("n" * 24)
    assert said.endswith(words) and len(said) <= 200 and said.isprintable()
    assert answer(bot, 9) == Chosen("a3")


def test_a_hang_is_interrupted_or_else_killed_with_all_that_it_started(bot, path, monkeypatch):
    marker, children = path.with_suffix(".py.pid"), []
    for line, patience, place in ((20, 30, "random.py, line 5"), (21, 0.05, "")):
        monkeypatch.setattr("glowboard.bots.process.INTERRUPT_SECONDS", patience)
        marker.write_text("")
        ask(bot, line)
        children.append(psutil.Process(int(wait_for(marker.read_text))))
        assert bot.interrupt() == place
    wait_for(lambda: all(map(has_ended, children)), "its children to end")
    assert answer(bot, 9) == Chosen("a3")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_loads(tmp_path, encoding):
    text = '# José\r\ndef choose(game, position):\r\n\treturn "a1"'
    (tmp_path / "mine.py").write_bytes(text.encode(encoding))
    with process_for(tmp_path / "mine.py") as process:
        assert answer(process, 1) == Chosen("a1")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\ndef choose(game, position)\n", "has a syntax error: expected ':' (mine.py, line 2)"),
        ("def chose(): pass", "has no function choose(game, position) (mine.py, line 1)"),
    ],
)
def test_a_file_that_cannot_load_gives_that_for_every_answer(tmp_path, text, words):
    (tmp_path / "mine.py").write_text(text)
    with process_for(tmp_path / "mine.py") as process:
        assert [answer(process, 1).words("mine") for _ in "12"] == [f"mine {words}"] * 2


def test_a_file_that_never_loads_is_given_up(tmp_path):
    (tmp_path / "mine.py").write_text("import time; time.sleep(60)")
    with process_for(tmp_path / "mine.py") as process:
        assert not process.prepare(now=0)
        assert process.prepare(now=21) and process.load_fault.what == "took over 20 s to load"
