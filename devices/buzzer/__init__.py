"""A buzzer: a click, a move, a refusal, a win and a draw."""

from glowboard.devices import Device
from glowboard.devices.buzzer.run import checks, run, test
from glowboard.devices.buzzer.settings import BuzzerSettings

DEVICE = Device(
    settings=BuzzerSettings,
    role="display",
    run=run,
    pins=BuzzerSettings.pins,
    checks=checks,
    test=test,
)
