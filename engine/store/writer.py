"""Loading and saving tables. Only the engine writes to the database."""

import fcntl
import os
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from glowboard.engine.store import database, history
from glowboard.engine.store.records import TableRecord
from glowboard.engine.table.match import SavedTable, TableMatch
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import StatsRow, encode

MAX_STATS_ROWS = 200

_SAVE_TABLE = (
    "INSERT INTO tables VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET record = excluded.record"
)
_SAVE_GAME = "INSERT OR IGNORE INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


class StorageError(Exception):
    """The database could not be read or written. The message is short enough for a display."""


class FinishedMatch(NamedTuple):
    """A match as it stood when one of its games ended. `table` and `turn` identify that game."""

    table: str
    turn: int
    match: TableMatch


class Store:
    """Locks the data folder while it is open, so that a second engine cannot use it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / database.FILE_NAME
        self._lock = _lock(folder)
        self._connection: sqlite3.Connection | None = None
        self._inode = _inode(self.path)
        try:
            self.records = _read_records(self.path)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._disconnect()
        os.close(self._lock)

    def save(
        self, records: Mapping[str, SavedTable], finished: Sequence[FinishedMatch] = ()
    ) -> None:
        """Commit all of it or none of it."""
        rows = [(name, encode_table(saved)) for name, saved in records.items()]
        try:
            connection = self._connect()
            if len(rows) == 1 and not finished:
                # The usual move. One statement is a transaction by itself, and quicker than three.
                connection.execute(_SAVE_TABLE, rows[0])
                return
            connection.execute("BEGIN")
            connection.executemany(_SAVE_TABLE, rows)
            connection.executemany(_SAVE_GAME, map(_game_row, finished))
            connection.execute("COMMIT")
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def stats(self, table: str) -> list[StatsRow]:
        try:
            return history.tallies(self._connect(), table, MAX_STATS_ROWS)
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def _connect(self) -> sqlite3.Connection:
        # SQLite would go on committing to a file that has been deleted or replaced.
        if self._inode not in (None, _inode(self.path)):
            raise StorageError("the database is gone: restart")
        if self._connection is None:
            self._connection = database.open_for_writing(self.path)
            self._inode = _inode(self.path)
        return self._connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            with suppress(sqlite3.Error):
                self._connection.close()
            self._connection = None

    def _failure(self, error: sqlite3.Error) -> StorageError:
        # A connection made while the disk was read-only would stay so after it is fixed.
        self._disconnect()
        causes = {
            sqlite3.SQLITE_FULL: "the disk is full",
            sqlite3.SQLITE_READONLY: "the disk is read-only",
            sqlite3.SQLITE_CANTOPEN: "the disk is read-only or missing",
            sqlite3.SQLITE_IOERR: "the disk is full or failing",
        }
        return StorageError(causes.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error)))


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None


def _lock(folder: Path) -> int:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise UserError(f"cannot use the data folder {folder}: {error.strerror}") from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise UserError(
            f"another engine is using the data folder {folder}. "
            "Stop that one, or give this one another --data"
        ) from None
    return descriptor


def _read_records(path: Path) -> dict[str, SavedTable]:
    """Check the whole file before anything is written to it."""
    connection = database.open_for_reading(path)
    if connection is None:
        return {}
    try:
        with closing(connection):
            report = connection.execute("PRAGMA quick_check(1)").fetchone()[0]
            if report != "ok":
                raise database.damaged(path, report.splitlines()[-1])
        with closing(database.open_for_writing(path)) as connection:
            rows = connection.execute("SELECT name, record FROM tables")
            return {name: decode_table(record) for name, record in rows}
    except (sqlite3.Error, msgspec.MsgspecError) as error:
        raise database.damaged(path, error) from None


def encode_table(saved: SavedTable) -> str:
    return encode(msgspec.convert(saved, TableRecord, from_attributes=True)).decode()


def decode_table(text: str) -> SavedTable:
    record = msgspec.json.decode(text, type=TableRecord)
    return msgspec.convert(record, SavedTable, from_attributes=True)


def _game_row(game: FinishedMatch) -> tuple[object, ...]:
    match = game.match
    assert match.result is not None
    return (
        game.table,
        game.turn,
        datetime.now(UTC).isoformat(timespec="seconds"),
        match.game,
        encode(match.options).decode(),
        encode(match.moves).decode(),
        *(seat.recorded_name for seat in match.seats),
        match.first,
        match.result.winner,
        match.result.reason,
    )
