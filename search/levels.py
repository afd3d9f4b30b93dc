"""The four levels, for any game. A lower one looks less far ahead and makes more mistakes."""

from math import ceil
from typing import Any, NamedTuple

from glowboard.games import Budget
from glowboard.games.game import AnyGame
from glowboard.search.algorithms import Search
from glowboard.search.deepening import IterativeDeepening
from glowboard.search.outlook import Outlook, is_duel
from glowboard.search.tactics import avoid_blunder, scoring_moves, winning_moves

MAX_CANDIDATES = 12
# Scales the mistake rate in real time, where moves come fast and a bad one may end the game.
REAL_TIME_SHARE = 0.15


class Strength(NamedTuple):
    """On `mistake_rate` of its turns, a level considers a random `candidate_share` of the moves.

    With `sees_points`, it also considers the moves that score most or earn another move.
    """

    depth: int | None
    mistake_rate: float = 0.0
    candidate_share: float = 0.0
    takes_wins: bool = True
    blocks: bool = True
    sees_points: bool = False


STRENGTHS = {
    "easy": Strength(depth=1, mistake_rate=0.8, takes_wins=False, blocks=False),
    "medium": Strength(depth=2, mistake_rate=0.4, candidate_share=0.2, blocks=False),
    "hard": Strength(depth=4, mistake_rate=0.3, candidate_share=0.33, sees_points=True),
    "best": Strength(depth=None),
}


def choose_move(
    search: Search, strength: Strength, game: AnyGame, position: Any, budget: Budget
) -> Any:
    if len(moves := game.legal_moves(position)) == 1:
        return moves[0]
    share = 1 if game.tick_seconds(position) is None else REAL_TIME_SHARE
    if budget.rng.random() < share * strength.mistake_rate:
        move = _careless_move(strength, game, position, budget)
        if strength.blocks and _loses_soon(search, game, position, move, budget):
            budget.depth = strength.depth
            move = search(game, position, budget).move
    else:
        budget.depth = strength.depth
        move = search(game, position, budget).move
    if strength.blocks:
        return avoid_blunder(game, position, move)
    if strength.takes_wins and (wins := winning_moves(game, position)):
        return budget.rng.choice(wins)
    return move


def _loses_soon(search: Search, game: AnyGame, position: Any, move: Any, budget: Budget) -> bool:
    """Whether `move` lets the other side win in two, as an open three does in Five in a row."""
    after = game.play(position, move)
    if not is_duel(game) or game.outcome(after) or game.to_move(after) == game.to_move(position):
        return False
    budget.depth = 3
    with budget.share(0.5):
        reply = search(game, after, budget)
        return reply.exact and reply.value == 1
    return True


def _careless_move(strength: Strength, game: AnyGame, position: Any, budget: Budget) -> Any:
    """The best of a few random candidates, looking two plies ahead."""
    budget.depth = 2
    shallow = (IterativeDeepening if is_duel(game) else Outlook)(game, position, budget)
    candidates = min(ceil(strength.candidate_share * len(shallow.moves)), MAX_CANDIDATES)
    overlooked = shallow.moves[max(1, candidates) :]
    del shallow.moves[max(1, candidates) :]
    if strength.sees_points:
        shallow.moves += scoring_moves(game, position, overlooked)
    return shallow.search().move if len(shallow.moves) > 1 else shallow.moves[0]
