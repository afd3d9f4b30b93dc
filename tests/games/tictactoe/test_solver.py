from random import Random

import pytest

from glowboard.games import Budget
from glowboard.games.notation import replay
from glowboard.games.tictactoe import prover
from tests.support.ai import (
    assert_perfect,
    duel,
    every_position,
    plain_search,
    random_player,
    random_position,
    tictactoe,
)
from tests.support.games import nodes_budget


def test_it_plays_every_3x3_position_perfectly():
    game, rng = tictactoe(), Random(0)
    solver, scores = game.solver({}), plain_search(game)
    unfinished = [position for position in every_position(game) if not game.outcome(position)]
    assert len(unfinished) == 4520
    for position in unfinished:
        assert_perfect(solver.search(position, Budget(rng=rng)), scores(position))


@pytest.mark.parametrize(
    ("size", "plies", "samples"),
    [
        ((4, 4, 4), 5, 1),
        ((4, 4, 4), 7, 20),
        ((4, 4, 4), 9, 150),
        ((4, 4, 3), 6, 10),
        ((4, 3, 3), 3, 30),
        ((3, 5, 4), 7, 20),
        ((5, 5, 4), 16, 25),
    ],
)
def test_it_agrees_with_a_plain_search_on_larger_boards(size, plies, samples):
    game, rng = tictactoe(*size), Random(plies)
    solver, scores = game.solver({}), plain_search(game)
    for _ in range(samples):
        position = random_position(game, plies, rng)
        assert_perfect(solver.search(position, Budget(rng=rng)), scores(position))


@pytest.mark.parametrize(
    ("size", "value"),
    [
        ((3, 3, 3), 0),
        ((4, 4, 4), 0),
        ((5, 4, 4), 0),
        ((5, 5, 4), 0),
        ((5, 5, 5), 0),
        ((4, 3, 3), 1),
        ((4, 4, 3), 1),
        ((5, 5, 3), 1),
        ((19, 19, 3), 1),
    ],
)
def test_the_known_values_of_empty_boards(size, value):
    game = tictactoe(*size)
    verdict = game.solver({}).search(game.start(), Budget(rng=Random(0)))
    assert (verdict.value, verdict.exact) == (value, True)


def test_the_first_player_wins_6x5_with_four_in_a_row():
    game = tictactoe(6, 5, 4)
    verdict = game.solver({}).search(replay(game, ["c3"]), Budget(rng=Random(0)))
    assert (verdict.value, verdict.exact) == (-1, True)


def test_it_never_loses_4x4_from_either_side():
    game = tictactoe(4)
    solver = game.solver({})
    wins, _, losses = duel(
        game,
        lambda _, position, rng: solver.search(position, Budget(rng=rng)).move,
        random_player,
        100,
    )
    assert wins > 0
    assert losses == 0


def test_it_varies_among_equal_moves_and_a_seed_repeats_them():
    game = tictactoe()
    solver, centre = game.solver({}), replay(game, ["b2"])

    def replies():
        return [solver.search(centre, Budget(rng=Random(seed))).move for seed in range(30)]

    assert set(map(game.move_text, replies())) == {"a1", "a3", "c1", "c3"}
    assert replies() == replies()


def test_a_full_transposition_table_changes_no_answer(monkeypatch):
    monkeypatch.setattr(prover, "TRANSPOSITION_BYTES", 1000)
    game = tictactoe(5, 4, 4)
    verdict = game.solver({}).search(game.start(), Budget(rng=Random(0)))
    assert (verdict.value, verdict.exact) == (0, True)


def test_a_depth_limit_hides_what_lies_beyond_it():
    game = tictactoe()
    won_in_five = replay(game, ["b2", "b3"])
    exact = [game.solver({}).search(won_in_five, Budget(depth=n)).exact for n in range(1, 7)]
    assert exact == [False, False, False, False, True, True]


@pytest.mark.parametrize("size", [(5, 5, 4), (9, 9, 5), (19, 3, 4), (19, 19, 5), (19, 19, 7)])
@pytest.mark.parametrize("nodes", [0, 1, 300])
def test_it_stops_when_time_is_up_and_claims_no_proof(size, nodes):
    game, budget = tictactoe(*size), nodes_budget(nodes)
    verdict = game.solver({}).search(game.start(), budget)
    assert budget.nodes <= nodes + 3
    assert verdict.move in game.legal_moves(game.start())
    assert not verdict.exact
    assert -1 < verdict.value < 1


def test_on_a_large_board_it_stops_an_open_three_and_wins_with_one():
    game = tictactoe(19)
    three = ["j10", "a1", "k10", "a19", "l10"]
    defence = game.solver({}).search(replay(game, three), nodes_budget(3000))
    attack = game.solver({}).search(replay(game, [*three, "s1"]), nodes_budget(3000))
    assert game.move_text(defence.move) in ("i10", "m10")
    assert (game.move_text(attack.move), attack.value) in (("i10", 1), ("m10", 1))


def test_it_has_no_settings():
    with pytest.raises(ValueError, match="remove uci"):
        tictactoe().solver({"uci": "x"})
