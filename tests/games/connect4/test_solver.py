from functools import cache
from random import Random

import pytest

from glowboard.games import Budget
from glowboard.games.connect4 import lookahead, prover
from glowboard.games.library import Library
from glowboard.games.notation import replay
from tests.support.games import nodes_budget
from tests.support.reference import connect4_positions, play_out

GAME = Library().create("connect4", {})


def think(moves, budget):
    return GAME.solver({}).search(replay(GAME, moves), budget)


def assert_solves(positions):
    solver = GAME.solver({})
    for moves, value, keeping in positions:
        verdict = solver.search(replay(GAME, moves), nodes_budget(250_000))
        assert (verdict.exact, verdict.value) == (True, value), moves
        assert GAME.move_text(verdict.move) in keeping, moves


def test_it_solves_every_reference_position_within_a_quarter_of_a_million_positions():
    assert_solves(connect4_positions())


def test_full_transposition_tables_cost_no_answer(monkeypatch):
    monkeypatch.setattr(prover, "MAX_TRANSPOSITIONS", 50)
    monkeypatch.setattr(lookahead, "MAX_TRANSPOSITIONS", 50)
    assert_solves([each for each in connect4_positions() if len(each[0]) == 28])


@pytest.mark.parametrize(("width", "height"), [(4, 4), (5, 4), (4, 5), (5, 5), (6, 5), (5, 7)])
def test_both_searches_agree_with_plain_minimax_on_other_boards(width, height):
    game, rng = Library().create("connect4", {"width": width, "height": height}), Random(0)

    @cache
    def value(position):
        if outcome := game.outcome(position):
            return 0 if outcome.winner is None else -1
        return max(-value(game.play(position, move)) for move in game.legal_moves(position))

    checked = 0
    while checked < 25:
        position, free = game.start(), rng.randint(1, 12)
        for _ in range(width * height - free):
            after = [game.play(position, move) for move in game.legal_moves(position)]
            position = rng.choice([each for each in after if not game.outcome(each)] or [position])
        if game.cells(position).count(None) == free:
            checked += 1
            for budget in (Budget(), Budget(depth=12)):
                verdict = game.solver({}).search(position, budget)
                assert (verdict.exact, verdict.value) == (True, value(position))
                assert -value(game.play(position, verdict.move)) == verdict.value


@pytest.mark.parametrize("nodes", [0, 1_000_000])
@pytest.mark.parametrize(
    ("moves", "columns"),
    [
        pytest.param("121212", "1", id="wins rather than blocks"),
        pytest.param("44553", "26", id="blocks one end although it is lost"),
    ],
)
def test_it_sees_wins_and_losses_in_one_however_short_the_time(moves, columns, nodes):
    assert GAME.move_text(think(moves, nodes_budget(nodes)).move) in columns


def test_it_takes_the_sooner_of_two_wins():
    verdict = think("4455", Budget())
    assert (GAME.move_text(verdict.move) in "36", verdict.value, verdict.exact) == (True, 1, True)


def test_it_opens_in_the_middle_and_stops_at_the_deadline():
    budget = nodes_budget(20_000)
    verdict = think("", budget)
    assert (GAME.move_text(verdict.move), verdict.exact) == ("4", False)
    assert 20_000 <= budget.nodes <= 20_300


def test_a_proof_stops_when_it_is_cancelled():
    budget = Budget()
    budget.cancelled = lambda: budget.nodes > 20_000
    assert not think("44", budget).exact
    assert budget.nodes < 20_600


def test_equal_moves_vary_with_the_seed():
    assert len({think("444444", Budget(depth=2, rng=Random(seed))).move for seed in range(20)}) > 1


@pytest.mark.parametrize("side", [0, 1])
def test_the_timed_search_beats_a_shallow_one_from_either_side(side):
    solver = GAME.solver({})
    choosers = [lambda at: solver.search(at, Budget(depth=2, rng=Random(0))).move] * 2
    choosers[side] = lambda at: solver.search(at, nodes_budget(10_000)).move
    assert play_out(GAME, choosers)[0].winner == side


def test_it_takes_no_settings():
    with pytest.raises(ValueError, match="remove uci"):
        GAME.solver({"uci": False})
