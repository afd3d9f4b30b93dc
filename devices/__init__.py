"""What a device's author needs: make a `Device`, and register it under `glowboard.devices`."""

from glowboard.devices.common.device import Device, Finding, Flag
from glowboard.devices.common.pins import Pin
from glowboard.devices.common.session import Session
from glowboard.devices.common.tracker import View
from glowboard.protocol.errors import UserError

__all__ = ["Device", "Finding", "Flag", "Pin", "Session", "UserError", "View"]
