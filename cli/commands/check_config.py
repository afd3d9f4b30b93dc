"""`glowboard check-config`."""

import argparse
import json
import logging
import sys

from glowboard.cli.game_findings import check_games
from glowboard.cli.settings import load_settings
from glowboard.config.masking import masked
from glowboard.protocol.errors import UserError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config", metavar="FILE", nargs="?", help="the settings file (without one: the defaults)"
    )


def run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments)
    settings.broker.addresses()
    for warning in settings.warnings():
        log.warning("%s", warning)
    faults = []
    for finding in check_games(settings):
        if finding.level == "fault":
            faults.append(finding.text)
        else:
            log.warning("%s", finding.text)
    if faults:
        raise UserError("\n".join(f"{settings.path}: {fault}" for fault in faults))
    for section in settings.devices.values():
        try:
            section.device.validate(section.settings, settings.game_files)
        except UserError as error:
            raise UserError(f"{settings.path}: {error}") from None
    resolved = {
        "data": settings.data,
        "game_files": settings.game_files,
        "game_seconds": settings.game_seconds,
        "broker": settings.broker,
        "engine": settings.engine,
        "tables": {
            name: {
                **masked(config.settings),
                "games": config.match_setup.games,
                "controls": sorted(config.controls),
            }
            for name, config in settings.table_configs().items()
        },
        "devices": {
            name: {"type": each.type, "id": each.id, "tables": each.tables, **masked(each.settings)}
            for name, each in settings.devices.items()
        },
    }
    is_escaped = sys.stdout.encoding.lower() != "utf-8"  # so that it is JSON in any locale
    print(json.dumps(masked(resolved), indent=2, ensure_ascii=is_escaped, default=str))
    return 0
