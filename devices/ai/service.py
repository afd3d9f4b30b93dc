"""The AI as a device: it follows its tables, hands questions to its threads, and sends answers."""

import sys
import time
from collections import deque
from functools import partial
from random import Random

from glowboard.devices import Session
from glowboard.devices.ai.installed_games import games_on_offer
from glowboard.devices.ai.jobs import Errand, Question, question_for
from glowboard.devices.ai.settings import AiSettings
from glowboard.devices.ai.thinker import Thinker
from glowboard.devices.ai.workers import Lane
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
    # Searches hold the interpreter; this lets heartbeats and quick moves cut in sooner.
    sys.setswitchinterval(0.001)
    with Solvers(settings.games) as solvers:
        solvers.check(library)
        games = games_on_offer(library, session.game_files)
        thinker = Thinker(library, searcher(settings.algorithm, solvers))
        session.announce(games=games, levels=LEVELS)
        Service(settings, session, thinker, games).run()


class Service:
    """Quick levels have a thread of their own. Trees take one of the other two at most."""

    def __init__(
        self, settings: AiSettings, session: Session, thinker: Thinker, games: tuple[str, ...]
    ) -> None:
        self._settings = settings
        self._session = session
        self._thinker = thinker
        self._games = games
        self._quick, self._deep = Lane("quick", threads=1), Lane("deep", threads=2)
        self._errands: dict[str, Errand] = {}
        self._dice = {table: Random(settings.seed) for table in session.tables}
        self._asks: deque[tuple[str, Ask]] = deque()
        self._analysing = False
        for table in session.tables:
            session.listen(session.topics.ask(table, ANY), partial(self._hear_ask, table))

    def run(self) -> None:
        try:
            seconds: float | None = 0
            while self._session.wait(seconds):
                seconds = self._step(time.monotonic())
        finally:
            for errand in self._errands.values():
                errand.cancelled = True
            self._quick.close(seconds=1)
            self._deep.close(seconds=1)

    def _step(self, now: float) -> float | None:
        """Do what is due, and return the seconds until something else is."""
        for table in self._session.tables:
            view = self._session.view(table)
            errand = self._follow(table, view.state, now)
            if errand and (answer := errand.due(now)) and view.live:
                self._session.send(answer, table)
        if self._asks and not self._analysing:
            self._analysing = True
            self._deep.submit(Ask, partial(self._analyse, *self._asks.popleft()))
        waits = [errand.send_at - now for errand in self._errands.values() if errand.move]
        return min(waits, default=None)

    def _follow(self, table: str, state: State | None, now: float) -> Errand | None:
        """Drop the table's errand if its question has changed, and begin the new one."""
        question = question_for(state, self._session.id, self._games)
        errand = self._errands.get(table)
        if errand and errand.question != question:
            self._errands.pop(table).cancelled = True
        if question and table not in self._errands:
            self._errands[table] = self._begin(table, question, now)
        return self._errands.get(table)

    def _begin(self, table: str, question: Question, now: float) -> Errand:
        pause = 0 if question.is_hint else self._settings.pause_seconds
        errand = Errand(question, asked_at=now, send_at=now + pause)
        rng = Random(self._dice[table].random())
        lane, seconds = self._deep, self._settings.think_seconds
        if question.level in QUICK_LEVELS:
            lane, seconds = self._quick, min(seconds, QUICK_SECONDS)

        def think() -> None:
            if not errand.cancelled:
                errand.move = self._thinker.move(errand, seconds, rng)
                self._session.wake()

        lane.submit(table, think)
        return errand

    def _hear_ask(self, table: str, message: Message) -> None:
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
                analysis = self._thinker.analysis(ask, state, seconds, lambda: not session.running)
                self._publish(table, analysis)
        finally:
            self._analysing = False
            session.wake()

    def _publish(self, table: str, analysis: Analysis) -> None:
        topic = self._session.topics.analysis(table, self._session.id)
        self._session.link.publish(topic, encode(analysis))
