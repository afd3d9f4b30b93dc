"""Answers the asks for game trees and reviews."""

import logging
from collections import Counter
from functools import partial

from glowboard.devices import Session
from glowboard.devices.ai.installed_games import Survey
from glowboard.devices.ai.pool import Lane, Pool, Work
from glowboard.protocol.messages import Analysis, Ask, Review, decode, encode
from glowboard.search.tasks import Answer, BuildTree, ReviewGame, Task

log = logging.getLogger(__name__)

MAX_WAITING_ASKS = 16  # of each kind
# In time limits: the most that one review gets, and by when all that are waiting should be over.
REVIEW_LIMITS = 10
REVIEW_FINISH_LIMITS = 30


class Asks:
    def __init__(self, session: Session, pool: Pool, survey: Survey, think_seconds: float) -> None:
        self._session = session
        self._pool = pool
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
        elif game not in self._survey.files:
            refusal = f"this computer does not have the game '{game}'"
        elif self._open[lane] > MAX_WAITING_ASKS:
            refusal = f"{MAX_WAITING_ASKS} asks are waiting already"
        if refusal:
            self._publish(table, Analysis(ask.id, state.turn, None, refusal))
            return
        self._open[lane] += 1
        on_answer = partial(self._on_answer, table, lane, ask.id, state.turn)
        file, seconds = self._survey.files[game], self._seconds
        task: Task
        if review := ask.review:
            if review.moves:
                on_answer(Answer(review=Review(0, len(review.moves), 0, ()), final=False))
            task = ReviewGame(game, file, review.options, review.moves, seconds)
            finish_by = now + REVIEW_FINISH_LIMITS * seconds
            work = Work(task, lane, REVIEW_LIMITS * seconds, on_answer, finish_by)
        else:
            task = BuildTree(game, file, state.options, state.moves, ask.depth, state.match.first)
            work = Work(task, lane, seconds, on_answer)
        self._pool.submit(work, now)

    def _on_answer(
        self, table: str, lane: Lane, ask_id: str | None, turn: int, answer: Answer
    ) -> None:
        self._open[lane] -= answer.final
        if answer.error:
            log.warning("the computer gives no %s: %s", lane, answer.error)
        self._publish(table, Analysis(ask_id, turn, answer.tree, answer.error, answer.review))

    def _publish(self, table: str, analysis: Analysis) -> None:
        topic = self._session.topics.analysis(table, self._session.id)
        self._session.link.publish(topic, encode(analysis))
