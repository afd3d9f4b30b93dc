"""Sending keys one at a time, so that fast typing acts on the state that each key leaves."""

import threading
import time
from collections import deque

from msgspec.structs import replace

from glowboard.devices import Session
from glowboard.devices.common.words import is_running
from glowboard.devices.terminal.keys import input_for
from glowboard.protocol.broker import ANSWER_SECONDS
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import Reply, decode

MAX_WAITING_KEYS = 64
REFUSAL_SECONDS = 3.0


class KeyQueue:
    """If a reply never comes, the waiting keys are dropped so that they cannot act later.

    In real time no key waits: the engine has its own queue.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.Lock()
        self._keys: deque[str] = deque()
        self._sent = 0
        self._answer_by: float | None = None
        self._refusal, self._refused_at = "", 0.0
        session.listen(session.topics.reply(session.table, session.id), self._on_reply)

    @property
    def refusal(self) -> str:
        """The engine's reason for refusing the last key, for a few seconds afterwards."""
        return self._refusal if time.monotonic() - self._refused_at < REFUSAL_SECONDS else ""

    def add(self, key: str) -> None:
        state = self._session.view().live
        with self._lock:
            if state and is_running(state):
                self._keys.clear()
                self._answer_by = None
            if self._answer_by is not None and time.monotonic() > self._answer_by:
                self._keys.clear()
                self._answer_by = None
            if len(self._keys) < MAX_WAITING_KEYS:
                self._keys.append(key)
            if self._answer_by is None:
                self._send_next()

    def _on_reply(self, message: Message) -> None:
        reply, now = decode(message.payload, Reply), time.monotonic()
        with self._lock:
            if reply is None or reply.id != str(self._sent) or self._answer_by is None:
                return
            self._refusal, self._refused_at = reply.message or "", now
            if not reply.ok or now > self._answer_by:
                self._keys.clear()
            self._send_next()

    def _send_next(self) -> None:
        self._answer_by = None
        state = self._session.view().live
        message = None
        while state and self._keys and message is None:
            message = input_for(self._keys.popleft(), state, self._session.id)
        if message:
            self._sent += 1
            if self._session.send(replace(message, id=str(self._sent))):
                self._answer_by = time.monotonic() + ANSWER_SECONDS
                return
        self._keys.clear()
