"""The buzzer as a running device, with its checks and its test."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from glowboard.devices.buzzer.pin import BuzzerPin
from glowboard.devices.buzzer.settings import BuzzerSettings, Sound
from glowboard.devices.buzzer.sounds import TUNES, importance, sound_of_change, sound_of_event
from glowboard.devices.common.device import Finding
from glowboard.devices.common.events import watch_events
from glowboard.devices.common.pi_checks import (
    check_free_pins,
    check_gpio,
    check_pi,
    until_unavailable,
)
from glowboard.devices.common.session import Session
from glowboard.devices.common.tracker import View
from glowboard.protocol.messages import Event
from glowboard.protocol.state import State

log = logging.getLogger(__name__)

GAP_SECONDS = 0.04


class NextSound:
    """Holds only the most important sound that is waiting, so the buzzer never falls behind."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: Sound | None = None

    def offer(self, sound: Sound) -> None:
        with self._lock:
            self._waiting = max(sound, self._waiting or sound, key=importance)

    def take(self, after: Sound | None = None) -> Sound | None:
        """Take the waiting sound. Drop it if it is less important than `after`, just played."""
        with self._lock:
            sound, self._waiting = self._waiting, None
        return None if sound and after and importance(sound) < importance(after) else sound


def run(settings: BuzzerSettings, session: Session) -> None:
    waiting = NextSound()
    seen: State | None = None

    def offer(sound: Sound | None) -> None:
        if sound and sound in settings.sounds and seen and seen.sound:
            waiting.offer(sound)
            session.wake()

    def see(_table: str, view: View) -> None:
        nonlocal seen
        before, seen = seen, view.live
        offer(sound_of_change(before, seen))

    def hear(_table: str, event: Event) -> None:
        offer(sound_of_event(event))

    session.watch(see)
    watch_events(session, hear)
    with ExitStack() as closing:
        play = _player(settings, closing)
        while session.wait():
            sound = waiting.take()
            while sound and session.running:
                play(sound)
                sound = waiting.take(after=sound)


def test(settings: BuzzerSettings, session: Session) -> None:
    if settings.driver == "virtual":
        print("This buzzer is virtual: set its driver to hear the sounds on real hardware.")
        return
    print('Each sound plays in turn. If you hear only ticks, set driver = "passive".')
    print('If the notes rasp, set driver = "active". If it never stops, change `active_low`.')
    with ExitStack() as closing:
        play = _player(settings, closing)
        while session.running:
            for sound in TUNES:
                if session.running:
                    print(sound, flush=True)
                    play(sound)
                    time.sleep(0.6)


@until_unavailable
def checks(settings: BuzzerSettings) -> Iterator[Finding]:
    if settings.driver != "virtual":
        yield check_pi("digitalio")
        yield check_gpio()
        yield from check_free_pins(settings.pins())
    # Until a program claims them, D0 to D8 are pulled high and the rest low.
    if settings.driver == "active" and (settings.pin.number <= 8) != settings.active_low:
        yield Finding(
            "warning",
            f"from power-on until the table starts, {settings.pin} is at the level that sounds it",
            f"If it does sound, move it to {'D4' if settings.active_low else 'D12'}",
        )


def _player(settings: BuzzerSettings, closing: ExitStack) -> Callable[[Sound], None]:
    if settings.driver == "virtual":
        return lambda sound: log.info("sound: %s", sound)
    pin = BuzzerPin(settings, closing)

    def play(sound: Sound) -> None:
        for note in TUNES[sound]:
            pin.play(note)
            time.sleep(min(GAP_SECONDS, note.seconds))

    return play
