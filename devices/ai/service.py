"""The AI as a device: it follows its tables, hands questions to its threads, and sends answers."""

import sys
import time
from collections import deque
from functools import partial
from random import Random

from glowboard.devices import Session
from glowboard.devices.ai.installed_games import loadable_games
from glowboard.devices.ai.jobs import Job, Question, question_for
from glowboard.devices.ai.player import ComputerPlayer
from glowboard.devices.ai.settings import AiSettings
from glowboard.devices.ai.workers import WorkerPool
from glowboard.games.library import Library
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import Analysis, Ask, decode, encode
from glowboard.protocol.state import LEVELS, State
from glowboard.protocol.topics import ANY
from glowboard.search.algorithms import searcher
from glowboard.search.solvers import Solvers

QUICK_LEVELS = ("easy", "medium")
QUICK_SECONDS = 0.25
MAX_WAITING_ASKS = 16


def serve(settings: AiSettings, session: Session) -> None:
    library = Library(session.game_files)
    # Searches hold the GIL; a short interval lets heartbeats and quick moves run sooner.
    sys.setswitchinterval(0.001)
    with Solvers(settings.games) as solvers:
        solvers.check(library)
        games = loadable_games(library, session.game_files)
        player = ComputerPlayer(library, searcher(settings.algorithm, solvers))
        session.announce(games=games, levels=LEVELS)
        Service(settings, session, player, games).run()


class Service:
    """Quick levels have a thread of their own. Trees take one of the other two at most."""

    def __init__(
        self, settings: AiSettings, session: Session, player: ComputerPlayer, games: tuple[str, ...]
    ) -> None:
        self._settings = settings
        self._session = session
        self._player = player
        self._games = games
        self._quick, self._deep = WorkerPool("quick", threads=1), WorkerPool("deep", threads=2)
        self._jobs: dict[str, Job] = {}
        self._rngs = {table: Random(settings.seed) for table in session.tables}
        self._asks: deque[tuple[str, Ask]] = deque()
        self._analysing = False
        for table in session.tables:
            session.listen(session.topics.ask(table, ANY), partial(self._on_ask, table))

    def run(self) -> None:
        try:
            seconds: float | None = 0
            while self._session.wait(seconds):
                seconds = self._step(time.monotonic())
        finally:
            for job in self._jobs.values():
                job.cancelled = True
            self._quick.close(seconds=1)
            self._deep.close(seconds=1)

    def _step(self, now: float) -> float | None:
        """Do what is due, and return the seconds until something else is."""
        for table in self._session.tables:
            view = self._session.view(table)
            job = self._update_job(table, view.state, now)
            if job and (answer := job.due(now)) and view.live:
                self._session.send(answer, table)
        if self._asks and not self._analysing:
            self._analysing = True
            self._deep.submit(Ask, partial(self._analyse, *self._asks.popleft()))
        waits = [job.send_at - now for job in self._jobs.values() if job.move]
        return min(waits, default=None)

    def _update_job(self, table: str, state: State | None, now: float) -> Job | None:
        """Drop the table's job if its question has changed, and begin the new one."""
        question = question_for(state, self._session.id, self._games)
        job = self._jobs.get(table)
        if job and job.question != question:
            self._jobs.pop(table).cancelled = True
        if question and table not in self._jobs:
            self._jobs[table] = self._start_job(table, question, now)
        return self._jobs.get(table)

    def _start_job(self, table: str, question: Question, now: float) -> Job:
        pause = 0 if question.is_hint else self._settings.pause_seconds
        job = Job(question, asked_at=now, send_at=now + pause)
        rng = Random(self._rngs[table].random())
        pool, seconds = self._deep, self._settings.think_seconds
        if question.level in QUICK_LEVELS:
            pool, seconds = self._quick, min(seconds, QUICK_SECONDS)

        def think() -> None:
            if not job.cancelled:
                job.move = self._player.move(job, seconds, rng)
                self._session.wake()

        pool.submit(table, think)
        return job

    def _on_ask(self, table: str, message: Message) -> None:
        state = self._session.view(table).state
        if message.retained or state is None:
            return
        ask = decode(message.payload, Ask)
        if ask is None:
            wrong = 'an ask is {"id": text, "turn": number, "depth": a number from 0}'
            self._publish(table, Analysis(None, state.turn, None, wrong))
        elif len(self._asks) >= MAX_WAITING_ASKS:
            busy = f"{MAX_WAITING_ASKS} asks are waiting already"
            self._publish(table, Analysis(ask.id, state.turn, None, busy))
        else:
            self._asks.append((table, ask))
            self._session.wake()

    def _analyse(self, table: str, ask: Ask) -> None:
        session = self._session
        try:
            if state := session.view(table).state:
                seconds = self._settings.think_seconds
                analysis = self._player.analysis(ask, state, seconds, lambda: not session.running)
                self._publish(table, analysis)
        finally:
            self._analysing = False
            session.wake()

    def _publish(self, table: str, analysis: Analysis) -> None:
        topic = self._session.topics.analysis(table, self._session.id)
        self._session.link.publish(topic, encode(analysis))
