"""Renaming or forgetting a player, in the results and at every table.

A running engine holds its tables in memory, so a command only asks. Whoever has the folder's lock
then changes results and tables in one transaction, and no game can end between the two.
"""

import sqlite3
import time
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import asdict, replace

from glowboard.engine.store import database, locks, players, unreadable
from glowboard.engine.store.writer import SAVE_TABLE, encode_table, read_tables
from glowboard.engine.table import seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SavedTable, TableMatch
from glowboard.engine.table.restore import open_table
from glowboard.engine.table.settings import TableConfig, TableSettings, resolve_table
from glowboard.games.library import Library
from glowboard.protocol.errors import UserError
from glowboard.protocol.roster import Roster
from glowboard.protocol.text import name_key
from glowboard.protocol.topics import DEFAULT_TABLE

ENGINE_SECONDS = 20
_RETRY_SECONDS = 0.05


def rename(folder: Path, old: str, new: str | None) -> bool:
    """For a command. With no `new` name, forget. Returns whether anyone had the old name."""
    if not (folder / database.FILE_NAME).exists():
        return False
    with database.writing(folder) as connection:
        is_known = _is_known(connection, old)
        if is_known or new is None:
            asked = connection.execute("INSERT INTO renames VALUES (NULL, ?, ?)", [old, new])
            _see_done(connection, folder, asked.lastrowid)
        if new is None:
            # Deleted text stays in free space and in the log until both are rewritten.
            connection.execute("VACUUM")
            if not database.checkpoint(connection):
                raise UserError("another program is reading the database: close it, and try again")
    return is_known


def carry_out(
    connection: sqlite3.Connection, configs: Mapping[str, TableConfig]
) -> dict[str, SavedTable]:
    """Do what has been asked, if anything, and return the tables that changed."""
    if not connection.execute("SELECT 1 FROM renames").fetchone():
        return {}
    with database.transaction(connection):
        records, remains = read_tables(connection)
        library = Library()
        default = resolve_table(DEFAULT_TABLE, TableSettings(), library)
        context = Context(default, library, Roster(0), 0)
        # A stored table is renamed on a new one's board, so its own game need not be there.
        new_table = open_table(None, context)
        tables = records | {name: each.completed(new_table.saved) for name, each in remains.items()}
        for old, new in connection.execute("SELECT old, new FROM renames ORDER BY id").fetchall():
            old = _rename_in_results(connection, old, new)
            for name, saved in tables.items():
                table = replace(new_table, **asdict(_rename_in_words(saved, old, new)))
                at_table = replace(context, config=configs.get(name, default))
                tables[name] = seats.rename(table, old, new, at_table).saved
        changed = {name: saved for name, saved in tables.items() if saved != records.get(name)}
        rows = [(name, encode_table(saved)) for name, saved in changed.items()]
        connection.executemany(SAVE_TABLE, rows)
        connection.execute("DELETE FROM renames")
    return changed


def _see_done(connection: sqlite3.Connection, folder: Path, request: int | None) -> None:
    deadline = time.monotonic() + ENGINE_SECONDS
    while connection.execute("SELECT 1 FROM renames WHERE id = ?", [request]).fetchone():
        with locks.without_engine(folder) as is_alone:
            if is_alone:
                carry_out(connection, {})
                return
        if time.monotonic() > deadline:
            raise UserError(f"the engine on {folder} does not answer: restart it, and try again")
        time.sleep(_RETRY_SECONDS)


def _is_known(connection: sqlite3.Connection, name: str) -> bool:
    if players.find(connection, name):
        return True
    for saved in read_tables(connection)[0].values():
        seated = [seat.name for seat in saved.match.seats if seat.named]
        if name_key(name) in map(name_key, [*seated, *saved.preferences.recent_names]):
            return True
    return False


def _rename_in_results(connection: sqlite3.Connection, old: str, new: str | None) -> str:
    """Returns the old name as a seat would have it."""
    player = players.find(connection, old)
    if player and new:
        players.rename(connection, player, new)
    elif player:
        players.forget(connection, player)
    old = player.name if player else old
    if new is None:
        unreadable.forget(connection, old)
    return old


def _rename_in_words(saved: SavedTable, old: str, new: str | None) -> SavedTable:
    """A result that is still on show may say "Ada resigned"."""

    def renamed(match: TableMatch) -> TableMatch:
        if not (match.result and (text := match.result.text)):
            return match
        for seat in match.seats:
            if seat.named and name_key(seat.name) == name_key(old):
                text = players.replace_name(text, seat.name, new or players.FORGOTTEN_NAME)
        return replace(match, result=replace(match.result, text=text))

    set_aside = tuple(map(renamed, saved.set_aside))
    return replace(saved, match=renamed(saved.match), set_aside=set_aside)
