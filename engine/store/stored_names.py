"""Finding a name in a file of any format, and erasing it there.

A copy keeps its format, so that the release that made it can still read it. This module therefore
edits tables' records as plain JSON, whereas `renames.py` goes through a table's rules.
"""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any

from glowboard.engine.store import database, players, unreadable
from glowboard.engine.store.migrations import kind_in_format_1
from glowboard.engine.store.players import FORGOTTEN_NAME, Who
from glowboard.protocol.text import name_key

_NOT_JSON = (ValueError, RecursionError)
_RECORDS = "SELECT name, CAST(record AS BLOB) FROM tables"


def everyone(connection: sqlite3.Connection) -> set[Who]:
    """Whoever has results, a seat, or a place among a table's recent names."""
    is_format_1 = database.format_of(connection) == 1
    records = [stored for _, stored in connection.execute(_RECORDS)]
    if is_format_1:
        found = {Who.of(kind_in_format_1(name), name) for name in _format_1_names(connection)}
    else:
        query = "SELECT kind, key FROM players WHERE kind != 'forgotten'"
        found = {Who(*row) for row in connection.execute(query)}
        records += [stored for (stored,) in connection.execute("SELECT record FROM unreadable")]
    for stored in records:
        try:
            for part in _parts(json.loads(stored)):
                found.update(Who.of("human", name) for name in _recent_names(part))
                # A part with a colour is a seat, whose name may be a default unless it is `named`.
                if (who := _who(part)) and part.get("named", is_format_1 or "color" not in part):
                    found.add(who)
        except _NOT_JSON:
            found.update(Who.of("human", name) for name in unreadable.names_in(stored))
    return found


def erase(connection: sqlite3.Connection, who: Who) -> None:
    """Erase a player from a copy of the database, which no engine is using."""
    with database.transaction(connection):
        if database.format_of(connection) == 1:
            _erase_from_format_1(connection, who)
        else:
            if player := players.get(connection, who):
                players.forget(connection, player)
            unreadable.forget(connection, who.key)
            connection.execute("DELETE FROM renames")
        for table, stored in connection.execute(_RECORDS).fetchall():
            connection.execute(
                "UPDATE tables SET record = CAST(? AS TEXT) WHERE name = ?",
                [_record_without(stored, who), table],
            )


def _format_1_names(connection: sqlite3.Connection) -> list[str]:
    query = " UNION ".join(f"SELECT CAST(player{seat} AS TEXT) FROM games" for seat in (1, 2))
    return [name for (name,) in connection.execute(query)]


def _erase_from_format_1(connection: sqlite3.Connection, who: Who) -> None:
    for name in _format_1_names(connection):
        if Who.of(kind_in_format_1(name), name) == who:
            connection.execute("DELETE FROM tallies WHERE name = ?", [name])
            for seat in ("player1", "player2"):
                statement = f"UPDATE games SET {seat} = ? WHERE {seat} = ?"
                connection.execute(statement, [FORGOTTEN_NAME, name])


def _record_without(stored: bytes, who: Who) -> bytes:
    try:
        record = json.loads(stored)
        parts = list(_parts(record))
    except _NOT_JSON:
        return unreadable.without(stored, who.key)
    spellings = {part["name"] for part in parts if _who(part) == who}
    for part in parts:
        if _who(part) == who:
            part["name"] = FORGOTTEN_NAME
        if who.kind == "human" and (recent := _recent_names(part)):
            part["recent_names"] = [name for name in recent if name_key(name) != who.key]
        if isinstance(part.get("text"), str):  # a result, as in "Ada resigned"
            for name in spellings:
                part["text"] = players.replace_name(part["text"], name, FORGOTTEN_NAME)
    return json.dumps(record).encode()


def _parts(value: object) -> Iterator[dict[str, Any]]:
    """Every JSON object in a record, except a game's own options."""
    if isinstance(value, dict):
        yield value
        value = [each for key, each in value.items() if key != "options"]
    if isinstance(value, list):
        for each in value:
            yield from _parts(each)


def _who(part: dict[str, Any]) -> Who | None:
    name = part.get("name")
    return Who.of(str(part.get("kind", "human")), name) if isinstance(name, str) else None


def _recent_names(part: dict[str, Any]) -> list[str]:
    names = part.get("recent_names")
    return [str(name) for name in names] if isinstance(names, list) else []
