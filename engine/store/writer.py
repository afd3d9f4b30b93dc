"""Loading and saving tables, for the engine."""

import os
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from glowboard.engine.store import best_scores, database, history, locks, players, unreadable
from glowboard.engine.store.connection import EngineConnection, StorageError
from glowboard.engine.store.finished import SeatResult, add
from glowboard.engine.store.records import ClockRecord, TableRecord
from glowboard.engine.table.match import SavedTable, TableMatch
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import StatsRow, encode
from glowboard.protocol.state import BestScore, Options

MAX_STATS_ROWS = 200

SAVE_TABLE = (
    "INSERT INTO tables VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET record = excluded.record"
)
# The endings that the table decides, not the game. Their result texts name players.
_PERSONAL_REASONS = ("resigned", "time", "forfeit")


class FinishedMatch(NamedTuple):
    """A match as it stood when one of its games ended. `table` and `turn` identify that game."""

    table: str
    turn: int
    match: TableMatch


class Store:
    """Locks the data folder while it is open, so that a second engine cannot use it.

    `records` holds the stored tables. `remains` holds what is left of any that could not be read.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / database.FILE_NAME
        self.records: dict[str, SavedTable] = {}
        self.remains: dict[str, unreadable.Remains] = {}
        self._lock = locks.lock_for_engine(folder)
        self.connection = EngineConnection(self.path)
        try:
            self._load()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()
        os.close(self._lock)

    def save(
        self, records: Mapping[str, SavedTable], finished: Sequence[FinishedMatch] = ()
    ) -> None:
        """Commit all of it or none of it."""
        rows = [(name, encode_table(saved)) for name, saved in records.items()]
        with self.connection as connection:
            if len(rows) == 1 and not finished:
                # The usual move. One statement is a transaction by itself, and quicker than three.
                connection.execute(SAVE_TABLE, rows[0])
                return
            with database.transaction(connection):
                connection.executemany(SAVE_TABLE, rows)
                for game in finished:
                    _save_game(connection, game)

    def stats(self, table: str) -> list[StatsRow]:
        with self.connection as connection:
            return history.tallies(connection, history.Selection(table), MAX_STATS_ROWS)

    def best_scores(
        self, table: str, game: str, options: Options, limit: int
    ) -> tuple[BestScore, ...]:
        """Each player's highest score in a one-player game, the best first."""
        with self.connection as connection:
            found = best_scores.read(connection, history.Selection(table, game), {}, limit, options)
        return found[0].scores if found else ()

    def checkpoint(self) -> None:
        """Move the log into the main file. If a reader prevents that, a later call tries again."""
        with suppress(OSError):
            if not database.log_bytes(self.path):
                return
        with self.connection as connection:
            database.checkpoint(connection)

    def _load(self) -> None:
        """Check the whole file before anything is written to it."""
        if checked := database.open_for_reading(self.path):
            with closing(checked):
                database.require_sound(checked, self.path)
        else:
            with database.reporting_errors(self.path, "write to"), locks.turn(self.path.parent):
                database.create_if_missing(self.path)
        try:
            with self.connection as connection:
                self.records, self.remains = read_tables(connection)
        except StorageError as error:
            raise UserError(f"cannot write to {self.path}: {error}. Nothing is lost") from None


def read_tables(
    connection: sqlite3.Connection,
) -> tuple[dict[str, SavedTable], dict[str, unreadable.Remains]]:
    """The tables that can be read, and the remains of those that are set aside."""
    records, remains = {}, {}
    rows = connection.execute("SELECT name, CAST(record AS BLOB) FROM tables").fetchall()
    for name, stored in rows:
        try:
            records[name] = decode_table(stored)
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            remains[name] = unreadable.set_aside(connection, name, stored, str(error))
    return records, remains


def encode_table(saved: SavedTable) -> str:
    return encode(msgspec.convert(saved, TableRecord, from_attributes=True)).decode()


def decode_table(stored: str | bytes) -> SavedTable:
    record = msgspec.json.decode(stored, type=TableRecord)
    return msgspec.convert(record, SavedTable, from_attributes=True)


def _save_game(connection: sqlite3.Connection, game: FinishedMatch) -> None:
    match, result = game.match, game.match.result
    assert result is not None
    clock = match.clock and msgspec.convert(match.clock, ClockRecord, from_attributes=True)
    text = result.text
    if text and result.reason in _PERSONAL_REASONS:  # Only `players` may hold a name.
        text = players.without_names(text, [seat.name for seat in match.seats], result.places)
    is_alone = len(match.seats) == 1
    options = best_scores.options_key(match.options) if is_alone else encode(match.options).decode()
    columns = {
        "table_name": game.table,
        "turn": game.turn,
        "finished_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "game": match.game,
        "tournament": match.tournament,
        "ranked": match.ranked and not match.tournament,
        "first_seat": match.first,
        "winner": result.winner,
        "reason": result.reason,
        "result_text": text,
        "clock": clock and encode(clock).decode(),
        "options": options,
        "plies": len(match.moves),
        "moves": encode(match.moves).decode(),
    }
    points = map(_storable, match.points) if match.points else [None] * len(match.seats)
    seats = [
        SeatResult(seat.kind, seat.recorded_name, place, score, seat.color)
        for seat, place, score in zip(match.seats, result.places, points, strict=True)
    ]
    add(connection, columns, seats)


def _storable(points: int) -> int:
    return max(-history.LARGEST_NUMBER, min(points, history.LARGEST_NUMBER))
