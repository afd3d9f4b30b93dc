"""All the tables of one engine: work goes in, is committed, and messages come out."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from glowboard.engine.service.admission import Request
from glowboard.engine.service.batch import Draft, Slot, refused
from glowboard.engine.store.writer import StorageError, Store
from glowboard.engine.table.context import Context
from glowboard.engine.table.reducer import apply
from glowboard.engine.table.restore import open_table
from glowboard.engine.table.settings import House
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


class Hall:
    def __init__(
        self,
        engine_id: str,
        houses: Mapping[str, House],
        library: Library,
        store: Store,
        topics: Topics,
        now: float,
    ) -> None:
        self.roster = Roster(now)
        self._houses = houses
        self._library = library
        self._store = store
        self._topics = topics
        self._slots: dict[str, Slot] = {}
        changed = {}
        for name, house in houses.items():
            context, record = self._context(now, name), store.records.pop(name, None)
            table = open_table(record, context)
            if table.notice:
                log.warning("table %s: %s", name, table.notice.text)
            if table.record != record:
                changed[name] = table.record
            state = state_of(table, context, engine_id, seq=0)
            self._slots[name] = Slot(table, state, next_due(table, house.settings))
        try:
            if changed:
                store.save(changed)
        except StorageError as error:
            raise UserError(f"cannot write to {store.path}: {error}") from None

    def __contains__(self, table: str) -> bool:
        return table in self._slots

    def states(self) -> list[Message]:
        """Every table's state, to publish again."""
        messages = []
        for name, slot in self._slots.items():
            state = replace(slot.state, seq=slot.state.seq + 1)
            self._slots[name] = slot._replace(state=state)
            messages.append(Message(self._topics.state(name), encode(state), True))
        return messages

    def due(self, now: float) -> list[str]:
        return [name for name, slot in self._slots.items() if slot.due <= now]

    def seating(self, devices: Collection[str]) -> list[str]:
        """The tables at which one of these devices plays a computer seat."""
        return [
            name
            for name, slot in self._slots.items()
            for seat in slot.table.match.seats
            if seat.device in devices and seat.is_computer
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
        draft = self._draft(requests, ticks, now, None)
        if draft.records:
            try:
                self._store.save(draft.records, draft.finishes)
            except StorageError as error:
                draft = self._draft(requests, ticks, now, str(error))
        self._slots.update(draft.slots)
        return draft.messages

    def _draft(
        self, requests: Sequence[Request], ticks: Sequence[str], now: float, fault: str | None
    ) -> Draft:
        draft = Draft(self._slots, partial(self._context, now), self._topics, fault)
        for request in requests:
            draft.answer(request)
        for name in ticks:
            draft.tick(name)
        return draft

    def _stats(self, request: Request, question: Stats, now: float) -> Message:
        name, slot = request.table, self._slots[request.table]
        try:
            step = apply(slot.table, question, request.sender, self._context(now, name))
            rows = tuple(self._store.stats(name))
            self._slots[name] = slot._replace(table=step.table)
            reply = Reply(question.id, True, slot.state.seq, guest=question.guest, stats=rows)
        except StorageError as error:
            reply = refused(request, Refusal("storage", str(error)))
        except Refusal as refusal:
            reply = refused(request, refusal)
        return Message(self._topics.reply(name, request.device), encode(reply))

    def _context(self, now: float, name: str) -> Context:
        return Context(self._houses[name], self._library, self.roster, now)
