"""The SQLite file: its format, and opening it. A file that cannot be used is never changed."""

import sqlite3
from contextlib import closing
from pathlib import Path

from glowboard.protocol.errors import UserError

FILE_NAME = "glowboard.sqlite3"
APPLICATION_ID = 0x476C6F77  # "Glow"

# Script n takes a file from format n to n + 1. Released scripts never change.
MIGRATIONS = (
    """
    CREATE TABLE tables (name TEXT PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        table_name TEXT NOT NULL,
        turn INTEGER NOT NULL,
        finished_at TEXT NOT NULL,
        game TEXT NOT NULL,
        options TEXT NOT NULL,
        moves TEXT NOT NULL,
        player1 TEXT NOT NULL,
        player2 TEXT NOT NULL,
        first_seat INTEGER NOT NULL,
        winner INTEGER,
        reason TEXT NOT NULL,
        UNIQUE (table_name, turn)
    );
    CREATE TABLE tallies (
        table_name TEXT NOT NULL,
        name TEXT NOT NULL,
        game TEXT NOT NULL,
        wins INTEGER NOT NULL,
        draws INTEGER NOT NULL,
        losses INTEGER NOT NULL,
        PRIMARY KEY (table_name, name, game)
    ) WITHOUT ROWID;
    CREATE TRIGGER tally AFTER INSERT ON games BEGIN
        INSERT INTO tallies VALUES
            (new.table_name, new.player1, new.game,
             new.winner IS 1, new.winner IS NULL, new.winner IS 2),
            (new.table_name, new.player2, new.game,
             new.winner IS 2, new.winner IS NULL, new.winner IS 1)
        ON CONFLICT (table_name, name, game) DO UPDATE SET
            wins = wins + excluded.wins,
            draws = draws + excluded.draws,
            losses = losses + excluded.losses;
    END;
    """,
)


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
        for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
            connection.executescript(
                f"BEGIN; {script} PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {number}; COMMIT;"
            )
    except BaseException:
        connection.close()
        raise
    return connection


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
