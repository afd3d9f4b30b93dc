"""A real engine whose plug-in is slow, hangs or crashes."""

import psutil
import pytest

from glowboard.engine.service.tables import MAX_PUT_OFF
from glowboard.host.disabled import DisabledGames
from glowboard.host.file_stamp import stamp_of
from glowboard.host.library import Library
from glowboard.protocol.topics import Topics
from tests.support.machine import ROOT, wait_for

CATALOG = Topics("glowboard").catalog("engine").removeprefix("glowboard/")
IMPORTS = f"""import sys; sys.path.append({str(ROOT)!r})
import os, time; from tests.support import broken_games as b
"""
LATE = """
class Late(b.Sound):
    id = "late"

    def play(self, position, move):
        if position == (0,):
            {}
        return super().play(position, move)
"""
WAITS_FOR_GO = (
    "open('waiting', 'w').close()\n            while not os.path.exists('go'): time.sleep(0.01)"
)


def start(stack, statement, seconds=0.5):
    (stack.folder / "late.py").write_text(IMPORTS + LATE.format(statement))
    stack.settings(
        f'game_files = ["late.py"]\ngame_seconds = {seconds}\n'
        '[tables.main]\ngame = "late"\n[tables.den]'
    )
    engine = stack.start_engine()
    main, den = stack.client(), stack.client(table="den")
    den.do("new_match", game="late", moves=["c1"])
    return engine, main, den


@pytest.mark.parametrize(
    ("way", "cause"),
    [("loops_in_c", "it took more than 0.5 s"), ("crashes", "it crashed: Segmentation fault")],
)
def test_a_stuck_game_stops_only_its_own_match_and_is_disabled_until_a_person_says(
    stack, way, cause
):
    engine, main, den = start(stack, f"b.{way}()")
    main.do("new_match", moves=["a1"])
    reply = main.send("move", move="b1")
    assert (reply["error"], main.state["moves"]) == ("game_error", ["a1"])
    assert f"late failed: {cause} (in play, late.py line 9)" in main.state["status"]
    assert "late.py line 9" in engine.output
    main.wait_on(CATALOG, lambda heard: "late" not in [game["id"] for game in heard["games"]])
    main.wait_state(lambda state: state["phase"] == "welcome")
    assert den.play("b1", "a1")["result"]["winner"] == 1 and den.state["notice"] is None
    assert den.do("press", button="ok")["match"]["number"] == 2
    offered = main.do("pick", choice="Game")["menu"]["ids"]
    assert not any(each.startswith("late") for each in offered)
    assert main.send("new_match", game="late")["error"] == "game_error"
    assert engine.stop() == 0
    assert stack.run("games", "--enable", "late").returncode == 0
    stack.start_engine()
    assert main.wait_state(lambda state: state["game"] == "late")["moves"] == ["a1"]


def test_a_slow_move_holds_up_no_other_table_keeps_the_order_and_costs_no_time(stack):
    engine, main, den = start(stack, WAITS_FOR_GO, seconds=600)
    main.do("new_match", moves=["a1"], clock={"seconds": 600})
    main.publish("tables/main/input/tester", {"type": "move", "move": "b1"})
    wait_for((stack.folder / "waiting").exists, "the slow move")
    main.publish("tables/main/input/tester", {"type": "move", "move": "c1"})
    for number in range(MAX_PUT_OFF):
        main.publish("tables/main/input/impatient", {"type": "sync", "id": str(number)})
    assert main.wait_on("tables/main/reply/impatient")["error"] == "rate_limited"
    assert den.play("b1")["moves"] == ["c1", "b1"]
    assert main.state["moves"] == ["a1"]
    (stack.folder / "go").touch()
    assert main.wait_state(lambda state: state["result"])["moves"] == ["a1", "b1", "c1"]
    hosts = psutil.Process(engine.pid).children()
    assert engine.stop() == 0
    assert len(hosts) == 2 and not any(each.is_running() for each in hosts)


