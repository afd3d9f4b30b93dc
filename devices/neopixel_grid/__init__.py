"""A grid of RGB LEDs."""

from glowboard.devices.common.device import Device
from glowboard.devices.common.lazy import lazy
from glowboard.devices.neopixel_grid.settings import GridSettings

DEVICE = Device(
    settings=GridSettings,
    role="display",
    run=lazy(__name__, "run.run"),
    pins=GridSettings.pins,
    needs_root=GridSettings.needs_root,
    checks=lazy(__name__, "checks.checks"),
    test=lazy(__name__, "run.test"),
)
