"""The flags that `bot` and `tournament` share."""

import argparse

from glowboard.bots.runner import DEFAULT_MEMORY_MIB
from glowboard.cli.flags import identifier
from glowboard.cli.game_flags import whole_number
from glowboard.cli.settings import add_data_flag, add_settings_flags


def add_to(parser: argparse.ArgumentParser, default_id: str) -> None:
    parser.add_argument(
        "--memory",
        type=whole_number(64, 1024 * 1024),
        default=DEFAULT_MEMORY_MIB,
        metavar="MIB",
        help=f"the most memory that a bot's file may use (default: {DEFAULT_MEMORY_MIB})",
    )
    parser.add_argument(
        "--table",
        type=identifier,
        metavar="NAME",
        help="the running table to play at (default: the first in the settings, or main)",
    )
    parser.add_argument(
        "--id", type=identifier, help=f"its id on that table's broker (default: {default_id})"
    )
    add_settings_flags(parser)
    add_data_flag(parser)
