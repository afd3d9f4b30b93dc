"""The AI as a device: it follows its tables, hands questions to its workers, and sends answers."""

import heapq
import logging
import os
import time
from collections import defaultdict, deque
from contextlib import closing
from functools import partial
from math import inf
from random import Random

from glowboard.devices import Session, View
from glowboard.devices.ai.asks import Asks
from glowboard.devices.ai.installed_games import Survey, new_pool
from glowboard.devices.ai.jobs import QUICK_SECONDS, Job, Question, question_for, timing_for
from glowboard.devices.ai.offer import Offer
from glowboard.devices.ai.pool import Lane, Pool, Work
from glowboard.devices.ai.settings import AiSettings
from glowboard.games.file_stamp import stamp_of
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import UserError
from glowboard.protocol.inputs import MAX_SENTENCE_LENGTH
from glowboard.protocol.messages import decode_presence
from glowboard.protocol.state import LEVELS, State
from glowboard.protocol.text import plain
from glowboard.protocol.topics import ANY
from glowboard.search.tasks import Answer, ChooseMove

log = logging.getLogger(__name__)

MAX_TABLES = 1000
MAX_UNREAD_ASKS = 256


def serve(settings: AiSettings, session: Session) -> None:
    if len(session.tables) > MAX_TABLES:
        raise UserError(
            f"one AI serves at most {MAX_TABLES:,} tables, not {len(session.tables):,}. "
            "Share them among several, each with its own `tables`"
        )
    with (
        closing(Survey(settings, session.game_files, session.wake)) as survey,
        closing(new_pool(settings, settings.cores or _usable_cores(), session.wake)) as pool,
    ):
        Service(settings, session, survey, pool).run()