def test_a_match_that_is_slow_to_resume_holds_up_no_other_table_and_loses_nothing(stack):
    engine, main, den = start(stack, WAITS_FOR_GO, seconds=600)
    (stack.folder / "go").touch()
    main.do("new_match", moves=["a1", "b1"], players=[{"name": "Ada"}, {}])
    den.do("new_match", game="tictactoe")
    assert engine.stop() == 0
    for flag in ("go", "waiting"):
        (stack.folder / flag).unlink()
    stack.start_engine()
    wait_for((stack.folder / "waiting").exists, "the slow replay")
    main.publish("tables/main/input/tester", {"type": "move", "move": "c1"})
    assert den.play("b2")["moves"] == ["b2"]
    assert stack.run("players", "rename", "Ada", "Eve").returncode == 0
    (stack.folder / "go").touch()
    state = main.wait_state(lambda state: state["result"])
    assert (state["moves"], state["players"][0]["name"]) == (["a1", "b1", "c1"], "Eve")


def test_a_move_that_takes_longer_than_the_clock_is_charged_to_nobody(stack):
    _, main, _ = start(stack, "time.sleep(3)", seconds=600)
    main.do("new_match", clock={"move_seconds": 2.5})
    state = main.play("a1", "b1")
    assert (state["phase"], state["clock"]["left"]) == ("playing", [2.5, 2.5])


def test_a_file_that_is_saved_during_play_changes_no_running_table(stack):
    engine, _, den = start(stack, "pass")
    (stack.folder / "late.py").write_text("raise SystemExit")
    for host in psutil.Process(engine.pid).children():
        host.kill()
        wait_for(lambda host=host: host.status() == psutil.STATUS_ZOMBIE, "the host's end")
    assert den.play("b1")["moves"] == ["c1", "b1"]


def test_a_game_that_hangs_as_its_match_resumes_is_not_offered(stack):
    engine, main, _ = start(stack, "b.loops()")
    main.do("new_match", moves=["a1"])
    assert engine.stop() == 0
    file = stack.folder / "late.py"
    file.write_text(file.read_text().replace("position == (0,)", "True"))
    engine = stack.start_engine()
    state = main.wait_state(lambda state: state["phase"] == "welcome")
    assert (state["game"], state["notice"]["text"][:18]) == ("tictactoe", "Cannot resume late")
    assert "a match of late is kept for a start with rules that can replay it" in engine.output


@pytest.mark.parametrize("way", ["sleeps", "crashes"])
def test_a_file_that_sticks_as_it_loads_is_left_out_and_keeps_its_id(tmp_path, way):
    file = tmp_path / "mine.py"
    file.write_text(f"{IMPORTS}b.{way}()\nclass Mine(b.Sound):\n    id = 'reversi'")
    disabled = DisabledGames(tmp_path, 0.5)
    failures = Library([file], (), 0.5, disabled.faults, disabled.add).failures()
    assert list(DisabledGames(tmp_path).faults) == [str(file)]
    assert failures["reversi"].startswith("mine.py failed to load")
    assert failures["reversi"].endswith("(mine.py line 3)")


def test_a_game_stays_disabled_until_its_file_changes_or_it_gets_more_time(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("")
    DisabledGames(tmp_path, 1).add("mine", "it hung", {str(file): stamp_of(file)}, at_load=False)
    assert DisabledGames(tmp_path, 1).faults == {"mine": "it hung"}
    assert DisabledGames(tmp_path, 2).faults == {}
    file.write_text("mended")
    assert DisabledGames(tmp_path, 1).faults == {}


def test_a_game_that_is_mended_while_its_old_code_runs_is_back_at_the_next_start(stack):
    _, main, _ = start(stack, "b.crashes()")
    (stack.folder / "late.py").write_text(IMPORTS + LATE.format("pass"))
    main.do("new_match", moves=["a1"])
    assert main.send("move", move="b1")["error"] == "game_error"
    assert DisabledGames(stack.data).faults == {}
