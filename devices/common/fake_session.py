"""Testing a device with no broker, engine or thread."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, cast

from msgspec.structs import replace
from paho.mqtt.client import topic_matches_sub

from glowboard.devices.common.session import Session
from glowboard.devices.common.tracker import View
from glowboard.protocol.cells import cell_names
from glowboard.protocol.connection import Message
from glowboard.protocol.inputs import AnyInput
from glowboard.protocol.link import Link
from glowboard.protocol.messages import Event, Presence, encode
from glowboard.protocol.state import Board, Match, Piece, Player, State
from glowboard.protocol.topics import DEFAULT_TABLE, Topics

Step = State | View | Event | tuple[str, bytes] | Message | Callable[[], object]


class FakeSession(Session):
    """Each `wait` takes the next step at once, and ends the session when there are none left.

    A step is a state, a view, an event, a `(topic, payload)` pair, or a function to call. The
    device's inputs go to `sent`, its other messages to `published`, and what it announces to
    `presence`.

    >>> session = FakeSession([sample_state()])
    >>> while session.wait():
    ...     was_sent = session.press("ok")
    >>> session.sent[0].button
    'ok'
    """

    def __init__(self, steps: Iterable[Step] = (), data: Path = Path()) -> None:
        self.id, self.table, self.tables = "device", DEFAULT_TABLE, (DEFAULT_TABLE,)
        self.data, self.game_files, self.topics = data, (), Topics()
        self.running, self.connections = True, 1
        self.sent: list[AnyInput] = []
        self.published: list[Message] = []
        self.presence = Presence(online=True)
        self.link = cast(Link, _FakeLink(self.published))
        self._steps = deque(steps)
        self._views = {self.table: View(None, "engine")}
        self._watchers, self._listeners = [], {}
        self._changed, self._bell = threading.Event(), None

    def __exit__(self, *_exception: object) -> None:
        self.stop()

    def start(self) -> None:
        pass

    def wait(self, seconds: float | None = None, others: object = None) -> bool:
        if self.running and self._steps:
            self._take(self._steps.popleft())
        else:
            self.stop()
        return self.running

    def listen(self, topic_filter: str, callback: Callable[[Message], None]) -> None:
        self._listeners.setdefault(topic_filter, []).append(callback)

    def announce(self, **fields: Any) -> None:
        self.presence = replace(self.presence, **fields)

    def send(self, message: AnyInput, table: str | None = None) -> bool:
        if is_connected := self.view().trouble != "broker":
            self.sent.append(message)
        return is_connected

    def _take(self, step: Step) -> None:
        """Unlike a real session, this lets a callback's exception reach the test."""
        if isinstance(step, State | View):
            view = self._views[self.table] = step if isinstance(step, View) else View(step, None)
            for watcher in self._watchers:
                watcher(self.table, view)
        elif isinstance(step, Event):
            self._take((self.topics.events(self.table), encode(step)))
        elif isinstance(step, tuple):
            for topic_filter, callbacks in self._listeners.items():
                for callback in callbacks if topic_matches_sub(topic_filter, step[0]) else ():
                    callback(Message(*step))
        else:
            step()


class _FakeLink:
    connected = True

    def __init__(self, published: list[Message]) -> None:
        self._published = published

    def publish(self, topic: str, payload: bytes, *, retain: bool = False, qos: int = 1) -> bool:
        self._published.append(Message(topic, payload, retain))
        return True

    def batch(self) -> AbstractContextManager[None]:
        return nullcontext()


def sample_state(**changes: Any) -> State:
    """Two people about to play on an empty 3×3 board, with any fields changed.

    >>> sample_state(cursor="b2").cursor
    'b2'
    """
    cells = cell_names(3, 3)
    state = State(
        table=DEFAULT_TABLE,
        engine="engine",
        seq=1,
        turn=1,
        phase="playing",
        game="sample",
        title="Sample",
        options={},
        players=(
            Player(1, "Player 1", "red", "X", 0, "human", None, None),
            Player(2, "Player 2", "green", "O", 0, "human", None, None),
        ),
        match=Match(games=3, number=1, draws=0, first=1),
        moves=(),
        to_move=1,
        legal=cells,
        board=Board(3, 3, (None,) * len(cells)),
        pieces={"x": Piece("X", "X"), "o": Piece("O", "O")},
        cursor=cells[0],
        picked=(),
        choices=cells,
        highlights=(),
        can=("move",),
        hint_wanted=False,
        result=None,
        menu=None,
        asleep=False,
        status="Player 1 to move",
    )
    return replace(state, **changes)
