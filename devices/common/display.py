"""The loop that every display runs: draw the newest state, send it out, and mirror it."""

import time
from collections.abc import Callable, Sequence
from math import inf
from typing import Generic, NamedTuple, TypeVar

from glowboard.devices.common.output import Driver, Output
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.session import Session
from glowboard.protocol.messages import Mirror, encode

Frame = TypeVar("Frame")

MIRROR_GAP_SECONDS = 1 / 29  # a little under the protocol's 30 a second
SHORTEST_FRAME_SECONDS = 1 / 60
ASLEEP_SECONDS = 0.5  # well within the silence after which WLED returns to its own effect


class Display(NamedTuple, Generic[Frame]):
    """`connect` is None for a virtual display. By default, only a virtual display is `mirrored`.

    A pixel display has a `largest_board`, and perhaps the `most_seats` that it can tell apart.
    A text display has a `shutdown_frame`, which stays on show if it is stopped during a shutdown.
    """

    draw: Callable[[Scene, float], Frame]
    dark: Frame
    frames_a_second: float
    connect: Callable[[], Driver[Frame]] | None
    mirror: Callable[[Frame, Scene], Mirror]
    mirrored: bool | None = None
    largest_board: tuple[int, int] | None = None
    shutdown_frame: Frame | None = None
    most_seats: int | None = None


class MirrorFeed:
    """Publishes the mirror when it changes, and after a reconnect: the broker may have lost it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._topic = session.topics.mirror(session.table, session.id)
        self._sent: tuple[Mirror, int] | None = None
        self._sent_at = -inf

    def wait_at(self, now: float) -> float:
        return max(0.0, self._sent_at + MIRROR_GAP_SECONDS - now)

    def send(self, mirror: Mirror, now: float) -> None:
        latest = mirror, self._session.connections
        if latest != self._sent and self._session.link.publish(
            self._topic, encode(mirror), retain=True, qos=0
        ):
            self._sent, self._sent_at = latest, now


def serve(display: Display[Frame], session: Session) -> None:
    """Show the table until the session ends, and then go dark."""
    feed = MirrorFeed(session)
    mirrored = display.connect is None if display.mirrored is None else display.mirrored
    scene = Scene()
    if display.largest_board:
        session.announce(largest_board=display.largest_board, most_seats=display.most_seats)
    with Output(display.connect, display.dark) as output:
        due = time.monotonic()
        while session.wait(max(0.0, due - time.monotonic())):
            now = time.monotonic()
            scene = scene.following(session.view(), now)
            frame = display.draw(scene, now)
            if mirrored and not feed.wait_at(now):
                feed.send(display.mirror(frame, scene), now)
            output.show(frame, now, scene.brightness)
            period = ASLEEP_SECONDS if scene.asleep else 1 / display.frames_a_second
            # An early frame leaves the schedule as it is, and late frames are not made up for.
            due = max(due + period, now) if now >= due else min(due, now + period)
            time.sleep(max(0.0, min(due, now + SHORTEST_FRAME_SECONDS) - time.monotonic()))
        # The device may have been stopped before it drew the shutdown notice.
        scene = scene.following(session.view(), time.monotonic())
        if scene.shutting_down and display.shutdown_frame:
            output.last_frame = display.shutdown_frame
    if mirrored:
        time.sleep(feed.wait_at(time.monotonic()))
        feed.send(display.mirror(output.last_frame, Scene()), time.monotonic())


def show_pattern(
    display: Display[Frame], frames: Sequence[Frame], seconds: float, session: Session
) -> None:
    """Show each frame for `seconds`, in a loop. Never starts the session, so it needs no broker."""
    if display.connect is None:
        print("This display is virtual: set its driver to see the pattern on real hardware.")
        return
    with Output(display.connect, display.dark) as output:
        began = time.monotonic()
        while session.running:
            now = time.monotonic()
            output.show(frames[int((now - began) / seconds) % len(frames)], now)
            time.sleep(0.05)
