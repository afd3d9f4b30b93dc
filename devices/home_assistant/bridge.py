"""Keeps Home Assistant's topics up to date, and passes its commands on to the tables."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from functools import partial

from glowboard.devices.common.device import Finding
from glowboard.devices.common.events import watch_events
from glowboard.devices.common.session import Session
from glowboard.devices.home_assistant import entities
from glowboard.devices.home_assistant.settings import HomeAssistantSettings
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import Event, encode
from glowboard.protocol.text import plain

log = logging.getLogger(__name__)

ECHO_SECONDS = 5
_GRANT = "run 'glowboard mosquitto init' again, and restart Mosquitto"


class Bridge:
    """`echo` is told each message that goes to Home Assistant or comes from it."""

    def __init__(
        self,
        settings: HomeAssistantSettings,
        session: Session,
        echo: Callable[[str, bytes], None] = lambda _topic, _payload: None,
    ) -> None:
        self._settings, self._session, self._echo = settings, session, echo
        # The prefix keeps apart the tables of two installations on one broker.
        prefix = re.sub(r"[^A-Za-z0-9_-]", "_", session.topics.prefix)
        self._ids = {table: f"{prefix}-{table}" for table in session.tables}
        presence = session.topics.device(session.id)
        self._configs = {
            table: encode(entities.discovery(settings, table, table_id, presence))
            for table, table_id in self._ids.items()
        }
        self._retained: dict[str, bytes] = {}
        self._starts = 0
        self._published_for = 0, 0
        self._echo_due: float | None = None
        self._has_echo = False
        for table, table_id in self._ids.items():
            session.listen(settings.topic(table_id, "set", "+"), partial(self._command, table))
            session.listen(settings.topic(table_id, "availability"), self._note_echo)
        session.listen(settings.status_topic, self._note_start)
        watch_events(session, self._event)

    def serve(self) -> None:
        while self._session.wait(1):
            self._refresh(time.monotonic())

    def _refresh(self, now: float) -> None:
        settings, session = self._settings, self._session
        # A broker or a Home Assistant that has restarted may have lost what was retained.
        if (current := (session.connections, self._starts)) != self._published_for:
            self._published_for = current
            self._retained.clear()
            self._echo_due = now + ECHO_SECONDS
        for table, table_id in self._ids.items():
            state = session.view(table).live
            self._retain(settings.config_topic(table_id), self._configs[table])
            if state:
                self._retain(settings.topic(table_id, "state"), encode(entities.values(state)))
            availability = b"online" if state else b"offline"
            self._retain(settings.topic(table_id, "availability"), availability)
        # A broker says nothing when its ACL denies a topic, so listen for our own message.
        if self._echo_due is not None and now > self._echo_due:
            self._echo_due = None
            if session.link.connected and not self._has_echo:
                log.warning("the broker does not pass on %s: %s", settings.topic("#"), _GRANT)

    def _retain(self, topic: str, payload: bytes) -> None:
        if self._retained.get(topic) != payload and self._publish(topic, payload, retain=True):
            self._retained[topic] = payload

    def _publish(self, topic: str, payload: bytes, retain: bool = False) -> bool:
        if is_sent := self._session.link.publish(topic, payload, retain=retain):
            self._echo(topic, payload)
        return is_sent

    def _event(self, table: str, event: Event) -> None:
        if event.type == "game_over":
            topic = self._settings.topic(self._ids[table], "game_over")
            self._publish(topic, encode(entities.game_over(event)))

    def _command(self, table: str, message: Message) -> None:
        if message.retained:  # or it would be obeyed again at every start
            return
        self._echo(message.topic, message.payload)
        request = entities.input_for(message.topic.rpartition("/")[2], message.payload)
        if request is None:
            log.warning("%s: %r is no command", message.topic, message.payload[:64])
        elif self._session.view(table).live:
            self._session.send(request, table)

    def _note_echo(self, _message: Message) -> None:
        self._has_echo = True

    def _note_start(self, message: Message) -> None:
        if message.payload == b"online":
            self._echo(message.topic, message.payload)
            self._starts += 1
            self._session.wake()


def run(settings: HomeAssistantSettings, session: Session) -> None:
    Bridge(settings, session).serve()


def test(settings: HomeAssistantSettings, session: Session) -> None:
    def echo(topic: str, payload: bytes) -> None:
        print(plain(f"{topic} {payload[:160].decode(errors='replace')}"), flush=True)

    print("Each table now appears in Home Assistant, under MQTT. Press one of its buttons there.")
    Bridge(settings, session, echo).serve()


def checks(settings: HomeAssistantSettings) -> Iterator[Finding]:
    yield Finding(
        "ok",
        f"tables are announced under {settings.discovery_prefix}/. "
        f"If none appears and the broker has logins, {_GRANT}",
    )
