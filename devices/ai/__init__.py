"""The computer player: one more MQTT client, which plays any installed game."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from glowboard.devices import Device, Finding, Session
from glowboard.devices.ai.settings import AiSettings


def _run(settings: AiSettings, session: Session) -> None:
    from glowboard.devices.ai.service import serve

    serve(settings, session)


def _validate(settings: AiSettings, game_files: Sequence[Path]) -> None:
    from glowboard.devices.ai.installed_games import validate

    validate(settings, game_files)


def _checks(settings: AiSettings) -> Iterable[Finding]:
    from glowboard.devices.ai.installed_games import findings

    return findings(settings)


DEVICE = Device(
    settings=AiSettings, role="ai", run=_run, validate=_validate, checks=_checks, many_tables=True
)
