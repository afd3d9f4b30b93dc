"""What the table's other devices are showing, and where its web page is."""

import threading
import time
from typing import TypeVar

from glowboard.devices import Session
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import Mirror, PixelMirror, TextMirror, decode_mirror
from glowboard.protocol.roster import Roster
from glowboard.protocol.topics import ANY

MAX_MIRRORS = 16

Kind = TypeVar("Kind", PixelMirror, TextMirror)


class Mirrors:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.Lock()
        self._mirrors: dict[str, Mirror] = {}
        self._roster = Roster(time.monotonic())
        session.listen(session.topics.mirror(session.table, ANY), self._on_mirror)
        session.listen(session.topics.device(ANY), self._on_presence)

    def find(self, kind: type[Kind], wanted: str | None) -> Kind | None:
        """The mirror of that device, or of any. One whose device is offline is stale."""
        with self._lock:
            self._roster.expire(time.monotonic())
            for device, mirror in sorted(self._mirrors.items(), reverse=True):
                presence = self._roster.presence(device)
                stale = presence is not None and not presence.online
                if isinstance(mirror, kind) and wanted in (None, device) and not stale:
                    return mirror
        return None

    def web_address(self) -> str | None:
        with self._lock:
            serving = self._roster.serving(self._session.table)
            return next((presence.url for _, presence in serving if presence.url), None)

    def _on_mirror(self, message: Message) -> None:
        device, mirror = (
            self._session.topics.route(message.topic).id,
            decode_mirror(message.payload),
        )
        with self._lock:
            if mirror and (device in self._mirrors or len(self._mirrors) < MAX_MIRRORS):
                self._mirrors[device] = mirror

    def _on_presence(self, message: Message) -> None:
        with self._lock:
            device = self._session.topics.route(message.topic).id
            self._roster.hear(device, message.payload, time.monotonic())
