"""The AI as a device: it follows its tables, runs searches in hosts, and sends the answers."""

import heapq
import logging
import os
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import closing
from functools import partial
from math import inf
from random import Random

from glowboard.devices import Session, View
from glowboard.devices.ai.asks import Asks
from glowboard.devices.ai.installed_games import Survey, setup_of
from glowboard.devices.ai.lanes import Lane, Lanes, Work
from glowboard.devices.ai.offer import Offer
from glowboard.devices.ai.settings import AiSettings
from glowboard.devices.ai.timing import QUICK_SECONDS, timing_for
from glowboard.devices.common.turns import Turn, TurnTaker
from glowboard.host.disabled import DisabledGames
from glowboard.host.process import watch_list
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import UserError
from glowboard.protocol.inputs import MAX_SENTENCE_LENGTH, Move, Suggest
from glowboard.protocol.messages import NEEDS, Reply, decode, decode_presence
from glowboard.protocol.state import LEVELS, State
from glowboard.protocol.text import plain
from glowboard.protocol.topics import ANY
from glowboard.search import tasks

log = logging.getLogger(__name__)

MAX_TABLES = 1000
MAX_UNREAD_ASKS = 256


def serve(settings: AiSettings, session: Session) -> None:
    if len(session.tables) > MAX_TABLES:
        raise UserError(
            f"one AI serves at most {MAX_TABLES:,} tables, not {len(session.tables):,}. "
            "Share them among several, each with its own `tables`"
        )
    unloadable = DisabledGames(session.data).unloadable
    survey = Survey(settings, session.game_files, unloadable)
    threading.Thread(target=survey.run, args=[session.wake], daemon=True).start()
    with closing(Lanes(setup_of(settings), settings.cores or _usable_cores())) as lanes:
        Service(settings, session, survey, lanes).run()


