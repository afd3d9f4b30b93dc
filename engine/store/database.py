"""The SQLite file: its format, and opening it. A file that cannot be used is never changed."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from glowboard.engine.store import locks
from glowboard.engine.store.migrations import MIGRATIONS
from glowboard.protocol.errors import UserError

FILE_NAME = "glowboard.sqlite3"
APPLICATION_ID = 0x476C6F77  # "Glow"
BUSY_SECONDS = 5

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "the disk is read-only",
    sqlite3.SQLITE_CANTOPEN: "the disk is read-only or missing",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program holds the database",
}


def cause_of(error: Exception) -> str:
    """In words that are short enough for a display."""
    known = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return known or getattr(error, "strerror", None) or str(error)


def damaged(path: Path, cause: object) -> UserError:
    return UserError(
        f"the database {path} is damaged ({cause}) and has been left untouched. "
        "Restore a copy, or move it away to start afresh"
    )


@contextmanager
def reporting_errors(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise UserError(f"cannot {verb} the database {path}: {cause_of(error)}") from None
    except sqlite3.DatabaseError as error:
        raise damaged(path, error) from None


def open_for_reading(path: Path) -> sqlite3.Connection | None:
    """None if nothing is stored yet. Raises `UserError` for a file that this release cannot use."""
    if not path.exists():
        return None
    # A plain read-only connection would leave a -wal file beside a database that has none.
    mode = "mode=ro" if log_of(path).exists() else "immutable=1"
    with reporting_errors(path, "read"):
        connection = _connect(f"{path.resolve().as_uri()}?{mode}")
        try:
            if _checked_version(connection, path):
                return connection
        except BaseException:
            connection.close()
            raise
    connection.close()
    return None


def open_for_writing(path: Path, may_migrate: bool = True) -> sqlite3.Connection:
    """Open a file that `open_for_reading` has accepted, and migrate it to the current format."""
    connection = _connect(path.resolve().as_uri())
    try:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        version = _checked_version(connection, path)
        if version < len(MIGRATIONS):
            if not may_migrate:
                raise UserError(f"an older Glowboard is using {path}: restart the table first")
            if version:
                copy_to(connection, path.with_suffix(f".format-{version}.sqlite3"))
            _migrate(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """The data in the current format. An older file, or none, is migrated in memory."""
    path = folder / FILE_NAME
    stored = open_for_reading(path) or _connect(":memory:")
    with closing(stored), reporting_errors(path, "read"):
        if _checked_version(stored, path) == len(MIGRATIONS):
            yield stored
            return
        with closing(_connect(":memory:")) as copy:
            stored.backup(copy)
            _migrate(copy, path)
            yield copy


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """For a command, whether or not an engine is running."""
    path = folder / FILE_NAME
    with reporting_errors(path, "write to"):
        with locks.without_engine(folder) as is_alone:
            if checked := open_for_reading(path):
                checked.close()
            connection = open_for_writing(path, may_migrate=is_alone)
        with closing(connection):
            yield connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def checkpoint(connection: sqlite3.Connection) -> bool:
    """Move the log into the main file. False if a reader was in the way.

    The log is emptied too: one that was damaged later would replay its start over newer pages.
    """
    return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def copy_to(connection: sqlite3.Connection, target: Path) -> None:
    """Write the whole database as one file, which is never seen half written."""
    partial = target.with_name(f".{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        connection.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(partial.absolute())])
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def older_copies(folder: Path) -> list[Path]:
    """What migrations have kept, for an older release to open."""
    return sorted(folder.glob(Path(FILE_NAME).with_suffix(".format-*.sqlite3").name))


def log_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=BUSY_SECONDS)
    # By default, one row that is not UTF-8 ends every query that meets it.
    connection.text_factory = lambda stored: stored.decode(errors="replace")
    return connection


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    """All or nothing."""
    with transaction(connection):
        for step in MIGRATIONS[_checked_version(connection, path) :]:
            step(connection)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _checked_version(connection: sqlite3.Connection, path: Path) -> int:
    with closing(connection.cursor()) as cursor:
        version: int = cursor.execute("PRAGMA user_version").fetchone()[0]
        owner = cursor.execute("PRAGMA application_id").fetchone()[0]
        has_tables = cursor.execute("SELECT 1 FROM sqlite_master").fetchone()
    if version > len(MIGRATIONS):
        raise UserError(
            f"the database {path} is from a newer release (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}) and has been left untouched. Upgrade Glowboard"
        )
    if has_tables and (owner != APPLICATION_ID or version < 1):
        raise UserError(f"{path} is not a Glowboard database, and has been left untouched")
    return version
