"""A grid of RGB LEDs."""

from collections.abc import Iterable

from glowboard.devices import Device, Finding, Session
from glowboard.devices.neopixel_grid.settings import GridSettings


def _run(settings: GridSettings, session: Session) -> None:
    from glowboard.devices.neopixel_grid.run import run

    run(settings, session)


def _checks(settings: GridSettings) -> Iterable[Finding]:
    from glowboard.devices.neopixel_grid.checks import checks

    return checks(settings)


def _test(settings: GridSettings, session: Session) -> None:
    from glowboard.devices.neopixel_grid.run import test

    test(settings, session)


DEVICE = Device(
    settings=GridSettings,
    role="display",
    run=_run,
    pins=GridSettings.pins,
    needs_root=GridSettings.needs_root,
    checks=_checks,
    test=_test,
)
