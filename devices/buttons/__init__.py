"""Left, right and ok: on the Pi's pins, or wireless buttons that speak MQTT."""

from glowboard.devices.buttons.settings import ButtonSettings
from glowboard.devices.common.device import Device
from glowboard.devices.common.lazy import lazy

DEVICE = Device(
    settings=ButtonSettings,
    role="controller",
    run=lazy(__name__, "run.run"),
    pins=ButtonSettings.pins,
    checks=lazy(__name__, "run.checks"),
    test=lazy(__name__, "run.test"),
    needs_section=True,
)
