"""The computer player: one more MQTT client, which plays any installed game."""

from glowboard.devices import Device, Session
from glowboard.devices.ai.settings import AiSettings


def _run(settings: AiSettings, session: Session) -> None:
    from glowboard.devices.ai.service import serve

    serve(settings, session)


DEVICE = Device(settings=AiSettings, role="ai", run=_run, many_tables=True)
