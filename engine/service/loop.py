"""The engine on MQTT: one loop that reads a batch, commits it, then publishes."""

import logging
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from glowboard.engine.service.admission import Admission, Request
from glowboard.engine.service.hosts import Hosts
from glowboard.engine.service.ownership import Ownership
from glowboard.engine.service.presences import Changes
from glowboard.engine.service.queries import Queries
from glowboard.engine.service.settings import SHUTDOWN_VARIABLE, EngineSettings
from glowboard.engine.service.shutdown import Shutdown
from glowboard.engine.service.tables import Tables
from glowboard.engine.store.writer import Store
from glowboard.engine.table.settings import TableConfig
from glowboard.host.library import Library
from glowboard.protocol.announcer import Announcer
from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.connection import Message
from glowboard.protocol.link import Link
from glowboard.protocol.messages import Catalog, Presence, encode
from glowboard.protocol.topics import ANY, Route, Topics

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
LONGEST_STEP_SECONDS = 1.1 * TICK_SECONDS
UPKEEP_SECONDS = 0.5
# `poll` rounds its timeout up to this, so the last moment before a real-time tick uses `sleep`.
POLL_RESOLUTION_SECONDS = 0.001
# How long a move may wait for a thread that answers a query. Python's default is ten times this.
THREAD_SWITCH_SECONDS = 0.0005


class PlayTime:
    """The tables' clock. It leaves out the time for which the engine was frozen, starved or
    waiting for its disk, so that no player seems late or away because of the machine."""

    def __init__(self, now: float) -> None:
        self.now = self._read_at = now

    def advance(self, now: float) -> None:
        """The loop calls this before and after each wait, so only a stall makes a step too long."""
        self.now += min(now - self._read_at, LONGEST_STEP_SECONDS)
        self._read_at = now


