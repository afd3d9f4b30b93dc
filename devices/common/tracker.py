"""What a device knows of its tables, from the messages that it has heard. Time is passed in."""

import logging
from collections.abc import Iterable
from typing import Literal, NamedTuple

import msgspec

from glowboard.protocol.connection import Message
from glowboard.protocol.messages import MAX_MESSAGE_BYTES, Catalog, decode
from glowboard.protocol.rate_limit import TokenBucket
from glowboard.protocol.roster import MAX_MEMBERS, Roster
from glowboard.protocol.state import State
from glowboard.protocol.topics import Route

log = logging.getLogger(__name__)

SYNC_SECONDS = 1.0
# Well within the engine's limit on a device's inputs, so that its moves and taps still count.
MAX_SYNCS_PER_SECOND = 150
_MAX_SYNC_SECONDS = 30.0


class View(NamedTuple):
    """A table as a device sees it. With no `trouble`, there is always a current `state`.

    `unreadable` means that the table's newest state could not be decoded.

    >>> view = View(None, "engine")
    >>> view.live.status if view.live else f"Waiting for the {view.trouble}"
    'Waiting for the engine'
    """

    state: State | None
    trouble: Literal["broker", "engine", "unreadable"] | None

    @property
    def live(self) -> State | None:
        """The state, unless there is trouble."""
        return None if self.trouble else self.state


class Tracker:
    """Keeps each table's view. A message causes work only for the tables that it concerns."""

    def __init__(self, tables: Iterable[str], now: float) -> None:
        self._states: dict[str, State | None] = dict.fromkeys(tables)
        self._engines = Roster(now)
        # By engine id: our tables that its catalog lists, and our tables whose state it wrote.
        self._listed: dict[str, set[str]] = {}
        self._written: dict[str, set[str]] = {}
        self._connected = False
        self._ever_connected = False
        self._unconfirmed: set[str] = set()
        self._heard_live: set[str] = set()
        self._unreadable: set[str] = set()
        self._changed: set[str] = set()
        self._to_sync: set[str] = set()
        self._syncs = TokenBucket(MAX_SYNCS_PER_SECOND)
        self._sync_at = now
        self._sync_pause = SYNC_SECONDS

    def view(self, table: str) -> View:
        state = self._states[table]
        if not self._connected:
            return View(state, "broker")
        if table in self._unreadable:
            return View(state, "unreadable")
        if state is None or not self._is_served(table, state.engine):
            return View(state, "engine")
        return View(state, None)

    def take_changed(self) -> set[str]:
        """The tables whose view may have changed since the last call."""
        changed, self._changed = self._changed, set()
        return changed

    def connect(self, now: float) -> None:
        # After an outage a cluster may replay a stale state, so only a live one will do.
        self._unconfirmed = set(self._states) if self._ever_connected else set()
        self._connected = self._ever_connected = True
        self._heard_live.clear()
        self._to_sync.clear()
        self._changed.update(self._states)
        self._engines = Roster(now)
        self._sync_pause = SYNC_SECONDS
        self._sync_at = now + SYNC_SECONDS

    def disconnect(self) -> None:
        if self._connected:
            self._changed.update(self._states)
        self._connected = False

    def hear(self, route: Route, message: Message, now: float) -> None:
        if route.kind == "engine":
            if self._engines.hear(route.id, message.payload, now):
                self._note_change_of(route.id)
        elif route.kind == "catalog":
            self._listed.pop(route.id, None)
            catalog = decode(message.payload, Catalog)
            if catalog and len(self._listed) < MAX_MEMBERS:
                self._listed[route.id] = {each for each in catalog.tables if each in self._states}
            self._note_change_of(route.id)
        elif route.kind == "state" and route.table in self._states and message.payload:
            self._hear_state(route.table, message)

    def tick(self, now: float) -> list[str]:
        """Expire silent engines, and return the tables whose state should be asked for."""
        for engine in self._engines.expire(now):
            self._note_change_of(engine)
        if not self._connected:
            return []
        if now >= self._sync_at and not self._to_sync:
            self._sync_pause = min(2 * self._sync_pause, _MAX_SYNC_SECONDS)
            self._sync_at = now + self._sync_pause
            self._to_sync.update(filter(self._is_in_doubt, self._states))
        asked = []
        while self._to_sync and self._syncs.has_room(now):
            if self._is_in_doubt(table := self._to_sync.pop()):
                self._syncs.take(now)
                asked.append(table)
        return asked

    def _hear_state(self, table: str, message: Message) -> None:
        self._changed.add(table)
        state = decode(message.payload, State)
        if state is None:
            if table not in self._unreadable:
                fault = _why_unreadable(message.payload)
                log.warning("cannot read the state of the table '%s': %s", table, fault)
            self._unreadable.add(table)
            return
        self._keep(table, state)
        self._unreadable.discard(table)
        if not message.retained:
            self._heard_live.add(table)
            self._unconfirmed.discard(table)
        elif state.clock and state.clock.running:
            # A retained state's clock times may be long out of date, so ask for a fresh state.
            self._unconfirmed.add(table)
            self._to_sync.add(table)

    def _keep(self, table: str, state: State) -> None:
        before, self._states[table] = self._states[table], state
        if before and before.engine != state.engine:
            self._written[before.engine].remove(table)
            if not self._written[before.engine]:
                del self._written[before.engine]
        self._written.setdefault(state.engine, set()).add(table)

    def _note_change_of(self, engine: str) -> None:
        self._changed.update(self._written.get(engine, ()))

    def _is_in_doubt(self, table: str) -> bool:
        return table in self._unconfirmed or self.view(table).trouble is not None

    def _is_served(self, table: str, engine: str) -> bool:
        # An engine that restarts without this table leaves its old state on the broker.
        if engine in self._listed and table not in self._listed[engine]:
            return False
        if presence := self._engines.presence(engine):
            return presence.online
        # The broker has lost the engine's retained presence; a live state proves it is there.
        return table in self._heard_live


def _why_unreadable(payload: bytes) -> str:
    if len(payload) <= MAX_MESSAGE_BYTES:
        try:
            msgspec.json.decode(payload, type=State)
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            return ascii(str(error)[:200])
    return f"it is over {MAX_MESSAGE_BYTES} bytes"
