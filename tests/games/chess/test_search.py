from random import Random

import chess
import pytest

from glowboard.games import Budget
from glowboard.games.chess import search as search_module
from glowboard.games.notation import replay
from tests.support.games import nodes_budget
from tests.support.reference import bare_king_ending, chess_from, chess_mates, play_out

MIDDLE_GAME = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def think(fen, budget, moves=""):
    game = chess_from(fen)
    return game.solver({"uci": False}).search(replay(game, moves.split()), budget)


def test_it_finds_every_mate_of_the_puzzles_within_five_thousand_positions():
    for fen, solutions in chess_mates():
        verdict = think(fen, nodes_budget(5_000))
        assert (verdict.move in solutions, verdict.value, verdict.exact) == (True, 1, True), fen


def test_it_finds_a_mate_in_two_that_begins_with_a_quiet_sacrifice():
    assert think("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", Budget(depth=3)).move == "a1a6"


def test_it_knows_when_it_is_being_mated():
    verdict = think("7k/8/6K1/8/8/8/8/R7 b - - 0 1", Budget())
    assert (verdict.move, verdict.value, verdict.exact) == ("h8g8", -1, True)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("piece", "QR")
def test_it_mates_a_bare_king(piece, seed):
    game = chess_from(bare_king_ending(piece, seed))
    solver = game.solver({"uci": False})
    outcome, _ = play_out(game, [lambda at: solver.search(at, nodes_budget(1_500, seed)).move] * 2)
    assert (outcome.winner, outcome.reason) == (0, "checkmate")


def test_it_sees_the_recapture_beyond_its_depth():
    assert think("4k3/2p5/3p4/8/8/8/3Q4/4K3 w - - 0 1", Budget(depth=1)).move != "d2d6"
    assert think("4k3/8/3r4/8/8/8/3Q4/4K3 w - - 0 1", Budget(depth=1)).move == "d2d6"


def test_it_promotes_to_a_rook_where_a_queen_would_stalemate():
    assert think("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", Budget(depth=3)).move == "f7f8r"


def test_it_repeats_when_it_is_losing():
    verdict = think("6k1/8/8/8/8/8/qr6/6NK w - - 0 1", Budget(depth=2), "g1f3 g8h8 f3g1 h8g8")
    assert (verdict.move, verdict.value) == ("g1f3", 0)


def test_its_opening_varies_with_the_seed_alone():
    def openings():
        budgets = [Budget(depth=2, rng=Random(seed)) for seed in range(12)]
        return [think(chess.STARTING_FEN, budget).move for budget in budgets]

    assert openings() == openings()
    assert len(set(openings())) > 1


def test_it_stops_promptly_at_the_deadline_or_when_cancelled():
    timed, cancelled = nodes_budget(1_000), Budget()
    cancelled.cancelled = lambda: cancelled.nodes >= 1_000
    for budget in (timed, cancelled):
        verdict = think(MIDDLE_GAME, budget)
        assert chess.Move.from_uci(verdict.move) in chess.Board(MIDDLE_GAME).legal_moves
        assert not verdict.exact and -1 < verdict.value < 1
        assert 1_000 <= budget.nodes <= 1_100


def test_with_no_time_at_all_it_still_mates_in_one():
    assert think("7k/8/6K1/8/8/8/8/R7 w - - 0 1", nodes_budget(0)).move == "a1a8"


def test_a_full_transposition_table_costs_no_answer(monkeypatch):
    monkeypatch.setattr(search_module, "MAX_TRANSPOSITIONS", 5)
    assert think("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", Budget()).move == "a1a6"


def test_the_evaluation_is_the_same_for_either_colour():
    for fen in (MIDDLE_GAME, bare_king_ending("R", 0), "4k3/2p5/8/P7/8/8/5PP1/4K3 w - - 0 1"):
        games = chess_from(fen), chess_from(chess.Board(fen).mirror().fen())
        white, black = (game.evaluate(game.start()) for game in games)
        assert white == black != 0
