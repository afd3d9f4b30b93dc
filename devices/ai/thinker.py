"""Answers one question at a time on the caller's thread: a move, a hint or a tree."""

import logging
import time
from collections.abc import Callable
from random import Random

from glowboard.devices.ai.jobs import Errand
from glowboard.games import Budget
from glowboard.games.library import Library
from glowboard.games.notation import replay
from glowboard.protocol.messages import MAX_TREE_NODES, Analysis, Ask
from glowboard.protocol.state import State
from glowboard.search.algorithms import Search
from glowboard.search.levels import SKILLS, choose_move
from glowboard.search.tree import as_message, game_tree

log = logging.getLogger(__name__)

# Of the time limit: what a search is still given after it has waited for others, and what is kept
# back for checking and sending its answer.
LEAST_SHARE = 0.25
SPARE_SHARE = 0.05


class Thinker:
    """A game that raises is reported by name, and costs no more than a poor answer."""

    def __init__(self, library: Library, search: Search) -> None:
        self._library = library
        self._search = search

    def move(self, errand: Errand, seconds: float, rng: Random) -> str | None:
        question = errand.question
        budget = _budget(errand.asked_at, seconds, rng, lambda: errand.cancelled)
        skill = SKILLS.get(question.level, SKILLS["best"])
        try:
            game = self._library.create(question.game, question.options)
            position = replay(game, question.moves)
            return game.move_text(choose_move(self._search, skill, game, position, budget))
        except Exception:
            instead = "gives no hint" if question.is_hint else "moves at random"
            log.exception("%s failed, so the computer %s", question.game, instead)
            return None if question.is_hint else rng.choice(question.legal)

    def analysis(
        self, ask: Ask, state: State, seconds: float, cancelled: Callable[[], bool]
    ) -> Analysis:
        if ask.turn not in (None, state.turn):
            stale = f"turn {ask.turn} is over: it is turn {state.turn}"
            return Analysis(ask.id, state.turn, None, stale)
        budget = _budget(time.monotonic(), seconds, Random(), cancelled)
        try:
            game = self._library.create(state.game, state.options)
            position = replay(game, state.moves)
            tree = game_tree(self._search, game, position, ask.depth, MAX_TREE_NODES, budget)
            return Analysis(ask.id, state.turn, as_message(game, tree, state.match.first))
        except Exception as error:
            log.exception("%s failed, so the computer gives no tree", state.game)
            return Analysis(ask.id, state.turn, None, f"{state.game} failed: {error}")


def _budget(asked_at: float, seconds: float, rng: Random, cancelled: Callable[[], bool]) -> Budget:
    deadline = max(asked_at + (1 - SPARE_SHARE) * seconds, time.monotonic() + LEAST_SHARE * seconds)
    return Budget(deadline, rng=rng, cancelled=cancelled)
