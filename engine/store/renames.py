"""Renaming or forgetting a player, in the results and at every table.

A running engine holds its tables in memory, so a command only stores a request. The engine, or
the command if no engine runs, then changes results and tables in one transaction, so that no
game can end between the two. A request is valid only while its command waits, so a command that
fails or is killed changes nothing later.
"""

import logging
import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from msgspec.structs import asdict, replace

from glowboard.engine.store import database, locks, players, stored_names, unreadable
from glowboard.engine.store.players import Who
from glowboard.engine.store.writer import SAVE_TABLE, encode_table, read_tables
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import seats
from glowboard.engine.table.match import SavedTable, TableMatch
from glowboard.engine.table.restore import open_table
from glowboard.engine.table.settings import TableConfig, TableSettings, resolve_table
from glowboard.host.library import Library
from glowboard.protocol.errors import UserError
from glowboard.protocol.roster import Roster
from glowboard.protocol.topics import DEFAULT_TABLE

log = logging.getLogger(__name__)

ENGINE_SECONDS = 20


def rename(folder: Path, old: str, new: str, merge: bool = False) -> Who | None:
    """Returns who had the old name, if anyone. If this raises, nothing has changed."""
    path = folder / database.FILE_NAME
    with database.reporting_errors(path, "write to"):
        if not path.exists():
            return None
        with locks.turn(folder):
            everyone = everyone_in(path)
            if (who := players.meant_by(old, everyone)) is None:
                return None
            if other := players.meant_by(new, {each for each in everyone if each.kind == who.kind}):
                new = players.without_suffix(new, other)
                if other != who and not merge:
                    raise UserError(
                        f"there is a player '{new}' already. "
                        "To make the two one player, which cannot be undone, add --merge"
                    )
            see_done(path, who, new)
    return who


def everyone_in(path: Path) -> set[Who]:
    if (connection := database.open_for_reading(path)) is None:
        return set()
    with closing(connection):
        connection.execute("BEGIN")
        return stored_names.everyone(connection)


def see_done(path: Path, who: Who, new: str | None) -> None:
    """Request a rename and wait for it. A `new` of None forgets. Call this in `locks.turn`."""
    with closing(database.open_beside_engine(path)) as connection:
        try:
            with database.transaction(connection):
                connection.execute("DELETE FROM renames")
                old = who.key + players.SUFFIXES[who.kind]
                connection.execute("INSERT INTO renames VALUES (NULL, ?, ?)", [old, new])
        except KeyboardInterrupt:
            _withdraw(connection)
            raise
        try:
            _wait(connection, path.parent)
        except BaseException:
            if _withdraw(connection):
                raise


def carry_out(
    connection: sqlite3.Connection, folder: Path, configs: Mapping[str, TableConfig]
) -> dict[str, SavedTable] | None:
    """Do the requested renames, and return the changed tables. None if there is no request."""
    if not _is_asked(connection):
        return None
    with database.transaction(connection):
        asked = connection.execute("SELECT old, new FROM renames ORDER BY id").fetchall()
        connection.execute("DELETE FROM renames")
        if not (asked and locks.is_turn_taken(folder)):
            return None
        records, remains = read_tables(connection)
        library = Library()
        default = resolve_table(DEFAULT_TABLE, TableSettings(), library)
        context = Context(default, library, Roster(0), 0)
        # Each stored table borrows a new table's position, so its game need not be installed.
        new_table = open_table(None, context)
        tables = records | {name: each.completed(new_table.saved) for name, each in remains.items()}
        for old, new in asked:
            who = _asked_about(old)
            _rename_in_results(connection, who, new)
            for name, saved in tables.items():
                table = replace(new_table, **asdict(_rename_in_words(saved, who, new)))
                at_table = replace(context, config=configs.get(name, default))
                tables[name] = seats.rename(table, who.key, new, at_table, who.kind).saved
        changed = {name: saved for name, saved in tables.items() if saved != records.get(name)}
        rows = [(name, encode_table(saved)) for name, saved in changed.items()]
        connection.executemany(SAVE_TABLE, rows)
    return changed


def _is_asked(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT 1 FROM renames").fetchall())


def _asked_about(old: str) -> Who:
    kind = "computer" if old.endswith(players.SUFFIXES["computer"]) else "human"
    return Who.of(kind, old.removesuffix(players.SUFFIXES[kind]))


def _wait(connection: sqlite3.Connection, folder: Path) -> None:
    deadline = time.monotonic() + ENGINE_SECONDS
    while _is_asked(connection):
        with locks.without_engine(folder) as is_alone:
            if is_alone:
                carry_out(connection, folder, {})
                return
        if time.monotonic() > deadline:
            raise UserError(
                f"the engine on {folder} does not answer, so nothing has changed. "
                "Restart it, and try again"
            )
        time.sleep(locks.RETRY_SECONDS)


def _withdraw(connection: sqlite3.Connection) -> bool:
    """Cancel the request. False if it has been done, perhaps by a write that this waits for."""
    while _is_asked(connection):
        try:
            return connection.execute("DELETE FROM renames").rowcount > 0
        except sqlite3.OperationalError as error:
            if not database.is_busy(error):
                raise
            log.warning("waiting for the engine to finish writing")
    return False


def _rename_in_results(connection: sqlite3.Connection, who: Who, new: str | None) -> None:
    player = players.get(connection, who)
    if player and new:
        players.rename(connection, player, new)
    elif player:
        players.forget(connection, player)
    if new is None:
        unreadable.forget(connection, who.key)


def _rename_in_words(saved: SavedTable, who: Who, new: str | None) -> SavedTable:
    """Rename the player in the text of each match's result, such as "Ada resigned"."""

    def renamed(match: TableMatch) -> TableMatch:
        if not (match.result and (text := match.result.text)):
            return match
        for seat in match.seats:
            if seat.named and Who.of(seat.kind, seat.name) == who:
                text = players.replace_name(text, seat.name, new or players.FORGOTTEN_NAME)
        return replace(match, result=replace(match.result, text=text))

    set_aside = tuple(map(renamed, saved.set_aside))
    return replace(saved, match=renamed(saved.match), set_aside=set_aside)
