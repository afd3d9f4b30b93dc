"""Removing a name from every database and copy in a data folder."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from glowboard.engine.store import copies, database, locks, players, renames, stored_names
from glowboard.engine.store.players import Who
from glowboard.engine.store.tournaments import FOLDER as TOURNAMENTS
from glowboard.protocol.errors import UserError

READER_SECONDS = 5.0
# This marker exists while a name has been erased from a file that has not been rewritten yet.
_UNFINISHED_FILE = ".forgetting"


class Forgotten(NamedTuple):
    """`who` is None if nobody had the name. `unclean` says why each file may still hold it.

    `was_unfinished` is true if an earlier attempt had left files to rewrite.
    """

    who: Who | None
    unclean: dict[Path, str]
    was_unfinished: bool = False


def forget(folder: Path, name: str) -> Forgotten:
    """If this raises, nothing has changed. Once erasing has begun, failures go in `unclean`."""
    path, unfinished = folder / database.FILE_NAME, folder / _UNFINISHED_FILE
    if not folder.is_dir():
        return Forgotten(None, {})
    with database.reporting_errors(path, "write to"), locks.turn(folder):
        unreadable: dict[Path, str] = {}
        names = {path: renames.everyone_in(path)}
        for other in _others(folder):
            with _noting_failure(other, unreadable):
                names[other] = _everyone_in_sound(other)
        who = players.meant_by(name, set().union(*names.values()))
        was_unfinished = unfinished.exists()
        if not (who or was_unfinished):
            return Forgotten(None, unreadable)
        if who and who in names[path]:
            renames.see_done(path, who, None)
        failed: dict[Path, str] = {}
        # List the files again, since `see_done` may have upgraded the database and kept a copy.
        files = [each for each in (path, *_others(folder)) if each.exists()]
        with suppress(OSError):
            unfinished.touch()
        for file in (each for each in files if each not in unreadable):
            has_name = who is not None and who in names.get(file, {who})
            if has_name or was_unfinished:
                with _noting_failure(file, failed, KeyboardInterrupt):
                    _clean(file, folder, who if has_name and file != path else None)
        if not failed:
            with suppress(OSError):
                unfinished.unlink()
        return Forgotten(who, unreadable | failed, was_unfinished)


def _others(folder: Path) -> list[Path]:
    tournaments = folder.glob(f"{TOURNAMENTS}/*/{database.FILE_NAME}")
    return sorted({*tournaments, *copies.copies_in(folder)})


def _everyone_in_sound(path: Path) -> set[Who]:
    if (connection := database.open_for_reading(path)) is None:
        return set()
    with closing(connection):
        database.require_sound(connection, path)
        return stored_names.everyone(connection)


def _clean(path: Path, folder: Path, who: Who | None) -> None:
    """Take out `who`, and rewrite the file: deleted text stays in its free space and its log."""
    if who and path.parent.parent == folder / TOURNAMENTS:  # A tournament's engine may be running.
        with locks.turn(path.parent):
            renames.see_done(path, who, None)
        who = None
    with closing(database.open_as_is(path)) as connection:
        if who:
            stored_names.erase(connection, who)
        connection.execute("VACUUM")
        deadline = time.monotonic() + READER_SECONDS
        while not database.checkpoint(connection):
            if time.monotonic() > deadline:
                raise UserError("another program is reading it")
            time.sleep(locks.RETRY_SECONDS)


@contextmanager
def _noting_failure(
    path: Path, causes: dict[Path, str], *also: type[BaseException]
) -> Iterator[None]:
    try:
        yield
    except database.Damaged:
        causes[path] = "it is damaged"
    except (UserError, sqlite3.Error, OSError) as error:
        causes[path] = database.cause_of(error)
    except also:
        causes[path] = "the command was interrupted"
