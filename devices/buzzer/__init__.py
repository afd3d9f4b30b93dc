"""A buzzer, with sounds for a click, a move, a refusal, a win and a draw."""

from collections.abc import Iterable

from glowboard.devices import Device, Finding, Session
from glowboard.devices.buzzer.settings import BuzzerSettings


def _run(settings: BuzzerSettings, session: Session) -> None:
    from glowboard.devices.buzzer.run import run

    run(settings, session)


def _checks(settings: BuzzerSettings) -> Iterable[Finding]:
    from glowboard.devices.buzzer.run import checks

    return checks(settings)


def _test(settings: BuzzerSettings, session: Session) -> None:
    from glowboard.devices.buzzer.run import test

    test(settings, session)


DEVICE = Device(
    settings=BuzzerSettings,
    role="display",
    run=_run,
    pins=BuzzerSettings.pins,
    checks=_checks,
    test=_test,
)
