"""The link to the broker that every process uses: it connects, reconnects and never queues."""

import logging
import secrets
import select
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import cycle

from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.connection import KEEPALIVE_SECONDS, Connection, Message
from glowboard.protocol.errors import UserError

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.25
PROBE_SECONDS = 0.5
START_UP_SECONDS = 3
_LOGIN_REFUSALS = ("Bad user name or password", "Not authorized")


class Link:
    """One thread calls `poll`; any thread may `publish`.

    A broker that has been quiet for `PROBE_SECONDS` is pinged, and given up after the settings'
    timeout. That finds a silently cut connection much sooner than MQTT's own keep-alive.
    """

    def __init__(
        self,
        settings: BrokerSettings,
        client_id: str,
        filters: Sequence[str] = (),
        will: Message | None = None,
        on_connect: Callable[[], None] = lambda: None,
    ) -> None:
        addresses = settings.addresses()
        self.address = addresses[0]
        self.connected = False
        self.problem = "not connected yet"
        self._addresses = cycle(addresses)
        self._tls = _tls_context(settings) if any(each.tls for each in addresses) else None
        self._timeout = settings.timeout_seconds
        self._qos = settings.subscribe_qos
        # The rest of the id is public, and whoever knew it all could throw us off the broker.
        self._client_id = f"{client_id}-{secrets.token_hex(6)}"
        self._filters = dict.fromkeys(filters)
        self._will = will
        self._on_connect = on_connect
        self._lock = threading.RLock()
        self._connection: Connection | None = None
        self._batching = False
        self._ever_connected = self._complained = False
        self._expected_by = time.monotonic() + START_UP_SECONDS
        self._retry_at = self._heard_at = self._pinged_at = 0.0
        self._answer_due: float | None = None

    def subscribe(self, topic_filter: str) -> None:
        """Hear this filter from now on, across reconnections too."""
        with self._lock:
            self._filters[topic_filter] = None
            if self.connected and self._connection:
                self._connection.listen([topic_filter], self._qos)
                self._flush()

    def publish(self, topic: str, payload: bytes, *, retain: bool = False, qos: int = 1) -> bool:
        """Send now or never. Returns whether the link was up."""
        with self._lock:
            if not (self.connected and self._connection):
                return False
            self._connection.queue(topic, payload, qos, retain)
            if not self._batching:
                self._flush()
            return True

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Send everything that is published inside the block in one write."""
        with self._lock:
            outer, self._batching = self._batching, True
            try:
                yield
            finally:
                self._batching = outer
                self._flush()

    def poll(self, timeout: float) -> list[Message]:
        """Keep the link up, and return what arrives within `timeout` seconds.

        Raises `UserError` for a fault that retrying cannot mend, such as a wrong password.
        """
        try:
            if self._connection is None:
                self._open(timeout)
                return []
            return self._exchange(self._connection, timeout)
        except ssl.SSLCertVerificationError as error:
            raise UserError(
                f"the certificate of the broker at {self.address} is not trusted: "
                f"{error.verify_message}. Check its host name and broker.ca_file"
            ) from None
        except OSError as error:
            self._drop(error.strerror or str(error))
            return []

    def close(self, farewell: Message | None = None) -> None:
        """Disconnect cleanly, once the broker has everything that was published."""
        if farewell:
            self.publish(farewell.topic, farewell.payload, retain=farewell.retained)
        with self._lock:
            connection, self._connection, self.connected = self._connection, None, False
        if connection is None:
            return
        deadline = time.monotonic() + 1
        with suppress(OSError):
            while not connection.settled and time.monotonic() < deadline:
                connection.flush()
                select.select([connection.stream], [], [], 0.05)
                connection.receive()
            connection.say_goodbye()
        connection.close()

    def _open(self, timeout: float) -> None:
        if (wait := self._retry_at - time.monotonic()) > 0:
            time.sleep(min(wait, timeout))
            return
        self.address = next(self._addresses)
        self._retry_at = time.monotonic() + RETRY_SECONDS
        connection = Connection(self._client_id)
        if self._will:
            connection.will_set(self._will.topic, self._will.payload, 1, self._will.retained)
        connection.open(self.address, self._tls if self.address.tls else None, self._timeout)
        self._connection = connection
        self._answer_due = time.monotonic() + self._timeout

    def _exchange(self, connection: Connection, timeout: float) -> list[Message]:
        with self._lock:
            self._probe(connection)
            connection.flush()
            stream = connection.stream
        # Timed before the wait, so that our own stall is never taken for the broker's silence.
        looked_at = time.monotonic()
        readable = select.select([stream], [stream] if connection.has_unsent else [], [], timeout)[
            0
        ]
        if not readable:
            if self._answer_due is not None and looked_at > self._answer_due:
                raise ConnectionError("it does not answer")
            return []
        self._heard_at, self._answer_due = time.monotonic(), None
        with self._lock:
            messages = connection.receive()
        if not self.connected:
            self._welcome(connection)
        return messages

    def _probe(self, connection: Connection) -> None:
        if not self.connected:
            return
        now = time.monotonic()
        quiet = self._answer_due is None and now - self._heard_at > PROBE_SECONDS
        if quiet or now - self._pinged_at > KEEPALIVE_SECONDS / 3:
            connection.ping()
            self._pinged_at = now
            self._answer_due = self._answer_due or now + self._timeout

    def _welcome(self, connection: Connection) -> None:
        answer = connection.answer
        if answer is None:
            self._answer_due = time.monotonic() + self._timeout
            return
        if str(answer) in _LOGIN_REFUSALS and not self._ever_connected:
            user = self.address.username
            fault = (
                f"refused the password of '{user}'" if user else "needs a user name and password"
            )
            raise UserError(f"the broker at {self.address} {fault}")
        if answer.is_failure:
            raise ConnectionError(f"it refused the connection: {answer}")
        if self._complained:
            log.info("connected to the broker at %s", self.address)
            self._complained = False
        with self.batch():
            connection.listen(list(self._filters), self._qos)
            self.connected = self._ever_connected = True
            self.problem = ""
        self._on_connect()

    def _flush(self) -> None:
        if connection := self._connection:
            try:
                connection.flush()
            except OSError:
                # Only the polling thread may close the socket: wake it to find the fault.
                with suppress(OSError):
                    socket.socket.shutdown(connection.stream, socket.SHUT_RDWR)

    def _drop(self, problem: str) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            # Parts that start together may all be ahead of the broker: that is no news.
            overdue = self._ever_connected or time.monotonic() > self._expected_by
            if overdue and not self._complained:
                log.warning("no broker at %s: %s. Trying again", self.address, problem)
                self._complained = True
            self._connection, self.connected, self.problem = None, False, problem


def _tls_context(settings: BrokerSettings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
    except OSError as error:
        raise UserError(f"cannot use broker.ca_file {settings.ca_file}: {error}") from None
    # Python 3.13 turns this on, and then rejects the CA that Mosquitto's manual has people make.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
