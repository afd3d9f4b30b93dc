"""A bot's turns, at the pure engine."""

import pytest

from glowboard.bots.player import RESEND_SECONDS, Player, pause_before_move, seconds_for_move
from glowboard.bots.runner import Chosen

BOT, OTHER = ({"kind": "computer", "device": device} for device in ("ant", "bee"))


class ScriptedProcess:
    def __init__(self, answer):
        self.asked, self.answer = [], lambda: answer
        self.ask, self.is_closed = self.asked.append, False

    def close(self):
        self.is_closed = True

    def prepare(self, _now):
        return True

    def interrupt(self):
        return "ant.py, line 3"


@pytest.mark.parametrize(
    ("opponent", "fields", "pause", "seconds"),
    [
        ({}, {}, 0.6, 1),
        (OTHER, {}, 1, 1),
        (OTHER, {"pace_seconds": 0}, 0, 1),
        (OTHER, {"pace_seconds": 3}, 3, 1),
        (OTHER, {"pace_seconds": 3, "clock": {"move_seconds": 0.5}}, 0.3, 0.3),
        (OTHER, {"clock": {"seconds": 60, "increment": 2}}, 1, 4),
        (OTHER, {"clock": {"seconds": 1, "increment": 5}}, 0.6, 0.6),
    ],
)
def test_the_pace_is_watchable_but_within_the_clock(table, opponent, fields, pause, seconds):
    state = table.send("new_match", players=[BOT, opponent], **fields)
    assert (pause_before_move(state), seconds_for_move(state)) == pytest.approx((pause, seconds))


def test_a_move_waits_for_the_pace_and_for_play_and_is_repeated_until_the_turn_ends(table):
    player = Player(ScriptedProcess(Chosen("b2")), "ant")
    state = table.send("new_match", players=[BOT, OTHER])
    times = 0, 0.9, 1, 1.01, 1 + RESEND_SECONDS
    assert [bool(player.step(state, now)) for now in times] == [False, False, True, False, True]
    assert player.step(table.send("adjust", paused=True), now=5) is None
    assert player.step(table.send("adjust", paused=False), now=6) == Chosen("b2")
    assert player.step(table.play("b2", by="ant"), now=7) is None
    assert (len(player.process.asked), player.stopped_at) == (1, "")


def test_a_bot_that_is_still_thinking_when_its_turn_ends_is_interrupted(table):
    player = Player(ScriptedProcess(None), "ant")
    player.step(table.send("new_match", players=[BOT, OTHER], clock={"move_seconds": 1}), now=0)
    assert player.step(table.advance(2), now=2) is None
    assert player.stopped_at == "ant.py, line 3"


def test_a_bot_that_has_changed_its_rules_forfeits_and_is_started_afresh(table):
    player = Player(ScriptedProcess(Chosen("b2")), "ant")
    state = table.send("new_match", players=[BOT, OTHER], moves=["a1", "b2"], pace_seconds=0)
    assert player.step(state, now=0).what == "chose 'b2', which is not a legal move"
    assert player.process.is_closed
