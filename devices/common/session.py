"""A running device's connection to its tables."""

import logging
import select
import socket
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace
from paho.mqtt.matcher import MQTTMatcher

from glowboard.devices.common.tracker import Tracker, View
from glowboard.protocol.announcer import Announcer
from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import UserError
from glowboard.protocol.inputs import AnyInput, Button, Press, Sync, Tap
from glowboard.protocol.link import Link
from glowboard.protocol.messages import Presence, encode
from glowboard.protocol.roster import MAX_PRESENCE_BYTES
from glowboard.protocol.state import SeatNumber
from glowboard.protocol.topics import ANY, Topics

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
# The rest of a presence is left for its guests and games.
MAX_TABLE_LIST_BYTES = MAX_PRESENCE_BYTES // 2


class Session:
    """Keeps the device connected and announced, on a thread of its own.

    The device comes online when it calls `start`, or first waits: do that once it can serve.
    Callbacks run on the session's thread and must be quick. Every method is thread-safe.

    >>> def run(settings, session):
    ...     while session.wait():
    ...         if state := session.view().live:
    ...             print(state.status)
    """

    def __init__(
        self,
        broker: BrokerSettings,
        device_id: str,
        role: str,
        tables: Sequence[str],
        data: Path,
        game_files: Sequence[Path] = (),
    ) -> None:
        if (size := len(encode(list(tables)))) > MAX_TABLE_LIST_BYTES:
            raise UserError(
                f"'{device_id}' cannot serve {len(tables)} tables: their names take {size} bytes, "
                f"and a device can announce {MAX_TABLE_LIST_BYTES}. Share them among more devices"
            )
        self.id = device_id
        self.tables = tuple(tables)
        self.table = self.tables[0]
        self.data = data
        self.game_files = tuple(game_files)
        self.topics = Topics(broker.prefix)
        self.running = True
        self.connections = 0
        now = time.monotonic()
        presence = Presence(online=True, role=role, tables=self.tables)
        own_topic = self.topics.device(device_id)
        self._announcer = Announcer(own_topic, f"a device called '{device_id}'", presence, now)
        self._tracker = Tracker(self.tables, now)
        self._views = {table: self._tracker.view(table) for table in self.tables}
        self._watchers: list[Callable[[str, View], None]] = []
        self._listeners: dict[str, list[Callable[[Message], None]]] = {}
        # The lists of `_listeners` in a tree, to match a topic without trying every filter.
        self._matcher: Any = MQTTMatcher()  # type: ignore[no-untyped-call]
        self._changed = threading.Event()
        self._bell: tuple[socket.socket, socket.socket] | None = None
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._serve, name="session", daemon=True)
        self._starting = threading.Lock()
        self._closing = False
        engines = self.topics.engine(ANY), self.topics.catalog(ANY)
        self.link = Link(
            broker,
            f"{device_id}-{self._announcer.instance}",
            [own_topic, *engines, *map(self.topics.state, self.tables)],
            self._announcer.will,
            self._on_connect,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.stop()
        self._closing = True
        if self._thread.ident is not None:
            self._thread.join(timeout=3)
        for end in self._bell or ():
            end.close()
        if self._failure:
            raise self._failure

    def start(self) -> None:
        """Connect, and announce the device. The first `wait` does this too."""
        if self._starting.acquire(blocking=False):
            self._thread.start()

    def stop(self) -> None:
        """Ask the device to finish."""
        self.running = False
        self.wake()

    def wait(self, seconds: float | None = None, others: Mapping[int, int] = {}) -> bool:
        """Sleep until a view changes, `wake` is called or time is up. Returns `running`.

        `others` maps file descriptors to `select.poll` events that also end the wait.
        """
        self.start()
        if others:
            self._poll(seconds, others)
        if self.running and self._changed.wait(0 if others else seconds):
            self._changed.clear()
        return self.running

    def wake(self) -> None:
        """End the current `wait`, from any thread."""
        self._changed.set()
        if self._bell:
            with suppress(OSError):  # A full socket will wake the poll anyway.
                self._bell[1].send(b"!", socket.MSG_DONTWAIT)

    def view(self, table: str | None = None) -> View:
        """The newest view. It stays the same object until something changes."""
        return self._views[table or self.table]

    def watch(self, callback: Callable[[str, View], None]) -> None:
        """Call `callback(table, view)` on every change of view."""
        self._watchers.append(callback)

    def listen(self, topic_filter: str, callback: Callable[[Message], None]) -> None:
        """Subscribe to more topics, and call `callback` with each of their messages."""
        callbacks = self._matcher[topic_filter] = self._listeners.setdefault(topic_filter, [])
        callbacks.append(callback)
        self.link.subscribe(topic_filter)

    def announce(self, **fields: Any) -> None:
        """Change fields of this device's presence."""
        with self.link.batch():
            self._announcer.presence = replace(self._announcer.presence, **fields)
            self._publish_presence()

    def send(self, message: AnyInput, table: str | None = None) -> bool:
        """Send an input, which is never queued. Returns whether the broker was connected."""
        return self.link.publish(self.topics.input(table or self.table, self.id), encode(message))

    def press(self, button: Button, seat: SeatNumber | None = None) -> bool:
        """Press a button for the current turn, perhaps for one seat. Dropped during trouble.

        `menu` belongs to no turn, so that it works while two computers play quickly.
        """
        state = self.view().live
        if state is None:
            return False
        return self.send(Press(button, seat, turn=None if button == "menu" else state.turn))

    def tap(
        self, cell: str, keys: tuple[int, int] | None = None, seat: SeatNumber | None = None
    ) -> bool:
        """Touch a cell for the current turn. `keys` is the keypad's width and height."""
        state = self.view().live
        return state is not None and self.send(Tap(cell, keys, seat, turn=state.turn))

    def _poll(self, seconds: float | None, others: Mapping[int, int]) -> None:
        bell, _ = self._bell = self._bell or socket.socketpair()
        with suppress(BlockingIOError):
            bell.recv(65536, socket.MSG_DONTWAIT)
        poller = select.poll()
        for descriptor, events in {bell.fileno(): select.POLLIN, **others}.items():
            poller.register(descriptor, events)
        if not self._changed.is_set():
            poller.poll(None if seconds is None else max(seconds, 0) * 1000)

    def _serve(self) -> None:
        try:
            while not self._closing:
                self._step()
        except Exception as error:
            self._failure = error
            self.stop()
        finally:
            self.link.close(self._announcer.will)

    def _step(self) -> None:
        messages = self.link.poll(_POLL_SECONDS)
        now = time.monotonic()
        if not self.link.connected:
            self._tracker.disconnect()
        for message in messages:
            self._on_message(message, now)
        for table in self._tracker.tick(now):
            self.send(Sync(), table)
        self._refresh(self._tracker.take_changed())
        if self.link.connected:
            self._announcer.check_echo(now)
            if self._announcer.is_due(now):
                self._publish_presence()

    def _on_message(self, message: Message, now: float) -> None:
        route = self.topics.route(message.topic)
        self._tracker.hear(route, message, now)
        if route.kind == "state" and route.table in self._views:
            self._refresh([route.table])
        if message.retained:
            self._announcer.postpone_echo(now)
        if message.topic == self._announcer.topic and self._announcer.must_repeat(message, now):
            self._publish_presence()
        for callbacks in self._matcher.iter_match(message.topic):
            for callback in callbacks:
                _call_logging_errors(callback, message)

    def _refresh(self, tables: Iterable[str]) -> None:
        for table in tables:
            view, before = self._tracker.view(table), self._views[table]
            if view.state is not before.state or view.trouble != before.trouble:
                self._views[table] = view
                self.wake()
                for watcher in self._watchers:
                    _call_logging_errors(watcher, table, view)

    def _on_connect(self) -> None:
        now = time.monotonic()
        self.connections += 1
        self._tracker.connect(now)
        self._announcer.expect_echo(now)
        self._publish_presence()

    def _publish_presence(self) -> None:
        with self.link.batch():
            payload = self._announcer.beat(time.monotonic())
            self.link.publish(self._announcer.topic, payload, retain=True)


def _call_logging_errors(callback: Callable[..., None], *arguments: object) -> None:
    """One message that a device cannot handle must not stop it handling the rest."""
    try:
        callback(*arguments)
    except Exception:
        log.exception("could not handle a message")
