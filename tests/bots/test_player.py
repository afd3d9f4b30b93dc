"""A bot's turns, at the pure engine."""

import pytest

from glowboard.bots.player import pause_before_move, seconds_for_move
from glowboard.devices.common.turns import RESEND_SECONDS, TurnTaker
from glowboard.protocol.inputs import Move, Moves

BOT, OTHER = ({"kind": "computer", "device": device} for device in ("ant", "bee"))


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
    stopped = []

    def choose(turn, _state, now):
        turn.send_at, turn.answer = now + 1, Move("b2")
        return lambda: stopped.append(turn)

    taker = TurnTaker("ant", choose)
    taker.follow(state := table.send("new_match", players=[BOT, OTHER]), 0)
    move, times = Move("b2", turn=state.turn), (0, 0.9, 1, 1.01, 1 + RESEND_SECONDS)
    assert [taker.due(now) for now in times] == [None, None, move, None, move]
    taker.follow(table.send("adjust", paused=True), 5)
    assert (taker.due(5), len(stopped)) == (None, 1)
    taker.follow(table.send("adjust", paused=False), 6)
    assert taker.due(7) == move
    taker.follow(table.play("b2", by="ant"), 8)
    assert taker.due(9) is None


def test_one_who_comes_late_in_real_time_asks_for_the_moves_before_choosing(table):
    chosen_from = []

    def choose(turn, state, _now):
        chosen_from.append((turn.question.moves, state.moves))
        return bool

    early, late = TurnTaker("ant", choose), TurnTaker("ant", choose)
    table.send("new_match", game="blocks", players=[BOT])
    while table.state.real_time.before < 40:
        table.advance(0.1)
        early.follow(table.state, 0)
    moves, _ = chosen_from[-1]
    assert len(moves) == table.state.real_time.before + len(table.state.moves)
    chosen_from.clear()
    late.follow(table.state, 0)
    assert (chosen_from, late.due(0), late.due(0)) == ([], Moves(id="moves"), None)
    late.hear(moves)
    late.follow(table.state, 0)
    assert chosen_from == [(moves, moves)]


def test_any_move_is_sent_rather_than_lose_on_time(table):
    def choose(turn, _state, _now):
        turn.fallback, turn.fallback_at = Move("c3"), 2
        return bool

    taker = TurnTaker("ant", choose)
    taker.follow(state := table.send("new_match", players=[BOT, OTHER]), 0)
    assert [taker.due(1.9), taker.due(2)] == [None, Move("c3", turn=state.turn)]


def test_a_tournament_s_own_bot_loses_on_time_only_when_the_tournament_says_so(table):
    players = [{"kind": "computer", "device": f"cup/{name}"} for name in ("ant", "bee")]
    table.send("new_match", "cup", players=players, tournament="t", clock={"move_seconds": 1})
    assert table.advance(7).phase == "playing"
    table.send("move", "cup", guest="ant", move="b2")
    table.advance(2)
    result = table.send("resign", "cup", seat=2, reason="bee ran out of time (bee.py)").result
    assert (result.winner, result.reason) == (1, "time") and "bee.py" in result.text
