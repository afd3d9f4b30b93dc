"""Each table as a device in Home Assistant, by MQTT discovery."""

from collections.abc import Iterable

from glowboard.devices import Device, Finding, Session
from glowboard.devices.home_assistant.settings import HomeAssistantSettings


def _run(settings: HomeAssistantSettings, session: Session) -> None:
    from glowboard.devices.home_assistant.bridge import run

    run(settings, session)


def _checks(settings: HomeAssistantSettings) -> Iterable[Finding]:
    from glowboard.devices.home_assistant.bridge import checks

    return checks(settings)


def _test(settings: HomeAssistantSettings, session: Session) -> None:
    from glowboard.devices.home_assistant.bridge import test

    test(settings, session)


DEVICE = Device(
    settings=HomeAssistantSettings,
    role="controller",
    run=_run,
    checks=_checks,
    test=_test,
    outside_topics=HomeAssistantSettings.outside_topics,
    many_tables=True,
)
