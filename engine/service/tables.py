"""All the tables of one engine: it applies inputs, commits, and returns what to publish."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from glowboard.engine.service.admission import Request
from glowboard.engine.service.batch import Batch, ServedTable, refused
from glowboard.engine.store.writer import StorageError, Store
from glowboard.engine.table import clocks
from glowboard.engine.table.context import Context
from glowboard.engine.table.reducer import apply
from glowboard.engine.table.restore import open_table
from glowboard.engine.table.settings import TableConfig
from glowboard.engine.table.timers import next_due
from glowboard.engine.table.view import state_of
from glowboard.games.library import Library
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.inputs import Stats
from glowboard.protocol.messages import Reply, encode
from glowboard.protocol.roster import Roster
from glowboard.protocol.topics import Topics

log = logging.getLogger(__name__)


class Tables:
    def __init__(
        self,
        engine_id: str,
        configs: Mapping[str, TableConfig],
        library: Library,
        store: Store,
        topics: Topics,
        now: float,
    ) -> None:
        self.roster = Roster(now)
        self._configs = configs
        self._library = library
        self._store = store
        self._topics = topics
        self._served: dict[str, ServedTable] = {}
        changed = {}
        for name in configs:
            context, record = self._context(now, name), store.records.pop(name, None)
            table = open_table(record, context)
            if table.notice:
                log.warning("table %s: %s", name, table.notice.text)
            if table.saved != record:
                changed[name] = table.saved
            state = state_of(table, context, engine_id, seq=0)
            self._served[name] = ServedTable(table, state, next_due(table, context))
        try:
            if changed:
                store.save(changed)
        except StorageError as error:
            raise UserError(f"cannot write to {store.path}: {error}") from None

    def __contains__(self, table: str) -> bool:
        return table in self._served

    def states(self, now: float, restarts_turn: bool) -> list[Message]:
        """Every table's state, to publish again. After an outage, nobody pays for its time."""
        messages = []
        for name, (table, published, _) in self._served.items():
            context = self._context(now, name)
            if restarts_turn and table.match.phase == "playing":
                table = replace(table, turn_at=now)
            state = replace(published, seq=published.seq + 1, clock=clocks.shown(table, now))
            self._served[name] = ServedTable(table, state, next_due(table, context))
            messages.append(Message(self._topics.state(name), encode(state), True))
        return messages

    def due(self, now: float) -> list[str]:
        return [name for name, served in self._served.items() if served.due <= now]

    def played_by(self, devices: Collection[str]) -> list[str]:
        """The tables at which one of these devices, or a guest of one, has a part in the match."""
        return [
            name
            for name, (table, _, _) in self._served.items()
            for sender in (*(seat.sender for seat in table.match.seats), table.match.organizer)
            if sender and sender.partition("/")[0] in devices
        ]

    def serve(self, requests: Iterable[Request], ticks: Iterable[str], now: float) -> list[Message]:
        """Do a batch of work under one commit, and return what may now be published."""
        messages: list[Message] = []
        waiting: list[Request] = []
        for request in requests:
            if isinstance(request.content, Stats):
                # The totals must count every game that ended before the question.
                messages += self._commit(waiting, (), now)
                messages.append(self._stats(request, request.content, now))
                waiting = []
            else:
                waiting.append(request)
        return messages + self._commit(waiting, [name for name in ticks if name in self], now)

    def _commit(
        self, requests: Sequence[Request], ticks: Sequence[str], now: float
    ) -> list[Message]:
        batch = self._run_batch(requests, ticks, now, None)
        if batch.to_save:
            try:
                self._store.save(batch.to_save, batch.finished)
            except StorageError as error:
                # Nothing was stored, so start again and refuse whatever needs the disk.
                batch = self._run_batch(requests, ticks, now, str(error))
        self._served.update(batch.served)
        return batch.messages

    def _run_batch(
        self, requests: Sequence[Request], ticks: Sequence[str], now: float, fault: str | None
    ) -> Batch:
        batch = Batch(self._served, partial(self._context, now), self._topics, fault)
        for request in requests:
            batch.answer(request)
        for name in ticks:
            batch.tick(name)
        return batch

    def _stats(self, request: Request, question: Stats, now: float) -> Message:
        name, served = request.table, self._served[request.table]
        try:
            step = apply(served.table, question, request.sender, self._context(now, name))
            rows = tuple(self._store.stats(name))
            self._served[name] = served._replace(table=step.table)
            reply = Reply(question.id, True, served.state.seq, guest=question.guest, stats=rows)
        except StorageError as error:
            reply = refused(request, Refusal("storage", str(error)))
        except Refusal as refusal:
            reply = refused(request, refusal)
        return Message(self._topics.reply(name, request.device), encode(reply))

    def _context(self, now: float, name: str) -> Context:
        return Context(self._configs[name], self._library, self.roster, now)
