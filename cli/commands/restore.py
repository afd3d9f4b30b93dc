"""`glowboard restore`."""

import argparse

from glowboard.cli.flags import file_path
from glowboard.cli.settings import add_config_flag, add_data_flag, load_settings
from glowboard.engine.store import copies
from glowboard.protocol.errors import UserError
from glowboard.protocol.text import plain
from glowboard.runtime.run_file import running_play


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=file_path, metavar="FILE", help="a copy that `backup` made")
    add_config_flag(parser)
    add_data_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    data, backup = load_settings(arguments).data, arguments.file
    if running_play(data):  # `play` may be about to restart its engine.
        raise UserError(f"a table is running on {data}: stop it first")
    games, kept = copies.restore(data, backup)
    print(plain(f"Restored {backup} to {data}, with {games:,} finished game{'s' * (games != 1)}."))
    if kept:
        print(plain(f"What it replaced is kept as {kept}"))
    return 0
