"""Buttons, keys under cells and a knob: on the Pi's pins, on USB, or wireless over MQTT."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from glowboard.devices import Device, Finding, Session
from glowboard.devices.buttons.settings import ButtonSettings


def _run(settings: ButtonSettings, session: Session) -> None:
    from glowboard.devices.buttons.run import run

    run(settings, session)


def _validate(settings: ButtonSettings, _game_files: Sequence[Path]) -> None:
    from glowboard.devices.buttons.checks import validate

    validate(settings)


def _checks(settings: ButtonSettings) -> Iterable[Finding]:
    from glowboard.devices.buttons.checks import checks

    return checks(settings)


def _test(settings: ButtonSettings, session: Session) -> None:
    from glowboard.devices.buttons.run import test

    test(settings, session)


DEVICE = Device(
    settings=ButtonSettings,
    role="controller",
    run=_run,
    pins=ButtonSettings.pins,
    validate=_validate,
    checks=_checks,
    test=_test,
    outside_topics=ButtonSettings.outside_topics,
    is_control=True,
    needs_section=True,
)
