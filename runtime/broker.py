"""The embedded broker: amqtt on loopback, with fixes for the bugs that would spoil a game.

These overrides reach into amqtt's private methods, so its version is pinned and each has a test.
"""

import asyncio
import gc
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from amqtt.adapters import StreamReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker

from glowboard.protocol.broker import LOOPBACK

MAX_UNREAD_BYTES = 8 * 1024 * 1024
# amqtt handles each packet in a task, and cancels those that are left when the stream ends.
_SETTLE_SECONDS = 0.02


class DelayedCloseReader(StreamReaderAdapter):
    """Delivers a message that a client publishes just before it disconnects."""

    async def read(self, n: int = -1) -> bytes:
        try:
            return await super().read(n)
        except (asyncio.IncompleteReadError, ConnectionError):
            await asyncio.sleep(_SETTLE_SECONDS)
            raise


class BoundedWriter(StreamWriterAdapter):
    """Drops a client that has stopped reading, where amqtt would queue for it without end."""

    async def drain(self) -> None:
        if self._writer.transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            self._writer.transport.abort()


class OrderedDisconnect:
    """Reports a disconnection after the client's earlier messages, and whether it was clean."""

    def __init__(self, session: Any) -> None:
        self._session = session
        self._gone = asyncio.Event()
        self._packet: object = None

    async def note(self, packet: object) -> None:
        self._packet = self._packet or packet
        self._gone.set()

    async def wait(self) -> object:
        await self._gone.wait()
        while not self._session.delivered_message_queue.empty():
            await asyncio.sleep(0)
        await asyncio.sleep(_SETTLE_SECONDS)
        return self._packet


class EmbeddedBroker(Broker):
    def __init__(self, port: int) -> None:
        super().__init__(
            {
                "listeners": {"default": {"type": "tcp", "bind": f"{LOOPBACK}:{port}"}},
                # No login can fail here, so none can disturb the live client whose id it used.
                "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {}},
            }
        )
        self._live: dict[str, tuple[Callable[[], None], asyncio.Event]] = {}

    async def stream_connected(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, listener_name: str
    ) -> None:
        try:
            await self._client_connected(
                listener_name, DelayedCloseReader(reader), BoundedWriter(writer)
            )
        finally:
            writer.transport.abort()

    async def _handle_client_session(
        self,
        reader: Any,
        writer: Any,
        client_session: Any,
        handler: Any,
        server: Any,
        listener_name: str,
    ) -> None:
        client_id, hang_up = client_session.client_id, writer._writer.transport.abort
        await self._evict(client_id)
        ended = asyncio.Event()
        self._live[client_id] = (hang_up, ended)
        disconnect = OrderedDisconnect(client_session)
        handler.handle_disconnect, handler.wait_disconnect = disconnect.note, disconnect.wait
        client_session.keep_alive *= 1.5
        handler.handle_read_timeout = hang_up
        try:
            await super()._handle_client_session(
                reader, writer, client_session, handler, server, listener_name
            )
        finally:
            if client_session.clean_session:
                await super()._delete_session(client_id)
            del self._live[client_id]
            ended.set()

    async def _delete_session(self, client_id: str) -> None:
        await self._evict(client_id)
        await super()._delete_session(client_id)

    async def _evict(self, client_id: str) -> None:
        """Close the old connection with this id, and publish its will, before a new one starts."""
        while client_id in self._live:
            hang_up, ended = self._live[client_id]
            hang_up()
            await ended.wait()

    async def _broadcast_message(
        self, session: Any, topic: Any, data: Any, force_qos: int | None = None
    ) -> None:
        """amqtt would also queue and log a message that nobody hears, as most events are."""
        if any(self._matches(topic, each) for each in self._subscriptions):
            await super()._broadcast_message(session, topic, data, force_qos)

    async def _broadcast_loop(self) -> None:
        """amqtt spends a task and a wait on each message, for a shutdown that we never use."""
        deliveries = self._tasks_queue
        while True:
            while deliveries and deliveries[0].done():
                deliveries.popleft()
            with suppress(Exception):
                await self._run_broadcast(deliveries)

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Any
    ) -> None:
        subscribers = self._subscriptions.get(subscription[0], [])
        if any(each is session for each, _ in subscribers):
            await super()._publish_retained_messages_for_subscription(subscription, session)


async def serve(port: int, on_ready: Callable[[], None]) -> None:
    """Serve until the process ends."""
    # amqtt logs a traceback for every client that hangs up at an awkward moment.
    for name in ("amqtt", "transitions", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    await EmbeddedBroker(port).start()
    gc.freeze()
    on_ready()
    await asyncio.Event().wait()