class Service:
    """A step looks only at the tables that have changed or have something due."""

    def __init__(
        self, settings: AiSettings, session: Session, survey: Survey, lanes: Lanes
    ) -> None:
        self._settings = settings
        self._session = session
        self._survey = survey
        self._lanes = lanes
        self._asks = Asks(session, lanes, survey, settings.think_seconds)
        self._takers: dict[str, list[TurnTaker]] = {table: [] for table in session.tables}
        self._due: list[tuple[float, str]] = []
        self._rngs: defaultdict[str, Random] = defaultdict(lambda: Random(settings.seed))
        self._offer = Offer(session.tables, time.monotonic())
        self._games: tuple[str, ...] = ()
        # Callbacks on the session's thread fill these queues, and `_step` empties them.
        self._replies: deque[tuple[str, Message]] = deque(maxlen=MAX_UNREAD_ASKS)
        self._changes: deque[tuple[str, float]] = deque()
        self._unread_asks: deque[tuple[str, Message]] = deque(maxlen=MAX_UNREAD_ASKS)
        session.watch(self._on_view)
        session.listen(session.topics.engine(ANY), self._on_engine)
        for table in session.tables:
            session.listen(session.topics.ask(table, ANY), partial(self._on_ask, table))
            session.listen(session.topics.reply(table, session.id), partial(self._on_reply, table))

    def run(self) -> None:
        # `session.wait` would bring the AI online before it knows its games, so sleep instead.
        while self._session.running and self._survey.is_holding_up(time.monotonic()):
            time.sleep(0.002)
        while True:
            seconds = self._step(time.monotonic()) - time.monotonic()
            events, seconds = watch_list(self._lanes.busy_hosts, seconds)
            if not self._session.wait(None if seconds == inf else seconds, events):
                return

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

    def _on_reply(self, table: str, message: Message) -> None:
        self._replies.append((table, message))
        self._session.wake()

    def _step(self, now: float) -> float:
        """Do what is due, and return the time at which the next step is due."""
        if fault := self._survey.settings_fault:
            raise UserError(fault)
        if (games := tuple(self._survey.games)) != self._games:
            self._games = games
            self._changes.extend((table, now) for table in self._takers)
        while self._replies:
            table, message = self._replies.popleft()
            if (reply := decode(message.payload, Reply)) and reply.moves is not None:
                for taker in self._takers[table]:
                    taker.hear(reply.moves)
                self._changes.append((table, now))
        while self._changes:
            self._follow(*self._changes.popleft())
        while self._unread_asks:
            table, message = self._unread_asks.popleft()
            self._asks.hear(table, message.payload, now)
        announce_at = self._announce(now)
        lanes_at = self._lanes.step(now)
        while self._due and self._due[0][0] <= now:
            self._send(heapq.heappop(self._due)[1], now)
        return min(announce_at, lanes_at, self._due[0][0] if self._due else inf)

    def _announce(self, now: float) -> float:
        games = self._games
        if (tables := self._offer.tables_to_announce(games, now)) is not None:
            self._session.announce(games=games, levels=LEVELS, handles=NEEDS, tables=tables)
        return self._offer.due_at

    def _follow(self, table: str, heard_at: float) -> None:
        """Follow the table's newest state: cancel searches that are stale, and start new ones."""
        state = self._session.view(table).state
        if state is None:
            return
        self._offer.hear_state(table)
        seats = sum(player.device == self._session.id for player in state.players)
        if state.game in self._games or self._survey.is_finished:
            takers = self._takers[table]
            for nth in range(len(takers), seats if state.real_time else 1):
                takers.append(TurnTaker(self._session.id, partial(self._choose, table), nth))
            for taker in takers:
                taker.follow(state, heard_at, gives_hints=state.game in self._games)
            self._schedule(table)
        if seats and state.to_move and not (state.asleep or state.paused):
            self._lanes.warm_up(heard_at)

    def _choose(self, table: str, turn: Turn, state: State, now: float) -> Callable[[], None]:
        question, timing = turn.question, timing_for(turn.question, state, self._settings)
        seed, kind = self._rngs[table].random(), Suggest if question.is_hint else Move
        any_move = question.legal[int(seed * len(question.legal))]
        turn.send_at = now + timing.pause
        turn.fallback, turn.fallback_at = kind(any_move), now + timing.latest

        def on_answer(move: str) -> None:
            if move in question.legal or state.real_time:
                turn.answer = turn.answer or kind(move)
            else:
                on_end(f"{question.game} chose {move!r}, which is not legal")

        def on_end(fault: str | None) -> None:
            if fault:
                instead = "gives no hint" if question.is_hint else "moves at random"
                log.error("the computer %s at table %s: %s", instead, table, fault)
                turn.answer = kind(any_move, plain(fault)[:MAX_SENTENCE_LENGTH])
            self._schedule(table)

        if question.game not in self._games:
            on_end(f"{question.game} did not load")
            return lambda: None
        spec = self._survey.spec(question.game, question.options)
        lane: Lane = "quick" if timing.search <= QUICK_SECONDS else "deep"
        arguments = question.moves, question.level, seed
        work = Work(tasks.choose, spec, arguments, lane, timing.search, now + timing.finish, table)
        if state.real_time:
            work.task, work.arguments = tasks.steer, (*arguments, table, question.side)
        work.on_answer, work.on_end = on_answer, on_end
        self._lanes.submit(work, now)
        return partial(self._lanes.cancel, work)

    def _schedule(self, table: str) -> None:
        if (due_at := self._due_at(table)) < inf:
            heapq.heappush(self._due, (due_at, table))
        if len(self._due) > 4 * MAX_TABLES:  # most entries are for moves already made
            self._due = sorted((self._due_at(name), name) for name in self._takers)

    def _due_at(self, table: str) -> float:
        return min((taker.due_at for taker in self._takers[table]), default=inf)

    def _send(self, table: str, now: float) -> None:
        for taker in self._takers[table]:
            if answer := taker.due(now):
                if self._session.view(table).live:
                    self._session.send(answer, table)
                self._schedule(table)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
