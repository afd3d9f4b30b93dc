"""`glowboard backup`."""

import argparse
import sqlite3
from contextlib import closing
from pathlib import Path

from glowboard.cli.settings import add_config_flag, add_data_flag, load_settings
from glowboard.engine.store import database
from glowboard.protocol.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="where to write the copy")
    add_config_flag(parser)
    add_data_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    path, target = load_settings(arguments).data / database.FILE_NAME, arguments.file.expanduser()
    connection = database.open_for_reading(path)
    if connection is None:
        raise UserError(f"nothing is stored in {path.parent} yet")
    with closing(connection), database.reporting_errors(path, "read"):
        try:
            _check_target(target, path)
            database.copy_to(connection, target)
        except (sqlite3.OperationalError, OSError) as error:
            raise UserError(f"cannot write {target}: {database.cause_of(error)}") from None
    print(f"Saved {target}.")
    print(f"To restore it: stop the table, delete any {path.name}-wal, and copy it to {path}")
    return 0


def _check_target(target: Path, source: Path) -> None:
    """Only an earlier backup is ever replaced."""
    if target.is_dir():
        raise UserError(f"{target} is a folder: name a file, such as {target / 'games.sqlite3'}")
    if not target.parent.is_dir():
        raise UserError(f"there is no folder {target.parent}")
    if str(target.resolve()).removesuffix("-wal").removesuffix("-shm") == str(source.resolve()):
        raise UserError(f"{target} is the database itself: name another file")
    if target.exists():
        if database.log_of(target).exists() or not target.is_file():
            raise UserError(f"{target} is in use: name another file")
        try:
            if earlier := database.open_for_reading(target):
                earlier.close()
        except UserError:
            raise UserError(f"{target} exists, and is not a backup: name another file") from None
