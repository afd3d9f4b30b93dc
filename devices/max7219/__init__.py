"""An 8×8 matrix of one colour."""

from glowboard.devices.common.device import Device
from glowboard.devices.common.lazy import lazy
from glowboard.devices.max7219.settings import MatrixSettings

DEVICE = Device(
    settings=MatrixSettings,
    role="display",
    run=lazy(__name__, "run.run"),
    pins=MatrixSettings.pins,
    checks=lazy(__name__, "run.checks"),
    test=lazy(__name__, "run.test"),
)
