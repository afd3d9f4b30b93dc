"""An 8×8 matrix of one colour."""

from collections.abc import Iterable

from glowboard.devices import Device, Finding, Session
from glowboard.devices.max7219.settings import MatrixSettings


def _run(settings: MatrixSettings, session: Session) -> None:
    from glowboard.devices.max7219.run import run

    run(settings, session)


def _checks(settings: MatrixSettings) -> Iterable[Finding]:
    from glowboard.devices.max7219.run import checks

    return checks(settings)


def _test(settings: MatrixSettings, session: Session) -> None:
    from glowboard.devices.max7219.run import test

    test(settings, session)


DEVICE = Device(
    settings=MatrixSettings,
    role="display",
    run=_run,
    pins=MatrixSettings.pins,
    checks=_checks,
    test=_test,
)
