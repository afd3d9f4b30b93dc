"""Findings about this machine: its settings, its data folder and each device's hardware."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from glowboard.cli.device_sections import DeviceSection
from glowboard.cli.game_findings import check_games
from glowboard.cli.settings import Settings
from glowboard.devices.common.device import Finding
from glowboard.engine.store import database
from glowboard.protocol.errors import UserError

_LEAST_FREE_BYTES = 10 * 1024 * 1024


def check_settings(settings: Settings) -> Iterator[Finding]:
    if settings.path:
        yield Finding("ok", f"{settings.path} has no mistakes")
    else:
        yield Finding("ok", "no file, so this is the virtual table; --config names a real one")
    yield from check_games(settings)
    for section in settings.devices.values():
        for table in section.tables:
            if table not in settings.tables:
                yield Finding(
                    "warning",
                    f"devices.{section.name} serves the table '{table}', which has no section",
                    f"Add [tables.{table}], unless another engine serves it",
                )
    yield _check_data(settings.data)


def _check_data(folder: Path) -> Finding:
    path = folder / database.FILE_NAME
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    for each in (nearest, path):
        if os.path.lexists(each) and not os.access(each, os.W_OK):
            advice = f"If root made it, run 'sudo chown -R $USER {folder}'; or give another --data"
            return Finding("fault", f"this user cannot write to {each}", advice)
    if not nearest.is_dir():
        return Finding("fault", f"{nearest} is not a folder", "Give another --data")
    if shutil.disk_usage(nearest).free < _LEAST_FREE_BYTES:
        return Finding("fault", f"the disk of {folder} is full", "Free some space")
    try:
        if connection := database.open_for_reading(path):
            connection.close()
    except UserError as error:
        return Finding("fault", str(error), "Or give another --data")
    return Finding("ok", f"games are saved in {folder}")


def check_hardware(section: DeviceSection) -> Iterator[Finding]:
    """A check that crashes becomes a finding, so that the rest of the report still appears."""
    try:
        for finding in section.device.checks(section.settings):
            yield Finding(*finding)
    except UserError as error:
        yield Finding("fault", str(error), "Mend that, then run this again")
    except (Exception, SystemExit) as error:
        advice = f"The device may still work. Report this to the authors of {section.type}"
        yield Finding("fault", f"its checks failed: {error!r}", advice)
