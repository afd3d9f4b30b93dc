"""Collecting a table's states and presences from a broker, without publishing anything."""

import time
from collections.abc import Collection
from contextlib import closing

from glowboard.protocol.announcer import HEARTBEAT_SECONDS
from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.connection import Message
from glowboard.protocol.link import Link
from glowboard.protocol.messages import Presence, decode
from glowboard.protocol.state import State
from glowboard.protocol.topics import ANY, Topics

_POLL_SECONDS = 0.05


class Unreachable(Exception):
    """The message says why there is no connection."""


class BrokerProbe:
    """Presences are by topic. One that is not in `live` was only a retained message."""

    def __init__(self, topics: Topics, tables: Collection[str], devices: Collection[str]) -> None:
        self.topics = topics
        self.tables = tables
        self.devices = devices
        self.states: dict[str, State] = {}
        self.presences: dict[str, Presence] = {}
        self.live: set[str] = set()

    def listen(self, broker: BrokerSettings, *, for_heartbeats: bool) -> None:
        """Raises `Unreachable`, or `UserError` for a refused login or certificate."""
        filters = [self.topics.engine(ANY), *map(self.topics.state, self.tables)]
        filters += map(self.topics.device, self.devices)
        with closing(Link(broker, "doctor", filters)) as link:
            untried = link.problem
            while not link.connected:
                self._poll(link)
                if link.problem not in (untried, ""):
                    raise Unreachable(link.problem)
            began = time.monotonic()
            while time.monotonic() < began + broker.timeout_seconds + self._heartbeat_wait(
                for_heartbeats
            ):
                self._poll(link)
                if self._is_complete() and not (for_heartbeats and self.unconfirmed()):
                    break

    def has_engine(self) -> bool:
        return any(
            presence.online and self.topics.route(topic).kind == "engine"
            for topic, presence in self.presences.items()
        )

    def unconfirmed(self) -> dict[str, float]:
        """The heartbeat intervals, by topic, of those with only a retained "online" so far."""
        return {
            topic: presence.heartbeat
            for topic in self._wanted()
            if (presence := self.presences.get(topic)) and presence.online and presence.heartbeat
            if topic not in self.live
        }

    def _heartbeat_wait(self, for_heartbeats: bool) -> float:
        longest = max(self.unconfirmed().values(), default=0) if for_heartbeats else 0
        return min(longest, HEARTBEAT_SECONDS)

    def _wanted(self) -> set[str]:
        engines = {self.topics.engine(state.engine) for state in self.states.values()}
        return engines | set(map(self.topics.device, self.devices))

    def _is_complete(self) -> bool:
        return len(self.states) == len(self.tables) and self._wanted() <= self.presences.keys()

    def _poll(self, link: Link) -> None:
        for message in link.poll(_POLL_SECONDS):
            self._hear(message)

    def _hear(self, message: Message) -> None:
        route = self.topics.route(message.topic)
        if route.kind == "state":
            if state := decode(message.payload, State):
                self.states[route.table] = state
        elif presence := decode(message.payload, Presence):
            self.presences[message.topic] = presence
            if not message.retained:
                self.live.add(message.topic)
