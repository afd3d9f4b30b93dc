"""The SQLite file: its format, and opening it. A file that cannot be used is never changed."""

import sqlite3
from contextlib import closing
from pathlib import Path

from glowboard.engine.store.migrations import MIGRATIONS
from glowboard.protocol.errors import UserError

FILE_NAME = "glowboard.sqlite3"
APPLICATION_ID = 0x476C6F77  # "Glow"


def damaged(path: Path, cause: object) -> UserError:
    return UserError(
        f"the database {path} is damaged ({cause}) and has been left untouched. "
        "Restore a copy, or move it away to start afresh"
    )


def open_for_reading(path: Path) -> sqlite3.Connection | None:
    """None if nothing is stored yet. Raises `UserError` for a file that this release cannot use."""
    if not path.exists():
        return None
    # A plain read-only connection would leave a -wal file beside a database that has none.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        connection = sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)
        try:
            if _checked_version(connection, path):
                return connection
        except BaseException:
            connection.close()
            raise
    except sqlite3.OperationalError as error:
        raise UserError(f"cannot read the database {path}: {error}") from None
    except sqlite3.DatabaseError as error:
        raise damaged(path, error) from None
    connection.close()
    return None


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Open a file that `open_for_reading` has accepted, and migrate it to the current format."""
    connection = sqlite3.connect(path, isolation_level=None, timeout=1)
    try:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        version = _checked_version(connection, path)
        if version < len(MIGRATIONS):
            _migrate(connection, path, version)
    except BaseException:
        connection.close()
        raise
    return connection


def _migrate(connection: sqlite3.Connection, path: Path, version: int) -> None:
    """All or nothing, after saving a copy that the older release can still open."""
    if version:
        with closing(sqlite3.connect(path.with_suffix(f".format-{version}.sqlite3"))) as copy:
            connection.backup(copy)
    connection.execute("BEGIN")
    for step in MIGRATIONS[version:]:
        step(connection)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    connection.execute("COMMIT")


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
