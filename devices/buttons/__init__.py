"""Left, right and ok: on the Pi's pins, or wireless buttons that speak MQTT."""

from collections.abc import Iterable

from glowboard.devices import Device, Finding, Session
from glowboard.devices.buttons.settings import ButtonSettings


def _run(settings: ButtonSettings, session: Session) -> None:
    from glowboard.devices.buttons.run import run

    run(settings, session)


def _checks(settings: ButtonSettings) -> Iterable[Finding]:
    from glowboard.devices.buttons.run import checks

    return checks(settings)


def _test(settings: ButtonSettings, session: Session) -> None:
    from glowboard.devices.buttons.run import test

    test(settings, session)


DEVICE = Device(
    settings=ButtonSettings,
    role="controller",
    run=_run,
    pins=ButtonSettings.pins,
    checks=_checks,
    test=_test,
    outside_topics=ButtonSettings.outside_topics,
    needs_section=True,
)
