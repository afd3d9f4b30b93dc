"""The SQLite file: its format, and opening it. A file that cannot be used is never changed."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from glowboard.engine.store import locks
from glowboard.engine.store.migrations import MIGRATIONS
from glowboard.protocol.atomic import replacing
from glowboard.protocol.errors import UserError

FILE_NAME = "glowboard.sqlite3"
APPLICATION_ID = 0x476C6F77  # "Glow"
BUSY_SECONDS = 5
LOG_ENDINGS = ("-wal", "-shm", "-journal")
_SMALLEST_PAGE_BYTES = 512

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "the disk is read-only",
    sqlite3.SQLITE_CANTOPEN: "the disk is read-only or missing",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program holds the database",
}


class Damaged(UserError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(path, str(cause))
        self.path, self.cause = path, str(cause)

    def __str__(self) -> str:
        return (
            f"the database {self.path} is damaged ({self.cause}) and has been left untouched. "
            "Put a backup in its place with `glowboard restore`, or move it away to start afresh"
        )


def cause_of(error: Exception) -> str:
    """The error's cause, in words that are short enough for a display."""
    return _CAUSES.get(_code_of(error)) or getattr(error, "strerror", None) or str(error)


def is_busy(error: Exception) -> bool:
    return _code_of(error) == sqlite3.SQLITE_BUSY


@contextmanager
def reporting_errors(path: Path, verb: str) -> Iterator[None]:
    try:
        with _reporting_sqlites_errors(path, verb):
            yield
    except OSError as error:
        raise UserError(f"cannot {verb} the database {path}: {cause_of(error)}") from None


def open_for_reading(path: Path) -> sqlite3.Connection | None:
    """None if there is no file. Raises `UserError` for one that this release cannot use."""
    with reporting_errors(path, "read"):
        if not path.exists():
            return None
        has_log = log_of(path).exists()
        if has_log or os.access(path, os.W_OK):
            try:
                # `rw` would merge an existing log into a file that has not been checked yet.
                # With no log, `ro` would create one for its locks and leave it behind.
                return open_as_is(path, "mode=ro" if has_log else "mode=rw")
            except sqlite3.OperationalError as error:
                if is_busy(error) or log_bytes(path):
                    raise
        return _read_into_memory(path)


def open_for_writing(path: Path, may_migrate: bool = True) -> sqlite3.Connection:
    """Open a file that `open_for_reading` has accepted, and migrate it to the current format."""
    connection = open_as_is(path)
    try:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        if (version := format_of(connection)) < len(MIGRATIONS):
            if not may_migrate:
                raise UserError(f"an older Glowboard is using {path}: restart the table first")
            copy_to(connection, path.with_suffix(f".format-{version}.sqlite3"))
            _migrate(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def open_as_is(path: Path, how: str = "mode=rw") -> sqlite3.Connection:
    """Open a file without migrating it. Raises `UserError` if this release cannot use it."""
    # SQLite would take so short a file for a new database, and delete its log.
    if (size := path.stat().st_size) < _SMALLEST_PAGE_BYTES:
        raise Damaged(path, "it is too short" if size else "it is empty")
    connection = _connect(f"{path.resolve().as_uri()}?{how}")
    try:
        _check_format(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


def create_if_missing(path: Path) -> None:
    """Create the database atomically. Call this while holding the folder's `locks.turn`."""
    if path.exists():
        return
    with closing(_connect(":memory:")) as empty:
        _migrate(empty)
        with drafting(empty, path) as draft:
            draft.execute("PRAGMA journal_mode = WAL")
            if log_bytes(path):  # left by a database that was moved away
                keep_bytes(path, next_kept(path))
            remove_log(path)


@contextmanager
def reading(folder: Path, slowly: bool = False) -> Iterator[sqlite3.Connection]:
    """A snapshot of the data, in the current format. An older file is migrated in a private copy.

    A missing file reads as empty. An open reader stops the log from being emptied, which
    forgetting a name needs. So a caller that may wait for a person sets `slowly`, to read a copy.
    """
    path = folder / FILE_NAME
    stored = open_for_reading(path) or _connect(":memory:")
    with closing(stored), _reporting_sqlites_errors(path, "read"):
        stored.execute("BEGIN")
        if format_of(stored) == len(MIGRATIONS) and not slowly:
            yield stored
            return
        # SQLite keeps a nameless database in memory, and spills into a file that nobody can open.
        with closing(_connect("")) as copy:
            stored.backup(copy)
            stored.close()
            _migrate(copy)
            yield copy


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """A connection for one writing command at a time, whether or not an engine is running."""
    path = folder / FILE_NAME
    with reporting_errors(path, "write to"), locks.turn(folder):
        create_if_missing(path)
        with closing(open_beside_engine(path)) as connection:
            yield connection


def open_beside_engine(path: Path) -> sqlite3.Connection:
    """Open for writing, and migrate only if no engine runs. Call this in `locks.turn`."""
    with locks.without_engine(path.parent) as is_alone:
        if checked := open_for_reading(path):
            checked.close()
        return open_for_writing(path, may_migrate=is_alone)


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def checkpoint(connection: sqlite3.Connection) -> bool:
    """Move the log into the main file. False, at once, if another connection is in the way.

    The log is emptied too: if it were damaged later, SQLite would replay old pages over new ones.
    """
    # Waiting for the other connection would delay every move.
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        connection.execute(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS}")


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchall()[0][0])


def require_sound(connection: sqlite3.Connection, path: Path) -> None:
    """Raises `Damaged` if SQLite's check fails. The check reads the whole file."""
    with reporting_errors(path, "read"):
        report = connection.execute("PRAGMA quick_check(1)").fetchall()[0][0]
    if report != "ok":
        raise Damaged(path, report.splitlines()[-1])


@contextmanager
def drafting(connection: sqlite3.Connection, target: Path) -> Iterator[sqlite3.Connection]:
    """Gives a verified copy, which takes the place of `target` if the block raises nothing."""
    with replacing(target.resolve()) as path:
        connection.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(path)])
        with closing(_connect(path.as_uri())) as draft:
            if draft.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError("a copy of it does not pass SQLite's check")
            yield draft


