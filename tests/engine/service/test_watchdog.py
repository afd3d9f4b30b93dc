"""Games that hang or end the process, in real processes."""

import json
import os
import signal
import subprocess
import sys
import time
from argparse import Namespace

import pytest

from glowboard.cli.game_trial import fault_in_play, in_child
from glowboard.cli.settings import load_settings
from glowboard.engine.service import watchdog
from glowboard.engine.service.disabled_games import DisabledGames
from glowboard.games.faults import Call
from glowboard.games.library import Library
from glowboard.protocol.topics import Topics
from tests.support import broken_games as gallery
from tests.support.machine import PATIENCE_SECONDS, ROOT, wait_for

SECONDS = 0.1
CATALOG = Topics("glowboard").catalog("engine").removeprefix("glowboard/")
WAYS = [
    (gallery.loops, "took more than 0.1 s"),
    (gallery.sleeps, "took more than 0.1 s"),
    (gallery.loops_under_a_bare_except, "took more than 0.1 s"),
    (gallery.never_gives_up, "took more than 0.1 s"),
    (gallery.loops_in_c, "took more than 0.1 s"),
    (gallery.ends_the_process, "called os._exit(2)"),
    (gallery.crashes, "crashed: Segmentation fault"),
]
IMPORTS = (
    f"import sys; sys.path.append({str(ROOT)!r})\nfrom tests.support import broken_games as b\n"
)
LATE = """
class Late(b.Sound):
    id = "late"

    def play(self, position, move):
        if position:
            b.{}()
        return super().play(position, move)
"""


def fault_of(seconds=SECONDS, **members):
    return fault_in_play(Library(games=[gallery.broken(**members)]), "sample", [], seconds)


@pytest.mark.parametrize(("fail", "cause"), WAYS)
def test_each_way_to_hang_or_die_is_stopped_and_located(fail, cause):
    fault = fault_of(cells=fail)
    assert fault.startswith("sample failed: ") and cause in fault
    assert ", broken_games.py line " in fault


def test_a_death_that_leaves_no_trace_still_names_the_game():
    assert "sample failed: it ended the process" in fault_of(start=gallery.vanishes)


@pytest.mark.parametrize("method", gallery.METHODS[:-2])
def test_every_method_is_watched(method):
    assert "took more than 0.01 s" in fault_of(0.01, **{method: gallery.sleeps})


def test_slow_moves_add_up():
    def play(game, position, move):
        time.sleep(0.25)
        return (*position, move)

    assert "too slow, move after move (in play" in fault_of(0.5, play=play)


@pytest.mark.parametrize("fail", ["sleeps", "crashes"])
def test_a_file_that_fails_as_play_loads_it_is_left_out_and_the_engine_is_told(tmp_path, fail):
    file = tmp_path / "mine.py"
    file.write_text(f"{IMPORTS}b.{fail}()\nclass Mine(b.Sound):\n    id = 'reversi'")
    (tmp_path / "my.toml").write_text(f'game_files = ["mine.py"]\ngame_seconds = {SECONDS}')
    arguments = Namespace(command="play", config=str(tmp_path / "my.toml"), data=str(tmp_path))
    failures = load_settings(arguments).library().failures()
    assert list(DisabledGames(tmp_path).faults) == [str(file)]
    assert "mine.py failed to load" in failures["reversi"]
    assert failures["reversi"].endswith("(mine.py line 3)")


def test_time_spent_frozen_is_not_counted():
    def freeze(_disabled):
        script = f"kill -STOP {os.getpid()}; sleep 1.5; kill -CONT {os.getpid()}"
        with Call("sample", ""):
            subprocess.run(["sh", "-c", script], check=True)
            time.sleep(3 * watchdog.TICK_SECONDS)
        return "done"

    assert in_child(freeze, 1) == "done"


@pytest.mark.parametrize(("state", "seconds"), [("D", 0), ("R", 0), ("S", watchdog.TICK_SECONDS)])
def test_waits_for_a_disk_or_a_processor_are_not_counted(monkeypatch, state, seconds):
    monkeypatch.setattr(watchdog, "_cpu_seconds", lambda: 0)
    monkeypatch.setattr(watchdog.Path, "read_bytes", lambda _: f"7 (a) b) {state} 1".encode())
    meter = watchdog.Meter()
    assert (meter.tick(), meter.tick()) == (0, seconds)


