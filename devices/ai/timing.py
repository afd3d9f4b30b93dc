"""How long the AI pauses and searches, within its settings and the game's clock."""

from math import inf
from typing import NamedTuple

from glowboard.devices.ai.settings import AiSettings
from glowboard.devices.common.turns import Question, pause_for, seconds_in_tick
from glowboard.protocol.state import State

QUICK_LEVELS = ("easy", "medium")
QUICK_SECONDS = 0.25
# Multiples of the time limit. A search gets SEARCH_SHARE, which leaves time to send its answer.
# Even a search that had to wait for a host should be over by FINISH_SHARE.
SEARCH_SHARE = 0.95
FINISH_SHARE = 1.5
# A game's clock is spent as if this many moves were always still to come.
MOVES_TO_GO = 25


class Timing(NamedTuple):
    """The timing of one answer, in seconds from the question.

    The AI answers no sooner than `pause`, searches for at most `search`, and aims to be done by
    `finish`. At `latest` it plays any legal move, so as not to lose on time.
    """

    pause: float
    search: float
    finish: float
    latest: float = inf


def timing_for(question: Question, state: State, settings: AiSettings) -> Timing:
    limit = min(settings.think_seconds, seconds_in_tick(state))
    search = SEARCH_SHARE * (min(limit, QUICK_SECONDS) if question.level in QUICK_LEVELS else limit)
    if question.is_hint:
        return Timing(0, search, FINISH_SHARE * limit)
    pause = pause_for(state, settings.pause_seconds)
    if state.clock is None or state.to_move is None:
        return Timing(pause, search, FINISH_SHARE * limit)
    control, left = state.clock.control, state.clock.left[state.to_move - 1]
    # Keep a margin for the network and a busy machine. It shrinks when time is short.
    allowed = left - min(0.5, left / 2)
    if control.seconds:
        allowed = min(allowed, left / MOVES_TO_GO + 0.8 * control.increment)
    finish = min(FINISH_SHARE * limit, allowed)
    return Timing(min(pause, allowed), min(search, allowed), finish, left - min(0.25, left / 4))
