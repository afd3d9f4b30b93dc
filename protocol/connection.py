"""One connection to a broker: paho, with its socket reads and writes gathered."""

import logging
import socket
import ssl
from collections.abc import Sequence
from typing import Any, NamedTuple

import paho.mqtt.client as paho
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from glowboard.protocol.broker import Address

log = logging.getLogger(__name__)

KEEPALIVE_SECONDS = 15
MAX_UNSENT_BYTES = 32 * 1024 * 1024
MAX_UNACKNOWLEDGED = 30_000
_READ_BYTES = 64 * 1024
_PUBACK_BYTES = 4
_FILTERS_PER_PACKET = 100


class Message(NamedTuple):
    """`retained` is true only for the broker's replay of an old message."""

    topic: str
    payload: bytes
    retained: bool = False


class Connection(paho.Client):
    """Lives for one TCP connection, so what it failed to send can never fire later.

    paho makes three system calls to read a packet and one to write it. Here it works on buffers,
    and a whole batch of packets costs one call each way. Nothing is ever sent twice, so paho's
    record of each message in flight, a third of a move's cost, gives way to a count.
    Failures raise `OSError`.
    """

    def __init__(self, client_id: str) -> None:
        super().__init__(CallbackAPIVersion.VERSION2, client_id, clean_session=True)
        self.answer: ReasonCode | None = None
        self._unread = memoryview(b"")
        self._unsent = bytearray()
        self._arrived: list[Message] = []
        self._asked: dict[int | None, tuple[Sequence[str], int]] = {}
        self._unacknowledged = 0

    def open(self, address: Address, tls: ssl.SSLContext | None, timeout: float) -> None:
        self.on_connect = self._note_answer
        self.on_message = self._note_message
        self.on_subscribe = self._note_grants
        self.connect_timeout = timeout
        if address.username:
            self.username_pw_set(address.username, address.password)
        if tls:
            self.tls_set_context(tls)
        self.connect(address.host, address.port, KEEPALIVE_SECONDS)
        # With Nagle's algorithm on, a round trip takes 80 ms instead of one.
        self.stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.flush()

    @property
    def stream(self) -> socket.socket:
        if not isinstance(self._sock, socket.socket):
            raise ConnectionError("the connection is closed")
        return self._sock

    @property
    def has_unsent(self) -> bool:
        return bool(self._unsent)

    @property
    def settled(self) -> bool:
        """Whether the broker has acknowledged everything that was published."""
        return not self._unacknowledged

    def receive(self) -> list[Message]:
        """Read what has arrived, without waiting."""
        try:
            data = self.stream.recv(_READ_BYTES)
        except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
            return []
        if not data:
            raise ConnectionError("the broker closed the connection")
        self._unread = memoryview(bytes(self._unread) + data)
        while self._unread and self._sock:
            if self._in_packet["command"] or self._unread[0] != paho.PUBACK:
                self.loop_read()
            elif len(self._unread) >= _PUBACK_BYTES:
                self._unread = self._unread[_PUBACK_BYTES:]
                self._unacknowledged -= 1
            else:
                break
        arrived, self._arrived = self._arrived, []
        return arrived

    def queue(self, topic: str, payload: bytes, qos: int, retain: bool) -> None:
        """Add a message to what the next `flush` sends."""
        if qos:
            self._send_publish(self._mid_generate(), topic.encode(), payload, qos, retain)
            self._unacknowledged += 1
        else:
            self.publish(topic, payload, qos, retain)

    def flush(self) -> None:
        """Send as much as the socket takes, without waiting."""
        if len(self._unsent) > MAX_UNSENT_BYTES or self._unacknowledged > MAX_UNACKNOWLEDGED:
            raise ConnectionError("the broker is not keeping up")
        self.loop_write()
        if self._unsent:
            try:
                del self._unsent[: self.stream.send(self._unsent)]
            except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
                return

    def listen(self, filters: Sequence[str], qos: int) -> None:
        for start in range(0, len(filters), _FILTERS_PER_PACKET):
            some = filters[start : start + _FILTERS_PER_PACKET]
            _, packet_id = self.subscribe([(each, qos) for each in some])
            self._asked[packet_id] = (some, qos)

    def ping(self) -> None:
        self._send_pingreq()

    def say_goodbye(self) -> None:
        """Disconnect so that the broker drops the will."""
        self.stream.send(self._unsent + bytes([paho.DISCONNECT, 0]))

    def close(self) -> None:
        self._sock_close()

    def _sock_recv(self, bufsize: int) -> bytes:
        if not self._unread:
            raise BlockingIOError
        chunk, self._unread = self._unread[:bufsize], self._unread[bufsize:]
        return bytes(chunk)

    def _sock_send(self, buf: bytes | bytearray) -> int:
        self._unsent += buf
        return len(buf)

    def _note_answer(self, _client: Any, _data: Any, _flags: Any, reason: Any, _extra: Any) -> None:
        self.answer = reason

    def _note_grants(self, _client: Any, _data: Any, packet: int, grants: Any, _extra: Any) -> None:
        filters, qos = self._asked.pop(packet, ((), 0))
        refused = [each for each, grant in zip(filters, grants, strict=False) if grant.is_failure]
        if qos:
            # A cluster that has just lost a node may fail to set up QoS 1, yet manage QoS 0.
            self.listen(refused, 0)
        elif refused:
            log.warning("the broker does not let this login read %s", ", ".join(refused))

    def _note_message(self, _client: Any, _data: Any, message: paho.MQTTMessage) -> None:
        self._arrived.append(Message(message.topic, bytes(message.payload), bool(message.retain)))