@pytest.mark.parametrize(
    ("stopping", "said"), [(False, "has stopped answering"), (True, "did not stop when asked")]
)
def test_a_loop_that_is_stuck_ends_with_a_status_that_is_restarted(tmp_path, stopping, said):
    program = f"""
import pathlib, time
from glowboard.engine.service import watchdog as w
w.STALL_SECONDS = w.STOP_SECONDS = 0
with w.Watchdog(w.DisabledGames(pathlib.Path({str(tmp_path)!r})), True, lambda: {stopping}) as dog:
    dog.note_pass()
    time.sleep(1000)
"""
    done = subprocess.run(
        [sys.executable, "-P", "-c", program], capture_output=True, timeout=PATIENCE_SECONDS
    )
    assert (done.returncode, said in done.stderr.decode()) == (watchdog.STUCK_STATUS, True)


def test_a_kill_within_a_call_disables_the_game_only_the_second_time_in_a_row(tmp_path):
    def start(killed):
        if killed:
            (tmp_path / "game-call.txt").write_text('[["sample", ""], null]\n')
        disabled = DisabledGames(tmp_path)
        watchdog.Watchdog(disabled, True).blame_last_death()
        return list(disabled.faults)

    assert [start(each) for each in (True, False, True, True)] == [[], [], [], ["sample"]]


def test_a_game_stays_disabled_until_its_file_changes_or_it_gets_more_time(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("")
    DisabledGames(tmp_path, 1).add("mine", "it hung", [str(file)], at_load=False)
    assert DisabledGames(tmp_path, 1).faults == {"mine": "it hung"}
    assert DisabledGames(tmp_path, 2).faults == {}
    file.write_text("mended")
    assert DisabledGames(tmp_path, 1).faults == {}


def test_a_game_that_is_mended_while_its_old_code_runs_is_back_at_the_next_start(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("")
    old = DisabledGames(tmp_path)
    note = json.dumps([Call("mine", str(file)), old.stamp_as_loaded(str(file))])
    (tmp_path / "game-call.txt").write_text(note)
    file.write_text("mended")
    new = DisabledGames(tmp_path)
    watchdog.Watchdog(new, True).blame_last_death(is_certain=True)
    old.add("mine", "it hung", [str(file)], at_load=False)
    assert (list(old.faults), new.faults, DisabledGames(tmp_path).faults) == (["mine"], {}, {})


def start_late_game(stack, fail):
    (stack.folder / "late.py").write_text(IMPORTS + LATE.format(fail))
    stack.settings(
        'game_files = ["late.py"]\ngame_seconds = 0.5\n[tables.main]\ngame = "late"\n[tables.den]'
    )
    engine = stack.start_engine()
    main, den = stack.client(), stack.client(table="den")
    den.do("new_match")
    main.do("new_match", moves=["a1"])
    return engine, main, den


def test_a_hang_is_refused_and_its_game_disabled_until_a_person_says_so(stack):
    engine, main, den = start_late_game(stack, "never_gives_up")
    reply = main.send("move", move="b1")
    assert (reply["error"], main.state["moves"]) == ("game_error", ["a1"])
    assert "late failed: it took more than 0.5 s (in play, late.py line 9)" in main.state["status"]
    assert "late.py line 9" in engine.output
    assert den.play("b2")["notice"] is None
    main.wait_on(CATALOG, lambda heard: "late" not in [game["id"] for game in heard["games"]])
    main.wait_state(lambda state: state["phase"] == "welcome")
    assert not any(
        each.startswith("late") for each in main.do("pick", choice="Game")["menu"]["ids"]
    )
    assert main.send("new_match", game="late")["error"] == "game_error"
    assert engine.stop() == 0
    assert stack.run("games", "--enable", "late").returncode == 0
    stack.start_engine()
    assert main.wait_state(lambda state: state["game"] == "late")["moves"] == ["a1"]


def test_a_hang_in_c_ends_the_engine_and_the_next_one_avoids_it(stack):
    engine, main, den = start_late_game(stack, "loops_in_c")
    main.publish("tables/main/input/tester", {"type": "move", "move": "b1"})
    wait_for(lambda: engine.poll() is not None, "the engine to end")
    assert engine.returncode == -signal.SIGPROF
    stack.start_engine()
    state = main.wait_state(lambda state: state["phase"] == "welcome")
    assert "it took more than 0.5 s (in play, late.py line 9)" in state["notice"]["text"]
    assert den.play("b2")["moves"] == ["b2"]


def test_a_game_that_hangs_as_its_match_resumes_is_not_offered(stack):
    engine, main, _ = start_late_game(stack, "loops")
    assert engine.stop() == 0
    file = stack.folder / "late.py"
    file.write_text(file.read_text().replace("if position:", "if True:"))
    engine = stack.start_engine()
    state = main.wait_state(lambda state: state["phase"] == "welcome")
    assert (state["game"], state["notice"]["text"][:18]) == ("tictactoe", "Cannot resume late")
    assert "a match of late is kept for a start with rules that can replay it" in engine.output
