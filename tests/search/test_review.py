from math import inf
from random import Random

import pytest

from glowboard.games import GameOptions
from glowboard.games.notation import find_move, replay
from glowboard.host.library import Library
from glowboard.host.referee import read_game
from glowboard.protocol.errors import Refusal
from glowboard.search import tasks
from glowboard.search.review import Effort, review
from tests.support.ai import Pebbles, plain_search, search_with, sign, tictactoe


def reviews(game, moves):
    return list(review(search_with(), game, moves, Effort(inf, inf, 1)))


@pytest.mark.parametrize("game", [tictactoe(), Pebbles(GameOptions())], ids=lambda game: game.id)
def test_it_marks_exactly_the_moves_that_gave_up_value(game):
    scores, rng = plain_search(game), Random(0)
    for _ in range(20):
        position, texts, expected = game.start(), [], []
        while not game.outcome(position):
            move = rng.choice(game.legal_moves(position))
            best = sign(max(scores(position).values()))
            if sign(scores(position)[move]) < best:
                expected.append((len(texts), game.to_move(position), "win" if best else "draw"))
            texts.append(game.move_text(move))
            position = game.play(position, move)
        progress = reviews(game, texts)
        assert [each.done for each in progress] == list(range(len(texts) + 1))
        assert progress[-1].proven == len(texts)
        mistakes = [each for each in progress[-1].mistakes if each.drop]
        assert [(each.ply, each.side, each.lost) for each in mistakes] == expected
        for mistake in mistakes:
            before = replay(game, texts[: mistake.ply])
            kept = scores(before)[find_move(game, before, mistake.better)]
            assert (mistake.exact, sign(kept)) == (True, mistake.lost == "win")
            assert len(mistake.cells) == 1


def test_a_lost_queen_in_a_resigned_game_is_an_estimate():
    game = Library().create("chess", {})
    search = search_with(games={"chess": {"uci": False}})
    moves = ["e2e4", "e7e5", "d1h5", "b8c6", "h5e5", "c6e5"]
    *_, last = review(search, game, moves, Effort(20_000, inf, 1))
    assert [(each.ply, each.lost, each.exact) for each in last.mistakes] == [(4, "draw", False)]
    assert last.proven == 0


def test_a_game_that_slipped_away_shows_its_worst_moves_and_the_same_each_time():
    written = (
        "1.e4 Nc6 2.f4 e5 3.b4 Bxb4 4.Qh5 exf4 5.c4 Qf6 6.Qf3 Nd4 7.Qg4 Nc2+ 8.Kf2 Qd4+ 9.Kf3 Ne7 "
        "10.Qxf4 Qxa1 11.Qxc7 Qxb1 12.Qg3 Qxc1 13.Qxg7 Ne1+ 14.Kg3 Rg8 15.e5 Rxg7+ 16.Kh4 Qxd2 "
        "17.a4 Qh6#"
    )
    spec, setup = Library().spec("chess", {}), tasks.Setup(games={"chess": {"uci": False}})
    moves = tuple(read_game(spec, "test", (written,)).moves)
    first, second, hasty = (
        [*tasks.review_game(spec, setup, tasks.Allowance(0, seconds), moves, 1)][-1]
        for seconds in (1, 1, 0.05)
    )
    assert first == second != hasty and first.total == 34
    assert first.chances[-1] == -1 and None not in first.chances
    losers = [each for each in first.mistakes if each.side == 0]
    assert losers and all(each.better != moves[each.ply] for each in losers)


def test_no_moves_and_an_illegal_one():
    assert [(each.done, each.total) for each in reviews(tictactoe(), [])] == [(0, 0)]
    with pytest.raises(Refusal, match="b2 is taken"):
        reviews(tictactoe(), ["b2", "b2"])
