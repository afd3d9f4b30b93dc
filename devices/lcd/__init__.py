"""An HD44780 character LCD."""

from glowboard.devices.common.device import Device
from glowboard.devices.common.lazy import lazy
from glowboard.devices.lcd.settings import LcdSettings

DEVICE = Device(
    settings=LcdSettings,
    role="display",
    run=lazy(__name__, "run.run"),
    pins=LcdSettings.pins,
    checks=lazy(__name__, "checks.checks"),
    test=lazy(__name__, "run.test"),
)
