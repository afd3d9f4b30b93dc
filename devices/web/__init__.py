"""The web device: phones and laptops as controllers, each a guest at the table."""

from glowboard.devices.common.device import Device
from glowboard.devices.common.session import Session
from glowboard.devices.web.settings import WebSettings


def _run(settings: WebSettings, session: Session) -> None:
    from glowboard.devices.web.service import run

    run(settings, session)


DEVICE = Device(settings=WebSettings, role="controller", run=_run, many_tables=True)
