"""The buttons as a running device, and their echo for `doctor --test`."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import pairwise

from glowboard.devices.buttons.contacts import Control
from glowboard.devices.buttons.settings import ButtonSettings
from glowboard.devices.buttons.usb import Pads
from glowboard.devices.buttons.wired import Wires
from glowboard.devices.buttons.wireless import Clicks
from glowboard.devices.common.result_guard import ResultGuard
from glowboard.devices.common.session import Session
from glowboard.devices.common.tracker import View
from glowboard.devices.common.words import is_running
from glowboard.protocol.connection import Message
from glowboard.protocol.inputs import BUTTONS
from glowboard.protocol.text import plain

_echo = partial(print, flush=True)
# The test watches for Ctrl-C itself, since a grabbed keyboard no longer reaches the terminal.
_CTRL_C = {("KEY_LEFTCTRL", "KEY_C"), ("KEY_RIGHTCTRL", "KEY_C")}


def run(settings: ButtonSettings, session: Session) -> None:
    guard = ResultGuard()

    def see(_table: str, view: View) -> None:
        if view.live:
            guard.see(view.live, time.monotonic())

    def send(control: Control) -> None:
        state = session.view().live
        if state is None or not guard.allows(control, state, time.monotonic()):
            return
        if control in BUTTONS:
            session.press(control, settings.seat)
        else:
            session.tap(control, settings.keypad, settings.seat)

    session.watch(see)
    if not settings.has_cursor:
        session.announce(keys=settings.keypad)
    if settings.has_arrows:
        session.announce(arrows=True)
    if settings.driver == "mqtt":
        _listen(settings, session, send)
        return
    with ExitStack() as closing:
        source = Wires(settings, closing) if settings.driver == "gpio" else Pads(settings, closing)
        while session.wait(0):
            state = session.view().live
            for control in source.read(at_once=state is not None and is_running(state)):
                send(control)


def test(settings: ButtonSettings, session: Session) -> None:
    if settings.driver == "mqtt":
        _echo("Click each button: its messages appear, and the press that they make, if any.")
        for topic in {rule.topic for rule in settings.match.given().values()}:
            session.listen(
                topic, lambda heard: _echo(" ", plain(f"{heard.topic} {heard.payload[:200]!r}"))
            )
        _listen(settings, session, _echo)
        return
    pushed: list[str] = []

    def on_push(key: str) -> None:
        _echo(" ", key)
        pushed.append(key)

    with ExitStack() as closing:
        source: Wires | Pads
        if settings.driver == "gpio":
            source = Wires(settings, closing)
            for each in sorted(source.down()):
                _echo(f"{each} is down already. If nobody holds it, check `pull`, or turn it 90°.")
        else:
            source = Pads(settings, closing, on_push)
        _echo("Press each button: its name appears. Arrows repeat, and a held ok or key is menu.")
        if settings.keypad:
            _echo(
                f"Keys are named as cells: a1 is bottom left, and a{settings.keypad[1]} top left."
            )
        if settings.encoder:
            _echo("A click clockwise is one right. If it is left, swap the encoder's two pins.")
            _echo("If it takes several clicks, lower `edges_per_step`.")
        while session.running and _CTRL_C.isdisjoint(pairwise(pushed)):
            for control in source.read():
                _echo(control)


def _listen(settings: ButtonSettings, session: Session, send: Callable[[Control], None]) -> None:
    def hear(control: Control, clicks: Clicks, message: Message) -> None:
        if clicks.is_click(message, time.monotonic()):
            send(control)

    for control, rule in settings.match.given().items():
        session.listen(rule.topic, partial(hear, control, Clicks(rule, settings.cooldown)))
    while session.wait():
        pass
