"""Each table as a device in Home Assistant, by MQTT discovery."""

from glowboard.devices import Device
from glowboard.devices.home_assistant.bridge import checks, run, test
from glowboard.devices.home_assistant.settings import HomeAssistantSettings

DEVICE = Device(
    settings=HomeAssistantSettings,
    role="controller",
    run=run,
    checks=checks,
    test=test,
    outside_topics=HomeAssistantSettings.outside_topics,
    many_tables=True,
)
