"""What a device's author needs: make a `Device`, and register it under `glowboard.devices`."""

from glowboard.devices.common.device import Device, Finding, Flag
from glowboard.devices.common.drivers import serve_pixels, serve_text
from glowboard.devices.common.events import watch_events
from glowboard.devices.common.fake_session import FakeSession, sample_state
from glowboard.devices.common.pins import Pin
from glowboard.devices.common.session import Session
from glowboard.devices.common.tracker import View
from glowboard.protocol.errors import UserError

__all__ = [
    "Device",
    "FakeSession",
    "Finding",
    "Flag",
    "Pin",
    "Session",
    "UserError",
    "View",
    "sample_state",
    "serve_pixels",
    "serve_text",
    "watch_events",
]
