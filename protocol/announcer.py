"""A process's own presence: its heartbeat, and stopping if an older process has its id."""

import logging
import secrets
from collections import Counter

from msgspec.structs import replace

from glowboard.protocol.broker import ANSWER_SECONDS
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import Presence, decode, encode

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 10
_FIRST_ECHO_SECONDS = 2
_CLASHES_BEFORE_TIEBREAK = 5
_MAX_OTHER_INSTANCES = 100


class Announcer:
    """Decides what one process says on its presence topic. Time is passed in."""

    def __init__(self, topic: str, description: str, presence: Presence, now: float) -> None:
        self.topic = topic
        self.presence = presence
        self.instance = secrets.token_hex(6)
        self.will = Message(topic, encode(Presence(online=False, instance=self.instance)), True)
        self._description = description
        self._started = now
        self._next_heartbeat = now
        self._echo_due: float | None = None
        self._is_second_try = False
        self._clashes: Counter[str] = Counter()

    def beat(self, now: float) -> bytes:
        """The presence to publish now."""
        self._next_heartbeat = now + HEARTBEAT_SECONDS
        uptime = int((now - self._started) * 1000) / 1000
        return encode(
            replace(
                self.presence, heartbeat=HEARTBEAT_SECONDS, instance=self.instance, uptime=uptime
            )
        )

    def is_due(self, now: float) -> bool:
        return now >= self._next_heartbeat

    def expect_echo(self, now: float) -> None:
        """Call on connecting: our own presence should soon come back from the broker.

        A broker reports no error when its ACL denies a topic, so this is the only way to tell.
        """
        self._echo_due, self._is_second_try = now + _FIRST_ECHO_SECONDS, False

    def postpone_echo(self, now: float) -> None:
        """Call while the broker replays retained messages: the echo is queued behind them."""
        if self._echo_due is not None:
            self.expect_echo(now)

    def check_echo(self, now: float) -> None:
        if self._echo_due is None or now <= self._echo_due:
            return
        if not self._is_second_try:
            # A broker also drops messages when its queue for us is full, so beat once more.
            self._echo_due, self._is_second_try = now + ANSWER_SECONDS, True
            self._next_heartbeat = now
        else:
            self._echo_due = None
            log.warning(
                "the broker does not pass on %s: its ACL must let this login read and write it",
                self.topic,
            )

    def must_repeat(self, message: Message, now: float) -> bool:
        """Whether this message on our own topic has overwritten our presence.

        Raises `UserError` if it comes from an older process with the same id.
        """
        if message.retained:
            return False
        heard = decode(message.payload, Presence)
        if heard is None:
            return True
        if heard.online and heard.instance == self.instance:
            self._echo_due = None
            return False
        if self.must_stop_for(heard, now):
            raise UserError(
                f"{self._description} is already running on this broker. "
                "Stop that one, or give this one another --id"
            )
        return True

    def must_stop_for(self, other: Presence, now: float) -> bool:
        """Of two processes that claim the same thing, the younger one stops."""
        if not other.online or other.instance is None:
            return False
        if other.uptime is not None and other.uptime > now - self._started:
            return True
        # Two that started together each look younger to the other, by the message's delay.
        # After a few rounds of that, the one with the lower `instance` stays.
        if len(self._clashes) >= _MAX_OTHER_INSTANCES:
            self._clashes.clear()
        self._clashes[other.instance] += 1
        clashes = self._clashes[other.instance]
        return clashes >= _CLASHES_BEFORE_TIEBREAK and other.instance < self.instance
