"""The four levels. They know no game: a lower one looks less far ahead, and sometimes slips."""

from dataclasses import replace
from typing import Any, NamedTuple

from glowboard.devices.ai.algorithms.deepening import Deepening
from glowboard.devices.ai.search import Search
from glowboard.devices.ai.tactics import made_sound, winning_moves
from glowboard.games import Budget
from glowboard.games.game import AnyGame


class Skill(NamedTuple):
    """On a share of its turns, `slips`, it notices only `notices` of the moves, at random."""

    depth: int | None
    slips: float = 0.0
    notices: int = 1
    takes_wins: bool = True
    blocks: bool = True


SKILLS = {
    "easy": Skill(depth=1, slips=0.8, notices=1, takes_wins=False, blocks=False),
    "medium": Skill(depth=2, slips=0.35, notices=2, blocks=False),
    "hard": Skill(depth=4, slips=0.2, notices=3),
    "best": Skill(depth=None),
}


def choose_move(search: Search, skill: Skill, game: AnyGame, position: Any, budget: Budget) -> Any:
    if budget.rng.random() < skill.slips:
        glance = Deepening(game, position, replace(budget, depth=min(skill.notices, 2)))
        del glance.moves[skill.notices :]
        move = glance.search().move
    else:
        move = search(game, position, replace(budget, depth=skill.depth)).move
    if skill.blocks:
        return made_sound(game, position, move)
    if skill.takes_wins and (wins := winning_moves(game, position)):
        return budget.rng.choice(wins)
    return move
