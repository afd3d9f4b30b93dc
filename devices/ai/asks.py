"""Answers other devices' requests (`Ask`) for a game tree or a review of a game."""

import logging
from collections import Counter
from functools import partial

from msgspec.structs import replace

from glowboard.devices import Session
from glowboard.devices.ai.installed_games import Survey
from glowboard.devices.ai.lanes import Lane, Lanes, Work
from glowboard.protocol.messages import Analysis, Ask, Review, TreeNode, decode, encode
from glowboard.search import tasks

log = logging.getLogger(__name__)

MAX_WAITING_ASKS = 16  # for trees and for reviews separately
# A review gets this many times `think_seconds`. The time is converted to a number of positions, so
# a slow machine takes longer.
REVIEW_LIMITS = 10


class Asks:
    def __init__(
        self, session: Session, lanes: Lanes, survey: Survey, think_seconds: float
    ) -> None:
        self._session = session
        self._lanes = lanes
        self._survey = survey
        self._seconds = think_seconds
        self._open: Counter[Lane] = Counter()

    def hear(self, table: str, payload: bytes, now: float) -> None:
        state = self._session.view(table).state
        if state is None:
            return
        ask = decode(payload, Ask)
        if ask is None:
            wrong = (
                'an ask is {"id": text, "turn": number, "depth": a number from 0}, or '
                '{"id": text, "review": {"game": id, "options": {}, "moves": up to 1000 texts}}'
            )
            self._publish(table, Analysis(None, state.turn, None, wrong))
            return
        lane: Lane = "review" if ask.review else "tree"
        game = ask.review.game if ask.review else state.game
        refusal = None
        if not ask.review and ask.turn not in (None, state.turn):
            refusal = f"turn {ask.turn} is over: it is turn {state.turn}"
        elif game not in self._survey.games:
            refusal = f"this computer does not have the game '{game}'"
        elif self._open[lane] > MAX_WAITING_ASKS:
            refusal = f"{MAX_WAITING_ASKS} asks are waiting already"
        if refusal:
            self._publish(table, Analysis(ask.id, state.turn, None, refusal))
            return
        self._open[lane] += 1
        blank, seconds = Analysis(ask.id, state.turn, None), self._seconds
        if review := ask.review:
            if moves := review.moves:
                self._on_answer(table, blank, Review(0, len(moves), 0, ()))
            spec = self._survey.spec(game, review.options)
            work = Work(tasks.review_game, spec, (moves, seconds), lane, REVIEW_LIMITS * seconds)
        else:
            spec = self._survey.spec(game, state.options)
            work = Work(
                tasks.tree, spec, (state.moves, ask.depth, state.match.first), lane, seconds
            )
        work.on_answer = partial(self._on_answer, table, blank)
        work.on_end = partial(self._on_end, table, blank, lane)
        self._lanes.submit(work, now)

    def _on_answer(self, table: str, blank: Analysis, answer: TreeNode | Review) -> None:
        field = "review" if isinstance(answer, Review) else "tree"
        self._publish(table, replace(blank, **{field: answer}))

    def _on_end(self, table: str, blank: Analysis, lane: Lane, fault: str | None) -> None:
        self._open[lane] -= 1
        if fault:
            log.warning("the computer gives no %s: %s", lane, fault)
            self._publish(table, replace(blank, error=fault))

    def _publish(self, table: str, analysis: Analysis) -> None:
        topic = self._session.topics.analysis(table, self._session.id)
        self._session.link.publish(topic, encode(analysis))