class Service:
    def __init__(
        self,
        broker: BrokerSettings,
        settings: EngineSettings,
        configs: Mapping[str, TableConfig],
        library: Library,
        store: Store,
    ) -> None:
        now = time.monotonic()
        self._id = settings.id
        self._topics = topics = Topics(broker.prefix)
        self._queries = Queries(store.path.parent, library, self._reply)
        shutdown = Shutdown(os.environ.get(SHUTDOWN_VARIABLE, ""))
        self._hosts, self._play_time = Hosts(library), PlayTime(now)
        self._tables = Tables(
            self._id, configs, library, self._hosts, store, topics, self._queries, shutdown, now
        )
        self._admission = Admission(settings)
        self._library = library
        self._catalog = Catalog(tuple(configs), tuple(each.info for each in library.available()))
        library.close()  # From here on, only the games that are being played have a host.
        self._announcer = Announcer(
            topics.engine(self._id), f"an engine called '{self._id}'", Presence(online=True), now
        )
        self._ownership = Ownership(configs, self._announcer)
        filters = [topics.device(ANY), topics.engine(ANY), topics.catalog(ANY)]
        filters += [topics.input(name, ANY) for name in configs]
        client_id = f"{self._id}-{self._announcer.instance}"
        self._link = Link(broker, client_id, filters, self._announcer.will, self._on_connect)
        self._table_names = ", ".join(configs) if len(configs) <= 5 else f"{len(configs)} tables"
        self._next_tick = self._next_upkeep = now
        self._changes = Changes()

    def run(self, running: Callable[[], bool]) -> None:
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        try:
            while running():
                self._handle(self._wait())
        finally:
            self._tables.save_up()
            self._queries.close()
            self._hosts.close()
            self._link.close(self._announcer.will)

    def _wait(self) -> list[Message]:
        timeout = TICK_SECONDS
        if self._link.connected and (ticks := self._tables.next_ticks()):
            self._play_time.advance(time.monotonic())
            left = min(ticks.values()) - self._play_time.now
            if left < POLL_RESOLUTION_SECONDS:
                time.sleep(max(left, 0))
            timeout = min(timeout, left - POLL_RESOLUTION_SECONDS)
        events, timeout = self._hosts.watch_list(timeout)
        return self._link.poll(timeout, events)

    def _handle(self, messages: list[Message]) -> None:
        now = time.monotonic()
        self._play_time.advance(now)
        requests: list[Request] = []
        must_repeat = False
        for message in messages:
            route = self._topics.route(message.topic)
            if route.kind == "input":
                wanted = route.table in self._tables and not message.retained
                if wanted and (
                    request := self._admission.admit(route.table, route.id, message.payload, now)
                ):
                    requests.append(request)
            elif route.kind == "device":
                self._on_device_presence(route.id, message.payload, now)
            elif route.kind in ("engine", "catalog"):
                must_repeat |= self._on_engine_message(route, message, now)
        ticks = self._run_timers(now) if now >= self._next_tick and self._link.connected else ()
        if self._link.connected and (real_time := self._tables.next_ticks()):
            ticks = {*ticks, *(name for name, at in real_time.items() if at <= self._play_time.now)}
        if requests or ticks or self._tables.is_waiting:
            self._publish(self._tables.serve(requests, ticks, self._play_time.now))
        if must_repeat:
            self._publish_everything(time.monotonic())
        self._play_time.advance(now := time.monotonic())
        if now >= self._next_upkeep:
            self._next_upkeep = now + UPKEEP_SECONDS
            self._tables.look_after(self._play_time.now)
            self._hosts.end_idle(self._play_time.now)
            if self._tables.renames != self._catalog.renames:
                self._catalog = replace(self._catalog, renames=self._tables.renames)
                self._publish([self._catalog_message()])

    def _on_device_presence(self, device: str, payload: bytes, now: float) -> None:
        roster = self._tables.roster
        before = roster.presence(device)
        if roster.hear(device, payload, self._play_time.now):
            self._changes.note(device, before, roster.presence(device))
            self._next_tick = now

    def _on_engine_message(self, route: Route, message: Message, now: float) -> bool:
        """Returns whether our retained messages may be overwritten and must be published again."""
        if route.id != self._id:
            return self._ownership.must_repeat(route, message, now)
        return route.kind == "engine" and self._announcer.must_repeat(message, now)

    def _run_timers(self, now: float) -> set[str]:
        """Send the heartbeat, expire silent devices, and return the tables that need a tick."""
        self._next_tick = now + TICK_SECONDS
        self._announcer.check_echo(now)
        if self._announcer.is_due(now):
            self._publish([self._presence(now)])
        self._drop_disabled_games()
        changes, self._changes = self._changes, Changes()
        for device, presence in self._tables.roster.expire(self._play_time.now).items():
            changes.note(device, presence, None)
        ticks = changes.tables.union(self._tables.due(self._play_time.now))
        return ticks.union(self._tables.concerning(changes.senders)) if changes.senders else ticks

    def _drop_disabled_games(self) -> None:
        games = tuple(each for each in self._catalog.games if self._library.is_available(each.id))
        if len(games) < len(self._catalog.games):
            self._catalog = replace(self._catalog, games=games)
            self._publish([self._catalog_message()])

    def _on_connect(self) -> None:
        now = time.monotonic()
        self._tables.roster.expect_heartbeats(self._play_time.now)
        self._announcer.expect_echo(now)
        self._publish_everything(now, after_outage=True)
        log.info("serving %s on %s", self._table_names, self._link.address)

    def _publish_everything(self, now: float, after_outage: bool = False) -> None:
        states = self._tables.states(self._play_time.now, after_outage)
        with self._link.batch():  # A device that hears the presence expects the states at once.
            self._publish([self._presence(now), self._catalog_message(), *states])

    def _catalog_message(self) -> Message:
        return Message(self._topics.catalog(self._id), encode(self._catalog), True)

    def _presence(self, now: float) -> Message:
        return Message(self._announcer.topic, self._announcer.beat(now), True)

    def _reply(self, request: Request, payload: bytes) -> None:
        self._link.publish(self._topics.reply(request.table, request.device), payload)

    def _publish(self, messages: Sequence[Message]) -> None:
        """Send the first message by itself: it is usually a state that a player is waiting for."""
        for topic, payload, retained in messages[:1]:
            self._link.publish(topic, payload, retain=retained)
        with self._link.batch():
            for topic, payload, retained in messages[1:]:
                self._link.publish(topic, payload, retain=retained)
