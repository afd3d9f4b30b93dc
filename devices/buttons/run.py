"""The buttons as a running device, with their checks and their echo."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from glowboard.devices.buttons.contacts import Contact
from glowboard.devices.buttons.result_guard import ResultGuard
from glowboard.devices.buttons.settings import ButtonSettings
from glowboard.devices.buttons.wireless import Clicks
from glowboard.devices.common import pi
from glowboard.devices.common.device import Finding
from glowboard.devices.common.pi_checks import check_gpio, check_pi, until_unavailable
from glowboard.devices.common.session import Session
from glowboard.devices.common.tracker import View
from glowboard.protocol.connection import Message
from glowboard.protocol.inputs import Button, Press
from glowboard.protocol.text import plain

POLL_SECONDS = 0.002


class Wires:
    """The buttons' pins, claimed until `closing` closes."""

    def __init__(self, settings: ButtonSettings, closing: ExitStack) -> None:
        self._down_level = settings.pull == "down"
        self._lines = {
            button: pi.open_pin(pin, closing) for button, pin in settings.wired().items()
        }
        for line in self._lines.values():
            line.pull = getattr(pi.library("digitalio").Pull, settings.pull.upper())
        self._contacts = {
            button: Contact(button, settings.debounce_seconds, settings.cooldown)
            for button in self._lines
        }
        self.presses()  # read once now, so that a button held at the start is not a press

    def levels(self) -> dict[Button, bool]:
        """Which buttons are down."""
        return {button: line.value == self._down_level for button, line in self._lines.items()}

    def presses(self) -> list[Button]:
        now = time.monotonic()
        found = (self._contacts[button].read(down, now) for button, down in self.levels().items())
        return [press for press in found if press]


def run(settings: ButtonSettings, session: Session) -> None:
    guard = ResultGuard()

    def see(_table: str, view: View) -> None:
        if view.live:
            guard.see(view.live, time.monotonic())

    def press(button: Button) -> None:
        state = session.view().live
        if state and guard.allows(button, state, time.monotonic()):
            session.send(Press(button, turn=state.turn))

    session.watch(see)
    if settings.driver == "mqtt":
        _listen(settings, session, press)
        return
    with ExitStack() as closing:
        wires = Wires(settings, closing)
        while session.wait(POLL_SECONDS):
            for button in wires.presses():
                press(button)


def test(settings: ButtonSettings, session: Session) -> None:
    echo = partial(print, flush=True)
    if settings.driver == "mqtt":
        echo("Click each button: its messages appear, and the press that they make, if any.")
        for topic in {rule.topic for rule in settings.match.given().values()}:
            session.listen(
                topic, lambda heard: echo(" ", plain(f"{heard.topic} {heard.payload[:200]!r}"))
            )
        _listen(settings, session, echo)
        return
    with ExitStack() as closing:
        wires = Wires(settings, closing)
        echo("Press each button: its name appears. Left and right repeat, and a held ok is menu.")
        for button in (button for button, down in wires.levels().items() if down):
            echo(f"{button} is down already. If nobody holds it, check `pull`, or turn it by 90°.")
        while session.running:
            for button in wires.presses():
                echo(button)
            time.sleep(POLL_SECONDS)


@until_unavailable
def checks(settings: ButtonSettings) -> Iterator[Finding]:
    if settings.driver == "gpio":
        yield check_pi("digitalio")
        yield check_gpio()


def _listen(settings: ButtonSettings, session: Session, press: Callable[[Button], None]) -> None:
    def hear(button: Button, clicks: Clicks, message: Message) -> None:
        if clicks.is_click(message, time.monotonic()):
            press(button)

    for button, rule in settings.match.given().items():
        session.listen(rule.topic, partial(hear, button, Clicks(rule, settings.cooldown)))
    while session.wait():
        pass
