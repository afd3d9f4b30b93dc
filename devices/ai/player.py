"""Computes one answer at a time on the caller's thread: a move, a hint or a tree."""

import logging
import time
from collections.abc import Callable
from random import Random

from glowboard.devices.ai.jobs import Job
from glowboard.games import Budget
from glowboard.games.library import Library
from glowboard.games.notation import replay
from glowboard.protocol.messages import MAX_TREE_NODES, Analysis, Ask
from glowboard.protocol.state import State
from glowboard.search.algorithms import Search
from glowboard.search.levels import STRENGTHS, choose_move
from glowboard.search.tree import as_message, game_tree

log = logging.getLogger(__name__)

# Shares of the time limit: the least that a search gets after waiting for a thread, and the part
# reserved for checking and sending its answer.
MIN_TIME_SHARE = 0.25
RESERVED_TIME_SHARE = 0.05


class ComputerPlayer:
    """If a game raises, it is logged by name and the answer is a random move or none."""

    def __init__(self, library: Library, search: Search) -> None:
        self._library = library
        self._search = search

    def move(self, job: Job, seconds: float, rng: Random) -> str | None:
        question = job.question
        budget = _budget(job.asked_at, seconds, rng, lambda: job.cancelled)
        strength = STRENGTHS.get(question.level, STRENGTHS["best"])
        try:
            game = self._library.create(question.game, question.options)
            position = replay(game, question.moves)
            return game.move_text(choose_move(self._search, strength, game, position, budget))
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
    deadline = max(
        asked_at + (1 - RESERVED_TIME_SHARE) * seconds, time.monotonic() + MIN_TIME_SHARE * seconds
    )
    return Budget(deadline, rng=rng, cancelled=cancelled)
