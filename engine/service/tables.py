"""All the tables of one engine: it applies inputs, commits, and returns what to publish."""

import logging
import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf

from msgspec.structs import asdict, replace

from glowboard.engine.service.admission import Request
from glowboard.engine.service.batch import Batch, ServedTable, refused
from glowboard.engine.service.hosts import Hosts, Unanswered
from glowboard.engine.service.opening import opened
from glowboard.engine.service.queries import Queries
from glowboard.engine.service.shutdown import Shutdown
from glowboard.engine.store import renames
from glowboard.engine.store.connection import StorageError
from glowboard.engine.store.writer import Store
from glowboard.engine.table import clocks, sensing, ticking
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SavedTable
from glowboard.engine.table.reducer import apply
from glowboard.engine.table.settings import TableConfig
from glowboard.engine.table.view import state_of
from glowboard.host.library import Library
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.inputs import History, Moves, Ranking, Replay, Stats
from glowboard.protocol.messages import Reply, encode
from glowboard.protocol.roster import Roster
from glowboard.protocol.state import Notice
from glowboard.protocol.topics import Topics

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 5.0
# The most inputs that are queued for a table while it waits for its plug-in.
MAX_PUT_OFF = 100
BEST_SCORES = 5


@dataclass
class _Wait:
    """Since when a table has waited for its plug-in, and what it has to do afterwards."""

    since: float
    requests: list[Request] = field(default_factory=list)
    must_tick: bool = False


