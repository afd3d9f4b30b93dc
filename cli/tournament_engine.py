"""A broker and an engine for one tournament, which leave any running table alone.

The engine stores its games in `tournaments/LABEL` under the data folder. They are moved into the
history when it stops or, if it never got that far, when the next tournament starts.
"""

import json
import os
import shutil
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from glowboard.cli.main import PROGRAM
from glowboard.cli.settings import Settings
from glowboard.engine.store import locks, tournaments
from glowboard.protocol.broker import LOOPBACK, BrokerSettings
from glowboard.protocol.errors import UserError
from glowboard.runtime.reporter import Reporter
from glowboard.runtime.run_file import RunFile, holding_run_file, running_play
from glowboard.runtime.supervisor import Child, Supervisor

_SETTINGS_FILE = "engine.toml"
_NO_LIMIT = 1_000_000


class _ProblemsOnly(Reporter):
    def log(self, line: str) -> None:
        """Drops routine lines, such as that a part has started."""

    def problem(self, text: str) -> None:
        super().log(text)


def free_broker() -> BrokerSettings:
    """Settings for a broker on a free local port. QoS is 0, since loopback loses no message."""
    with socket.create_server((LOOPBACK, 0)) as any_port:
        url = f"mqtt://{LOOPBACK}:{any_port.getsockname()[1]}"
    return BrokerSettings(url=url, subscribe_qos=0, publish_qos=0)


@contextmanager
def own_engine(
    settings: Settings, label: str, broker: BrokerSettings, tables: Sequence[str]
) -> Iterator[Callable[[], object]]:
    """Gives a function to call often: it starts the parts, and restarts one that has died."""
    folder = settings.data / tournaments.FOLDER / label
    config = folder / _SETTINGS_FILE
    try:
        folder.mkdir(parents=True)
        config.write_text(_settings_text(settings, tables), encoding="utf-8")
    except FileExistsError:
        raise UserError(f"the tournament '{label}' is already being played") from None
    except OSError as error:
        raise UserError(f"cannot write to {folder}: {error.strerror}") from None
    environment = os.environ | {
        "GLOWBOARD_CONFIG": str(config),
        "GLOWBOARD_BROKER": broker.urls[0],
        "GLOWBOARD_DATA": str(folder),
    }
    children = [
        Child("broker", [*PROGRAM, "broker"], essential=True, stops_last=True),
        Child("engine", [*PROGRAM, "engine"], essential=True),
    ]
    reporter = _ProblemsOnly(folder / "log", folder / "problem")
    try:
        with (
            holding_run_file(folder, RunFile(str(config), broker.urls, embedded=True)),
            Supervisor(children, environment, reporter) as supervisor,
        ):
            yield lambda: supervisor.poll(time.monotonic())
    finally:
        _collect(folder, settings)


def collect_games(settings: Settings) -> None:
    """Move into the history the games of any tournament that was killed or lost its power."""
    files = settings.data.glob(f"{tournaments.FOLDER}/*/{_SETTINGS_FILE}")
    for folder in [each.parent for each in files]:
        with locks.without_engine(folder) as has_no_engine:
            if has_no_engine and not running_play(folder):
                _collect(folder, settings)


def _collect(folder: Path, settings: Settings) -> None:
    tournaments.add_games(folder, settings.data, folder.name, next(iter(settings.tables)))
    shutil.rmtree(folder)
    with suppress(OSError):
        folder.parent.rmdir()


def _settings_text(settings: Settings, tables: Sequence[str]) -> str:
    files = json.dumps([str(file.absolute()) for file in settings.game_files], ensure_ascii=False)
    return (
        f"game_files = {files}\n"
        f"game_seconds = {settings.game_seconds}\n"
        "broker.subscribe_qos = 0\n"
        "broker.publish_qos = 0\n"
        f"engine.sender_inputs_per_second = {_NO_LIMIT}\n"
        f"engine.device_inputs_per_second = {_NO_LIMIT}\n"
    ) + "".join(f"[tables.{table}]\n" for table in tables)
