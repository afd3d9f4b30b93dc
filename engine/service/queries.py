"""Answering `history`, `replay` and `ranking` away from the loop that plays the moves.

Threads read the file, each query over a connection of its own. A game's code, and the rating of
many games, run in hosts. These start when needed, and end when idle.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from msgspec.structs import replace

from glowboard.engine.service.admission import Request
from glowboard.engine.service.batch import refused
from glowboard.engine.store import best_scores, database, history, ranking
from glowboard.engine.store.history import Selection
from glowboard.engine.store.replay import replay_step, written_step
from glowboard.engine.table.table import Failure
from glowboard.games.check.faults import GameFault
from glowboard.host.faults import Fault
from glowboard.host.library import Library
from glowboard.host.process import Host
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.inputs import History, Ranking, Replay
from glowboard.protocol.messages import MAX_MESSAGE_BYTES, ReplayStep, Reply, encode
from glowboard.protocol.rate_limit import TokenBucket
from glowboard.protocol.state import Color, Options

log = logging.getLogger(__name__)

SENDER_QUERIES_PER_SECOND = 40
MAX_WAITING_A_SENDER = 8
MAX_WAITING = 200
MAX_WAITING_RANKINGS = 8
MAX_STANDINGS = 200
MAX_TOURNAMENTS = 100
MAX_BEST_SCORES, MAX_SCORE_TABLES = 10, 100
HUNG_GAME_SECONDS = 60.0
IDLE_SECONDS = 60.0


class _JobQueue:
    """Runs jobs in order on one thread. The jobs may use `host`, which is closed when idle."""

    def __init__(self, idle_seconds: float) -> None:
        self.host = Host(launcher=["nice", "-n", "5"])
        self._idle_seconds = idle_seconds
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def add(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)
        if self._thread.ident is None:
            self._thread.start()

    def _run(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=self._idle_seconds)
            except Empty:
                self.host.close()
                job = self._jobs.get()
            job()


class Queries:
    """`send` publishes a reply, and is called from any thread."""

    def __init__(
        self, folder: Path, library: Library, send: Callable[[Request, bytes], None]
    ) -> None:
        self._folder, self._send = folder, send
        self._library = library
        self._games = {game.info.id: game for game in library.available()}
        self._titles = {name: game.info.title for name, game in self._games.items()}
        self._reads, self._replays = _JobQueue(IDLE_SECONDS), _JobQueue(IDLE_SECONDS)
        self._ratings = _JobQueue(idle_seconds=1)
        self._allowance = TokenBucket(SENDER_QUERIES_PER_SECOND)
        self._lock = threading.Lock()
        self._waiting: Counter[str] = Counter()
        self._being_rated: set[Selection] = set()
        self._hangs: dict[str, Failure] = {}

    def ask(self, request: Request, seq: int, now: float, colors: tuple[Color, ...]) -> None:
        """Returns at once. Raises `Refusal` past a limit. `colors` are the table's, by seat."""
        sender = request.sender
        with self._lock:
            is_busy = self._waiting[sender] >= MAX_WAITING_A_SENDER
            if (
                is_busy
                or self._waiting.total() >= MAX_WAITING
                or not self._allowance.take(now, sender)
            ):
                raise Refusal("rate_limited", "too many questions at once: slow down")
            self._waiting[sender] += 1
        lane = self._replays if isinstance(request.content, Replay) else self._reads
        lane.add(partial(self._answer, request, seq, colors))

    def close(self) -> None:
        for lane in (self._replays, self._ratings):
            lane.host.close()

    def _answer(self, request: Request, seq: int, colors: tuple[Color, ...]) -> None:
        envelope = request.envelope
        try:
            found = self._look_up(request.table, request.content, colors)
            payload = encode(Reply(envelope.id, True, seq, guest=envelope.guest, **found))
            if len(payload) > MAX_MESSAGE_BYTES:
                raise Refusal("too_large", "the answer is too large to send")
        except Refusal as refusal:
            payload = encode(refused(request, refusal))
        except Exception as error:
            # The details name paths, which are for the log and not for a guest.
            log.error(
                "table %s: %s", request.table, error, exc_info=not isinstance(error, UserError)
            )
            payload = encode(refused(request, Refusal("storage", "the history cannot be read")))
        with self._lock:
            self._waiting -= Counter([request.sender])
        self._send(request, payload)

    def _look_up(self, table: str, query: object, colors: tuple[Color, ...]) -> dict[str, Any]:
        if isinstance(query, Replay) and query.game is not None:
            written = query.moves, query.ply, table, colors
            return {"replay": self._replay(query.game, query.options or {}, written_step, *written)}
        with database.reading(self._folder) as connection:
            if isinstance(query, History):
                selection = Selection(table, query.game, tournament=query.tournament)
                limits = query.player, query.before, query.limit
                games = history.page(connection, selection, self._titles, *limits, partly=True)
                labels = history.tournaments_at(connection, table, MAX_TOURNAMENTS)
                return {"history": replace(games, tournaments=labels)}
            if isinstance(query, Ranking):
                selection = Selection(table, query.game, query.since)
                page = ranking.quickly(connection, selection)
                if page.pending:
                    self._start_rating(selection)
                best = best_scores.read(connection, selection, self._titles, MAX_BEST_SCORES)
                page = replace(page, standings=page.standings[:MAX_STANDINGS])
                return {"ranking": replace(page, best=tuple(best[:MAX_SCORE_TABLES]))}
            assert isinstance(query, Replay)
            stored = history.game(connection, Selection(table), query.number)
        if stored is None:
            raise Refusal("bad_input", "this table has no such finished game")
        asked = stored, query.ply, query.export
        return {"replay": self._replay(stored.game, stored.options, replay_step, *asked)}

    def _replay(
        self, game: str, options: Options, step: Callable[..., ReplayStep], *arguments: object
    ) -> ReplayStep:
        if game not in self._games:
            raise Refusal("unknown_game", f"the game '{game}' is not available")
        if (hang := self._hangs.get(game)) and time.monotonic() < hang.at + HUNG_GAME_SECONDS:
            raise Refusal("game_error", hang.text)
        spec = self._library.spec(game, options)
        seconds = inf if spec.source.is_trusted else self._library.seconds
        try:
            return self._replays.host.call(seconds, step, spec, *arguments)
        except Fault as fault:
            failure = GameFault(game, fault.located(self._games[game].file))
            log.error("a game cannot be replayed: %s", failure)
            self._hangs[game] = Failure(failure.message, time.monotonic())
            raise failure from None

    def _start_rating(self, selection: Selection) -> None:
        """If too many rankings are waiting, do nothing: the next query for this one tries again."""
        if selection not in self._being_rated and len(self._being_rated) < MAX_WAITING_RANKINGS:
            self._being_rated.add(selection)
            self._ratings.add(partial(self._rate, selection))

    def _rate(self, selection: Selection) -> None:
        try:
            self._ratings.host.call(inf, ranking.work_out, self._folder, selection)
        except (Fault, Refusal, UserError) as error:
            log.error("table %s: the ratings failed: %r", selection.table, error)
        self._being_rated.discard(selection)
