"""The four levels. They know no game: a lower one looks less far ahead, and sometimes slips."""

from math import ceil
from typing import Any, NamedTuple

from glowboard.games import Budget
from glowboard.games.game import AnyGame
from glowboard.search.algorithms import Search
from glowboard.search.deepening import Deepening
from glowboard.search.tactics import made_sound, winning_moves

MOST_NOTICED = 12


class Skill(NamedTuple):
    """On a share of its turns, `slips`, it notices only a random share of the moves, `notices`."""

    depth: int | None
    slips: float = 0.0
    notices: float = 0.0
    takes_wins: bool = True
    blocks: bool = True


SKILLS = {
    "easy": Skill(depth=1, slips=0.8, takes_wins=False, blocks=False),
    "medium": Skill(depth=2, slips=0.4, notices=0.2, blocks=False),
    "hard": Skill(depth=4, slips=0.3, notices=0.33),
    "best": Skill(depth=None),
}


def choose_move(search: Search, skill: Skill, game: AnyGame, position: Any, budget: Budget) -> Any:
    if budget.rng.random() < skill.slips:
        move = _slip(skill, game, position, budget)
    else:
        budget.depth = skill.depth
        move = search(game, position, budget).move
    if skill.blocks:
        return made_sound(game, position, move)
    if skill.takes_wins and (wins := winning_moves(game, position)):
        return budget.rng.choice(wins)
    return move


def _slip(skill: Skill, game: AnyGame, position: Any, budget: Budget) -> Any:
    """The move that looks best at a glance, of the few that it notices."""
    budget.depth = 2
    glance = Deepening(game, position, budget)
    noticed = min(ceil(skill.notices * len(glance.moves)), MOST_NOTICED)
    del glance.moves[max(1, noticed) :]
    return glance.search().move if noticed > 1 else glance.moves[0]
