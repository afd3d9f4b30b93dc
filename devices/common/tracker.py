"""What a device knows of its tables, from the messages that it has heard. Time is passed in."""

import logging
from collections.abc import Iterable
from typing import Literal, NamedTuple

import msgspec

from glowboard.protocol.connection import Message
from glowboard.protocol.messages import MAX_MESSAGE_BYTES, Catalog, decode
from glowboard.protocol.roster import MAX_MEMBERS, Roster
from glowboard.protocol.state import State
from glowboard.protocol.topics import Route

log = logging.getLogger(__name__)

SYNC_SECONDS = 1.0
_MAX_SYNC_SECONDS = 30.0


class View(NamedTuple):
    """A table as a device sees it. With no `trouble`, there is always a current `state`.

    `unreadable` means that the table's newest state could not be decoded.
    """

    state: State | None
    trouble: Literal["broker", "engine", "unreadable"] | None

    @property
    def live(self) -> State | None:
        """The state, unless there is trouble."""
        return None if self.trouble else self.state


class Tracker:
    def __init__(self, tables: Iterable[str], now: float) -> None:
        self._states: dict[str, State | None] = dict.fromkeys(tables)
        self._engines = Roster(now)
        self._unserved: dict[str, set[str]] = {}
        self._connected = False
        self._ever_connected = False
        self._unconfirmed: set[str] = set()
        self._heard_live: set[str] = set()
        self._unreadable: set[str] = set()
        self._old_clocks: set[str] = set()
        self._sync_at = now
        self._sync_pause = SYNC_SECONDS

    def view(self, table: str) -> View:
        state = self._states[table]
        if not self._connected:
            return View(state, "broker")
        if table in self._unreadable:
            return View(state, "unreadable")
        if state is None or not self._is_served(state):
            return View(state, "engine")
        return View(state, None)

    def connect(self, now: float) -> None:
        # After an outage a cluster may replay a stale state, so only a live one will do.
        self._unconfirmed = set(self._states) if self._ever_connected else set()
        self._connected = self._ever_connected = True
        self._heard_live.clear()
        self._engines = Roster(now)
        self._sync_pause = SYNC_SECONDS
        self._sync_at = now + SYNC_SECONDS

    def disconnect(self) -> None:
        self._connected = False

    def hear(self, route: Route, message: Message, now: float) -> None:
        if route.kind == "engine":
            self._engines.hear(route.id, message.payload, now)
        elif route.kind == "catalog":
            self._unserved.pop(route.id, None)
            catalog = decode(message.payload, Catalog)
            if catalog and len(self._unserved) < MAX_MEMBERS:
                self._unserved[route.id] = self._states.keys() - catalog.tables
        elif route.kind == "state" and route.table in self._states and message.payload:
            self._hear_state(route.table, message)

    def tick(self, now: float) -> list[str]:
        """Expire silent engines, and return the tables whose state should be asked for."""
        self._engines.expire(now)
        if not self._connected:
            return []
        at_once, self._old_clocks = self._old_clocks, set()
        if now < self._sync_at:
            return sorted(at_once)
        self._sync_pause = min(2 * self._sync_pause, _MAX_SYNC_SECONDS)
        self._sync_at = now + self._sync_pause
        return [
            table
            for table in self._states
            if table in self._unconfirmed or self.view(table).trouble
        ]

    def _hear_state(self, table: str, message: Message) -> None:
        state = decode(message.payload, State)
        if state is None:
            if table not in self._unreadable:
                fault = _why_unreadable(message.payload)
                log.warning("cannot read the state of the table '%s': %s", table, fault)
            self._unreadable.add(table)
            return
        self._states[table] = state
        self._unreadable.discard(table)
        if not message.retained:
            self._heard_live.add(table)
            self._unconfirmed.discard(table)
            self._old_clocks.discard(table)
        elif state.clock and state.clock.running:
            # Its times are as of its publication, which may be long ago.
            self._old_clocks.add(table)
            self._unconfirmed.add(table)

    def _is_served(self, state: State) -> bool:
        # An engine that restarts without this table leaves its old state on the broker.
        if state.table in self._unserved.get(state.engine, ()):
            return False
        if presence := self._engines.presence(state.engine):
            return presence.online
        # The broker has lost the engine's retained presence; a live state proves it is there.
        return state.table in self._heard_live


def _why_unreadable(payload: bytes) -> str:
    if len(payload) <= MAX_MESSAGE_BYTES:
        try:
            msgspec.json.decode(payload, type=State)
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            return ascii(str(error)[:200])
    return f"it is over {MAX_MESSAGE_BYTES} bytes"