class Tables:
    def __init__(
        self,
        engine_id: str,
        configs: Mapping[str, TableConfig],
        library: Library,
        hosts: Hosts,
        store: Store,
        topics: Topics,
        queries: Queries,
        shutdown: Shutdown,
        now: float,
    ) -> None:
        self.roster = Roster(now)
        self.renames = 0
        self._configs = configs
        self._library = library
        self._hosts = hosts
        self._secret = secrets.token_hex()
        self._ticking: set[str] = set()
        self._waits: dict[str, _Wait] = {}
        self._store = store
        self._topics = topics
        self._queries = queries
        self._shutdown = shutdown
        self._saved_at = now
        self._served: dict[str, ServedTable] = {}
        self._engine_id = engine_id
        # The records of the tables that are not served yet, since a plug-in is replaying them.
        self._unopened = {name: store.records.pop(name, None) for name in configs}
        changed = self._open(configs, now)
        for name, saved in store.records.items():
            if saved.match.is_running:
                log.warning(
                    "table %s is not served, but has a match of %s running. The match is kept, "
                    "and goes on when a table has that name again",
                    name,
                    saved.match.game,
                )
        try:
            if changed:
                store.save(changed)
        except StorageError as error:
            raise UserError(f"cannot write to {store.path}: {error}") from None

    def __contains__(self, table: str) -> bool:
        return table in self._configs

    def states(self, now: float, restarts_turn: bool) -> list[Message]:
        """Each state, to publish again. With `restarts_turn`, no clock is charged for an outage."""
        messages = []
        for name, served in self._served.items():
            table, published, context = served.table, served.state, self._context(now, name)
            if restarts_turn and table.match.phase == "playing":
                table = ticking.halted(replace(table, turn_at=now))
            state = replace(published, seq=published.seq + 1, clock=clocks.shown(table, now))
            if table.ticking:
                state = state_of(table, context, state.engine, state.seq)
            self._served[name] = ServedTable(table, state, context)
            messages.append(Message(self._topics.state(name), encode(state), True))
        return messages

    @property
    def is_waiting(self) -> bool:
        """Whether any table waits for a plug-in, so that `serve` may have work with no input."""
        return bool(self._waits)

    def due(self, now: float) -> list[str]:
        return [name for name, served in self._served.items() if served.is_due(now)]

    def next_ticks(self) -> dict[str, float]:
        """When each real-time or sensed table is due. These cannot wait for the regular tick."""
        return {name: self._served[name].due for name in self._ticking - self._waits.keys()}

    def save_up(self) -> None:
        """Store the unsaved moves of real-time games, before the engine stops."""
        unsaved = {name: ticking.saved_up(self._served[name].table).saved for name in self._ticking}
        with suppress(StorageError):
            if unsaved:
                self._store.save(unsaved)

    def concerning(self, senders: Collection[str]) -> list[str]:
        """The tables at which one of these devices or guests has a part in the match.

        An open pause menu counts too, since its items depend on whether any phone is there.
        """
        return [
            name
            for name, served in self._served.items()
            if ((table := served.table).menu and table.menu.name == "pause")
            or any(
                each and (each in senders or each.partition("/")[0] in senders)
                for each in (*table.contacts, table.match.organizer)
            )
        ]

    def serve(self, requests: Iterable[Request], ticks: Iterable[str], now: float) -> list[Message]:
        """Do a batch of work under one commit, and return what may now be published."""
        messages: list[Message] = []
        ticks = {name for name in ticks if name in self}
        answered = self._end_waits(now, messages) if self._waits else {}
        if answered:
            requests = [*(each for wait in answered.values() for each in wait.requests), *requests]
            ticks.update(name for name, wait in answered.items() if wait.must_tick)
        waiting: list[Request] = []
        questions: list[Request] = []
        for request in requests:
            if isinstance(request.content, Stats | Moves):
                # The answer must count every move that came before the question.
                messages += self._commit(waiting, (), now)
                waiting = []
            if request.table in self._waits and not isinstance(request.content, Refusal):
                messages += self._put_off(request)
            elif isinstance(request.content, Stats | Moves):
                messages += self._ask(request, now)
            elif isinstance(request.content, History | Replay | Ranking):
                questions.append(request)
            else:
                waiting.append(request)
        messages += self._commit(waiting, ticks, now)
        for name, before in answered.items():
            after = self._waits.get(name)
            if after is None or after.requests[:1] != before.requests[:1]:
                self._hosts.forget_answers(name)
        for request in questions:
            messages += self._ask(request, now)
        return messages

    def look_after(self, now: float) -> None:
        """Do the upkeep: renames, checkpoints and shutting down. Call this often."""
        # Disk errors are ignored here: the next move reports them, and a later call tries again.
        with suppress(StorageError), self._store.connection as connection:
            changed = renames.carry_out(connection, self._store.path.parent, self._configs)
            self.renames += changed is not None
            for name, saved in (changed or {}).items():
                if name in self._unopened:
                    self._unopened[name] = saved
                elif name in self:
                    self._change(name, **asdict(saved))
        if self._shutdown.has_begun or now >= self._saved_at + CHECKPOINT_SECONDS:
            with suppress(StorageError):
                self._store.checkpoint()
        if failure := self._shutdown.advance(now):
            log.error("cannot shut down: %s", failure)
            for name, served in self._served.items():
                if served.table.is_shutting_down:
                    notice = Notice("shutdown_failed", f"Cannot shut down: {failure}")
                    self._change(name, notice=notice, turn_at=now)

    def _end_waits(self, now: float, messages: list[Message]) -> dict[str, _Wait]:
        """End and return the waits of the tables whose plug-in has answered.

        No player's clock is charged for the wait. If the answer lets a table open, its first
        state is added to `messages`.
        """
        answered = {}
        for name in self._hosts.answered(now):
            if served := self._served.get(name):
                served.table = clocks.excused(served.table, now - self._waits[name].since)
            else:
                with suppress(StorageError):  # The old record would open the same table again.
                    if changed := self._open([name], now):
                        self._store.save(changed)
                if name in self._unopened:
                    continue
                state = self._served[name].state
                messages.append(Message(self._topics.state(name), encode(state), True))
            answered[name] = self._waits.pop(name)
        return answered

    def _put_off(self, request: Request) -> list[Message]:
        wait = self._waits[request.table]
        if len(wait.requests) < MAX_PUT_OFF:
            wait.requests.append(request)
            return []
        refusal = Refusal("rate_limited", "the game is still working out a move: slow down")
        return [self._reply(request, refused(request, refusal))]

    def _reply(self, request: Request, reply: Reply) -> Message:
        return Message(self._topics.reply(request.table, request.device), encode(reply))

    def _open(self, names: Iterable[str], now: float) -> dict[str, SavedTable]:
        """Open each table that need not wait for a plug-in. Returns the records that changed."""
        changed = {}
        for name in names:
            context, record = self._context(now, name), self._unopened[name]
            try:
                table = opened(record, self._store.remains.get(name), context)
            except Unanswered as unanswered:
                self._waits.setdefault(name, _Wait(now))
                self._hosts.send(unanswered.question, now)
                continue
            del self._unopened[name]
            if table.saved != record:
                changed[name] = table.saved
            state = state_of(table, context, self._engine_id, seq=0)
            self._served[name] = ServedTable(table, state, context)
        return changed

    def _change(self, name: str, **fields: object) -> None:
        """Set fields that need no saving. The table's next tick publishes the change."""
        served = self._served[name]
        served.table, served.due = replace(served.table, **fields), -inf

    def _commit(
        self, requests: Sequence[Request], ticks: Collection[str], now: float
    ) -> list[Message]:
        batch = self._run_batch(requests, ticks, now, None)
        if batch.to_save:
            try:
                self._store.save(batch.to_save, batch.finished)
                self._saved_at = now
            except StorageError as error:
                # Nothing was stored, so start again and refuse whatever needs the disk.
                batch = self._run_batch(requests, ticks, now, str(error))
        self._served.update(batch.served)
        for name, _, match in batch.finished:
            if len(match.seats) == 1 and self._served[name].table.match == match:
                with suppress(StorageError):
                    best = self._store.best_scores(name, match.game, match.options, BEST_SCORES)
                    batch.show_best(name, best)
                    self._served[name] = batch.served[name]
        for name, served in batch.served.items():
            if served.table.ticking or sensing.next_due(served.table) < inf:
                self._ticking.add(name)
            else:
                self._ticking.discard(name)
        if batch.shuts_down:
            self._shutdown.begin(now)
        for name, question in batch.unanswered.items():
            self._waits[name] = _Wait(now)
            self._hosts.send(question, now)
        for request in batch.put_off:
            batch.messages += self._put_off(request)
        for name in self._waits.keys() & ticks:
            self._waits[name].must_tick = True
        return batch.messages

    def _run_batch(
        self, requests: Sequence[Request], ticks: Collection[str], now: float, fault: str | None
    ) -> Batch:
        batch = Batch(self._served, partial(self._context, now), self._topics, fault)
        for request in requests:
            batch.answer(request)
        for name in ticks:
            if name not in self._waits:
                batch.tick(name)
        return batch

    def _ask(self, request: Request, now: float) -> list[Message]:
        """The reply to a query, or nothing if `Queries` will send the reply later."""
        name, served, question = request.table, self._served[request.table], request.content
        assert not isinstance(question, Refusal)
        try:
            step = apply(served.table, question, request.sender, self._context(now, name))
            served.table = step.table
            seq, guest = served.state.seq, question.guest
            if isinstance(question, Moves):
                moves = ticking.saved_up(step.table).match.moves
                return [
                    self._reply(request, Reply(question.id, True, seq, guest=guest, moves=moves))
                ]
            if not isinstance(question, Stats):
                self._queries.ask(request, seq, now, self._configs[name].colors)
                return []
            rows = tuple(self._store.stats(name))
            reply = Reply(question.id, True, seq, guest=guest, stats=rows)
        except StorageError as error:
            reply = refused(request, Refusal("storage", str(error)))
        except Refusal as refusal:
            reply = refused(request, refusal)
        return [self._reply(request, reply)]

    def _context(self, now: float, name: str) -> Context:
        can_shut_down, ask = self._shutdown.is_possible, self._hosts.answer
        config, secret = self._configs[name], self._secret
        return Context(config, self._library, self.roster, now, can_shut_down, ask, secret)
