"""The search for games with chance, or with any number of sides but two."""

from random import Random

import pytest

from glowboard.games import CHANCE, Budget, Game, GameOptions, Outcome
from glowboard.games.ludo import YARD, Race
from glowboard.games.notation import replay
from glowboard.games.snake import Body, Pit
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import LEVELS
from glowboard.search.complexity import analyse
from glowboard.search.review import Effort, review
from glowboard.search.tree import game_tree
from tests.support.ai import duel, level_player, random_player, search_with
from tests.support.reference import LIBRARY


class Bet(Game):
    """Alone. The red bet wins at 1 in 4, and the blue at 3 in 4. Each has two outcomes."""

    id, title, width, height, sides = "bet", "Bet", 1, 1, ("Player",)

    def start(self):
        return ()

    def to_move(self, position):
        return CHANCE if position else 0

    def legal_moves(self, position):
        return ["red", "blue"]

    def chances(self, position):
        return [("red", 10), ("blue", 30)]

    def play(self, position, move):
        return (*position, move)

    def outcome(self, position):
        return Outcome(0 if len(set(position)) == 1 else None, "bet") if position[1:] else None

    def cells(self, position):
        return [None]

    def move_text(self, move):
        return move


def counted(rng, nodes=2000):
    budget = Budget(deadline=nodes, rng=rng)
    budget.clock = lambda: budget.nodes
    return budget


def best(game, position, seed=0):
    return search_with()(game, position, counted(Random(seed)))


@pytest.mark.parametrize("seed", range(4))
def test_chance_counts_by_its_weights_and_proves_nothing(seed):
    verdict = best(Bet(GameOptions()), (), seed)
    assert (verdict.move, verdict.exact) == ("blue", False)
    assert verdict.value == pytest.approx(0.5, abs=0.02)


def test_it_takes_a_pawn_in_ludo():
    game = LIBRARY.create("ludo", {})
    position = Race(((YARD, YARD, 2, 12), (YARD, YARD, YARD, 35)), die=3)
    assert game.play(position, best(game, position).move).pawns[1] == (YARD,) * 4


def test_it_takes_a_box_from_two_others():
    game = LIBRARY.create("dots", {"players": 3})
    assert game.move_text(best(game, replay(game, ["b7", "a6", "c6"])).move) == "b5"


def test_a_snake_turns_from_the_wall_and_not_into_a_dead_end():
    game = LIBRARY.create("snake", {"size": 8})
    position = Pit((Body((1, 9, 8, 16, 24, 32, 40), "up"),), food=0)
    assert best(game, position).move == "right"


def test_with_no_time_at_all_a_snake_still_avoids_the_wall():
    game, position = LIBRARY.create("snake", {}), Pit((Body((0, 1, 2), "left"),), food=50)
    for seed in range(5):
        assert search_with()(game, position, counted(Random(seed), nodes=0)).move == "down"


class Dare(Bet):
    """One of six first moves wins at once, and the rest lose later. It has no `evaluate`."""

    def legal_moves(self, position):
        return [*"abcde", "win"]

    def to_move(self, position):
        return CHANCE if len(position) == 2 else 0

    def outcome(self, position):
        if position == ("win",):
            return Outcome(0, "won")
        return Outcome(None, "lost") if position[2:] else None


def test_with_no_time_and_no_evaluation_it_still_takes_a_win_in_one():
    for seed in range(5):
        budget = counted(Random(seed), nodes=0)
        assert search_with()(Dare(GameOptions()), (), budget).move == "win"
        assert budget.nodes < 20  # It plays no random games once its time is up.


@pytest.mark.parametrize("level", LEVELS[1:])
def test_the_levels_beat_two_random_players_at_dots(level):
    game, player = (
        LIBRARY.create("dots", {"players": 3}),
        level_player(level, search_with(), counted),
    )
    assert duel(game, player, random_player, 9)[0] >= 5


def test_what_needs_two_sides_and_no_dice_says_so():
    game, search = LIBRARY.create("ludo", {}), search_with()
    for refused in (
        lambda: analyse(game),
        lambda: list(review(search, game, [], Effort(1, 1, 1))),
        lambda: game_tree(search, game, game.start(), 1, 10, Budget()),
    ):
        with pytest.raises(Refusal, match="chance"):
            refused()
