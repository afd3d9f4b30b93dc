"""What becomes of a table whose game fails."""

import itertools
import json

import pytest

from glowboard.engine.service.admission import Admission
from glowboard.engine.service.batch import Batch, ServedTable
from glowboard.engine.service.settings import EngineSettings
from glowboard.engine.table.restore import FAILURE_SECONDS, MOST_SET_ASIDE
from glowboard.protocol.topics import Topics
from tests.support.broken_games import Sound, broken, raises
from tests.support.games import Hop, Trapdoor
from tests.support.table import PlayedTable


class Served:
    """A `PlayedTable` behind the engine's batches."""

    def __init__(self, *plug_ins, **settings):
        self.played = PlayedTable(plug_ins, **settings)
        self.served = ServedTable(self.played.table, self.played.state, self.played.context)

    def run(self, work):
        batch = Batch({"main": self.served}, lambda _: self.played.context, Topics("glowboard"))
        work(batch)
        self.served = batch.served.get("main", self.served)
        self.played.table = self.served.table
        return batch

    def send(self, type, **fields):
        payload = json.dumps({"type": type, "id": "1", **fields}).encode()
        request = Admission(EngineSettings()).admit("main", "buttons", payload, 0)
        return json.loads(self.run(lambda batch: batch.answer(request)).messages[-1].payload)

    def wait(self):
        self.played.now += FAILURE_SECONDS
        if self.served.due <= self.played.now:
            self.run(lambda batch: batch.tick("main"))
        return self.served.state


@pytest.fixture
def failed():
    table = Served(Trapdoor, game="trapdoor")
    table.send("new_match", moves=["a1b1"])
    assert table.send("move", move="b1c1")["error"] == "game_error"
    return table


def test_the_position_stays_and_then_the_match_is_set_aside_and_kept(failed, caplog):
    state = failed.served.state
    assert (state.phase, state.moves, state.notice.kind) == ("playing", ("a1b1",), "game")
    assert "in play, games.py line" in state.notice.text
    after = failed.wait()
    assert (after.phase, after.game) == ("welcome", "tictactoe")
    assert after.notice.text == f"{state.notice.text}. The match is kept"
    assert "the match is kept. Mend trapdoor and restart" in caplog.text
    assert failed.played.restart().moves == ("a1b1",)


def test_presses_do_not_put_it_off_but_another_move_goes_on(failed):
    failed.send("press", button="right")
    assert failed.wait().phase == "welcome"
    failed.send("new_match")
    failed.send("move", move="a1c1")
    assert failed.send("move", move="a1b1")["ok"]
    assert failed.wait().phase == "playing"


def test_a_table_drops_no_match_and_says_when_it_can_keep_no_more(failed):
    for _ in range(MOST_SET_ASIDE):
        failed.wait()
        reply = failed.send("new_match")
        failed.send("move", move="a1c1")
    kept = failed.served.table.set_aside
    assert (len(kept), kept[0].moves) == (MOST_SET_ASIDE, ("a1b1",))
    assert f"{MOST_SET_ASIDE} matches of trapdoor are set aside" in reply["message"]
    assert failed.served.state.phase == "welcome"
    assert failed.send("new_match", game="tictactoe")["ok"]
    assert failed.played.restart().game == "tictactoe"
    assert failed.played.table.set_aside == kept


def test_a_new_match_that_cannot_start_leaves_the_present_one():
    table = Served(Trapdoor, game="trapdoor")
    table.send("new_match", moves=["a1b1"])
    assert table.send("new_match", moves=["a1c1"])["error"] == "game_error"
    assert table.wait().moves == ("a1b1",)


def test_a_fault_in_a_timer_sets_the_match_aside():
    table = Served(broken(is_draw_on_time=raises), game="sample")
    table.send("new_match", clock={"move_seconds": 1})
    assert "in is_draw_on_time" in table.wait().notice.text
    assert table.wait().phase == "welcome"


@pytest.mark.parametrize("members", [{"start": raises}, {"cells": raises}, {"title": "\ud800"}])
def test_a_table_whose_game_cannot_start_says_so_and_has_it_back_once_mended(members):
    table = PlayedTable([broken(**members)], game="sample")
    assert (table.state.game, table.state.notice.kind) == ("tictactoe", "game")
    assert f"in {next(iter(members))}, " in table.state.notice.text
    assert "Connect Four" in table.choose("Game").menu.items
    mended = PlayedTable([Sound], table.table.saved, game="sample").state
    assert (mended.game, mended.notice) == ("sample", None)


def test_a_broken_game_with_the_default_s_id_leaves_the_others():
    state = PlayedTable([broken(id="tictactoe", title=None)]).state
    assert state.game != "tictactoe" and "tictactoe is not available" in state.notice.text


def test_a_game_of_chance_gives_a_notice_after_a_restart_and_its_match_is_kept():
    draws = itertools.count()
    table = PlayedTable([broken(play=lambda _, at, move: (*at, next(draws) % 3))], game="sample")
    table.send("new_match")
    table.play("a1")
    state = table.restart()
    assert (state.phase, len(table.table.set_aside)) == ("welcome", 1)
    assert "another board, so it uses chance" in state.notice.text


def test_a_match_that_new_rules_cannot_replay_is_mentioned_once_and_a_broken_game_each_time():
    table = PlayedTable([Sound])
    table.send("new_match", game="sample")
    table.play("a1")
    changed = broken(play=lambda _, at, move: (*at, move + 1))
    table = PlayedTable([changed], table.table.saved)
    assert "Cannot resume sample" in table.state.notice.text
    assert table.restart().notice is None
    table = PlayedTable([broken(play=raises)], table.table.saved)
    assert "in play" in table.state.notice.text and "in play" in table.restart().notice.text
    assert PlayedTable([Sound], table.table.saved).state.moves == ("a1",)


def test_a_plug_in_with_a_built_in_game_s_id_resumes_its_own_matches():
    table = PlayedTable([type("Mine", (Hop,), {"id": "reversi"})], game="reversi")
    table.send("new_match")
    before = table.play("a1b1")
    assert table.restart() == before