class Service:
    """A step looks only at the tables that have changed or have something due."""

    def __init__(self, settings: AiSettings, session: Session, survey: Survey, pool: Pool) -> None:
        self._settings = settings
        self._session = session
        self._survey = survey
        self._pool = pool
        self._asks = Asks(session, pool, survey, settings.think_seconds)
        self._jobs: dict[str, Job] = {}
        self._work: dict[str, Work] = {}
        self._due: list[tuple[float, str]] = []
        self._rngs: defaultdict[str, Random] = defaultdict(lambda: Random(settings.seed))
        self._offer = Offer(session.tables, time.monotonic())
        self._logged_failures: set[str] = set()
        self._stamps = {file: stamp_of(file) for file in session.game_files}
        # The session's thread fills these two.
        self._changes: deque[tuple[str, float]] = deque()
        self._unread_asks: deque[tuple[str, Message]] = deque(maxlen=MAX_UNREAD_ASKS)
        session.watch(self._on_view)
        session.listen(session.topics.engine(ANY), self._on_engine)
        for table in session.tables:
            session.listen(session.topics.ask(table, ANY), partial(self._on_ask, table))

    def run(self) -> None:
        # Waiting on the session would bring it online before it knows its games.
        while self._session.running and self._survey.is_holding_up(time.monotonic()):
            self._step_survey(time.monotonic())
            time.sleep(0.002)
        again_at = self._step(time.monotonic())
        while self._session.wait(None if again_at == inf else again_at - time.monotonic()):
            again_at = self._step(time.monotonic())

    def _on_view(self, table: str, _view: View) -> None:
        self._changes.append((table, time.monotonic()))
        self._session.wake()

    def _on_engine(self, message: Message) -> None:
        if (presence := decode_presence(message.payload)) and presence.online:
            self._offer.hear_engine(time.monotonic())
            self._session.wake()

    def _on_ask(self, table: str, message: Message) -> None:
        if not message.retained:
            self._unread_asks.append((table, message))
            self._session.wake()

    def _step(self, now: float) -> float:
        """Do what is due, and return the time when something else is."""
        survey_at = self._step_survey(now)
        while self._changes:
            self._follow(*self._changes.popleft())
        while self._unread_asks:
            table, message = self._unread_asks.popleft()
            self._asks.hear(table, message.payload, now)
        announce_at = self._announce(now)
        pool_at = self._pool.step(now)
        while self._due and self._due[0][0] <= now:
            self._send(heapq.heappop(self._due)[1], now)
        return min(survey_at, announce_at, pool_at, self._due[0][0] if self._due else inf)

    def _step_survey(self, now: float) -> float:
        survey = self._survey
        if survey.finished:
            return inf
        again_at = survey.step(now)
        survey.check_settings()
        for failure in set(survey.failures.values()) - self._logged_failures:
            self._logged_failures.add(failure)
            log.warning("%s", failure)
        return again_at

    def _announce(self, now: float) -> float:
        games = tuple(self._survey.files)
        if (tables := self._offer.tables_to_announce(games, now)) is not None:
            self._session.announce(games=games, levels=LEVELS, tables=tables)
        return self._offer.due_at

    def _follow(self, table: str, heard_at: float) -> None:
        """Drop the table's job if its question has changed, and begin the new one."""
        state = self._session.view(table).state
        if state is None:
            return
        self._offer.hear_state(table)
        question = question_for(state, self._session.id, self._survey.files)
        if table in self._jobs and self._jobs[table].question != question:
            del self._jobs[table]
            if work := self._work.pop(table, None):
                self._pool.cancel(work, heard_at)
        if question and table not in self._jobs:
            self._begin(table, question, state, heard_at)
        is_seated = any(player.device == self._session.id for player in state.players)
        if is_seated and state.to_move and not (state.asleep or state.paused):
            self._pool.warm_up(heard_at)

    def _begin(self, table: str, question: Question, state: State, now: float) -> None:
        timing, rng = timing_for(question, state, self._settings), self._rngs[table]
        seed = rng.random()
        fallback = question.legal[int(seed * len(question.legal))]
        self._jobs[table] = Job(question, now + timing.pause, fallback, now + timing.latest)
        self._schedule(table)
        game = question.game
        if game not in self._survey.files and self._survey.finished:
            self._on_answer(table, Answer(error=f"{game} did not load"))
            return
        # A file that is still loading is not yet known to define the game that it is named after.
        named = (file for file in self._session.game_files if file.stem == game)
        file = self._survey.files.get(game, next(named, None))
        task = ChooseMove(game, file, question.options, question.moves, question.level, seed)
        lane: Lane = "quick" if timing.search <= QUICK_SECONDS else "deep"
        on_answer = partial(self._on_answer, table)
        self._work[table] = Work(task, lane, timing.search, on_answer, now + timing.finish, table)
        self._pool.submit(self._work[table], now)

    def _on_answer(self, table: str, answer: Answer) -> None:
        job = self._jobs[table]
        question = job.question
        self._work.pop(table, None)
        if answer.move in question.legal:
            job.move = job.move or answer.move
        else:
            fault = answer.error or f"{question.game} chose {answer.move!r}, which is not legal"
            file = self._survey.files.get(question.game)
            if file and stamp_of(file) != self._stamps[file]:
                # A worker reads the file as it is now, but the engine has it as it was.
                fault = f"{file.name} has changed: restart Glowboard"
            instead = "gives no hint" if question.is_hint else "moves at random"
            log.error("the computer %s at table %s: %s", instead, table, fault)
            job.move, job.fault = job.fallback, plain(fault)[:MAX_SENTENCE_LENGTH]
        self._schedule(table)

    def _schedule(self, table: str) -> None:
        if (due_at := self._jobs[table].due_at) < inf:
            heapq.heappush(self._due, (due_at, table))
        if len(self._due) > 4 * MAX_TABLES:  # most belong to moves made long before `latest`
            self._due = sorted((job.due_at, name) for name, job in self._jobs.items())

    def _send(self, table: str, now: float) -> None:
        job = self._jobs.get(table)
        if job and (answer := job.due(now)):
            if self._session.view(table).live:
                self._session.send(answer, table)
            self._schedule(table)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