def copy_to(connection: sqlite3.Connection, target: Path) -> None:
    with drafting(connection, target):
        pass


def next_kept(path: Path) -> Path:
    """An unused name, under which to keep a database that is about to be replaced."""
    names = (path.with_suffix(f".replaced-{number}.sqlite3") for number in count(1))
    return next(each for each in names if not (each.exists() or log_of(each).exists()))


def keep_bytes(path: Path, kept: Path) -> None:
    """Copy a database that SQLite cannot read, and its log, byte for byte."""
    for source, target in ((path, kept), (log_of(path), log_of(kept))):
        if source.exists():
            with replacing(target) as draft:
                shutil.copyfile(source, draft)


def log_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


def log_bytes(path: Path) -> int:
    try:
        return log_of(path).stat().st_size
    except FileNotFoundError:
        return 0


def remove_log(path: Path) -> None:
    """SQLite would replay a leftover log over the next database that has this name."""
    for ending in LOG_ENDINGS:
        Path(f"{path.resolve()}{ending}").unlink(missing_ok=True)


@contextmanager
def _reporting_sqlites_errors(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise UserError(f"cannot {verb} the database {path}: {cause_of(error)}") from None
    except sqlite3.DatabaseError as error:
        raise Damaged(path, error) from None


def _code_of(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=BUSY_SECONDS)
    # By default, one row that is not UTF-8 ends every query that meets it.
    connection.text_factory = lambda stored: stored.decode(errors="replace")
    # On macOS, a plain `fsync` stops at the drive's own cache.
    connection.execute("PRAGMA fullfsync = ON")
    return connection


def _read_into_memory(path: Path) -> sqlite3.Connection:
    """For a full or read-only disk, where SQLite cannot create its lock files."""

    def stamp() -> tuple[int, ...]:
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    before, copy = stamp(), _connect(":memory:")
    with closing(open_as_is(path, "immutable=1")) as unlocked:
        unlocked.backup(copy)
    if log_bytes(path) or stamp() != before:
        raise UserError(f"the database {path} changed while it was being read: try again")
    return copy


def _migrate(connection: sqlite3.Connection) -> None:
    """Apply all the missing migrations, or none of them."""
    with transaction(connection):
        for step in MIGRATIONS[format_of(connection) :]:
            step(connection)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    version = format_of(connection)
    [(owner,)] = connection.execute("PRAGMA application_id").fetchall()
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
        raise Damaged(path, "it is empty")
    if owner != APPLICATION_ID or version < 1:
        raise UserError(f"{path} is not a Glowboard database, and has been left untouched")
    if version > len(MIGRATIONS):
        raise UserError(
            f"the database {path} is from a newer release (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}) and has been left untouched. Upgrade Glowboard"
        )
