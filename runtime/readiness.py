"""Waiting for processes that have just been started to come online."""

import time
from collections.abc import Collection, Mapping

from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.link import Link
from glowboard.protocol.messages import Presence, decode


class Readiness:
    """`awaited` gives each child's name by its presence topic. Create this before they start."""

    def __init__(self, broker: BrokerSettings, client: str, awaited: Mapping[str, str]) -> None:
        self.online: list[Presence] = []
        self.link = Link(broker, client, list(awaited))
        self._awaited = dict(awaited)
        self._started = time.monotonic()

    def poll(self, seconds: float, failed: Collection[str]) -> bool:
        """Listen for a while. Returns True, and disconnects, once each is online or has failed."""
        for message in self.link.poll(seconds):
            presence = decode(message.payload, Presence)
            if presence and presence.online and self._is_from_this_run(presence):
                self._awaited.pop(message.topic, None)
                self.online.append(presence)
        ready = all(name in failed for name in self._awaited.values())
        if ready:
            self.link.close()
        return ready

    def _is_from_this_run(self, presence: Presence) -> bool:
        return (presence.uptime or 0) <= time.monotonic() - self._started
