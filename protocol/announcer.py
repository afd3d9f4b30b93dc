"""A process's own presence: its heartbeat, and giving way to a twin."""

import logging
import secrets
from collections import Counter

from msgspec.structs import replace

from glowboard.protocol.connection import Message
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import Presence, decode, encode

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 10
_ECHO_SECONDS = 5
_CLASHES_BEFORE_TIEBREAK = 5
_MAX_RIVALS = 100


class Announcer:
    """Decides what one process says on its presence topic. Time is passed in."""

    def __init__(self, topic: str, description: str, presence: Presence, now: float) -> None:
        self.topic = topic
        self.presence = presence
        self.instance = secrets.token_hex(6)
        self.will = Message(topic, encode(Presence(online=False, instance=self.instance)), True)
        self._description = description
        self._started = now
        self._next_beat = now
        self._echo_due: float | None = None
        self._clashes: Counter[str] = Counter()

    def beat(self, now: float) -> bytes:
        """The presence to publish now."""
        self._next_beat = now + HEARTBEAT_SECONDS
        uptime = int((now - self._started) * 1000) / 1000
        return encode(
            replace(
                self.presence, heartbeat=HEARTBEAT_SECONDS, instance=self.instance, uptime=uptime
            )
        )

    def is_due(self, now: float) -> bool:
        return now >= self._next_beat

    def expect_echo(self, now: float) -> None:
        """Call on connecting. A broker denies silently, so silence is the only sign of it."""
        self._echo_due = now + _ECHO_SECONDS

    def check_echo(self, now: float) -> None:
        if self._echo_due is not None and now > self._echo_due:
            self._echo_due = None
            log.warning(
                "the broker does not pass on %s: its ACL must let this login read and write it",
                self.topic,
            )

    def must_repeat(self, message: Message, now: float) -> bool:
        """Hear our own topic. Raises `UserError` when an older twin has the right to it."""
        if message.retained:
            return False
        heard = decode(message.payload, Presence)
        if heard is None:
            return True
        if heard.online and heard.instance == self.instance:
            self._echo_due = None
            return False
        if self.gives_way_to(heard, now):
            raise UserError(
                f"{self._description} is already running on this broker. "
                "Stop that one, or give this one another --id"
            )
        return True

    def gives_way_to(self, rival: Presence, now: float) -> bool:
        if not rival.online or rival.instance is None:
            return False
        if rival.uptime is not None and rival.uptime > now - self._started:
            return True
        # Twins started together each look younger to the other, by the message's delay.
        if len(self._clashes) >= _MAX_RIVALS:
            self._clashes.clear()
        self._clashes[rival.instance] += 1
        clashes = self._clashes[rival.instance]
        return clashes >= _CLASHES_BEFORE_TIEBREAK and rival.instance < self.instance
