"""Keeping the bytes of a table's unreadable record, and salvaging the fields that still read."""

import re
import sqlite3
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import fields, replace

from glowboard.engine.store.records import MatchRecord, TableRecord
from glowboard.engine.table.match import SavedTable, TableMatch
from glowboard.protocol.text import name_key

# If a record's turn number is lost too, the table skips this far past the last known turn.
_TURN_GAP = 1_000_000
_TURN = re.compile(rb'"turn": ?(\d{1,15}),')
_JSON_STRING = re.compile(rb'"(?:[^"\\]|\\.)*"')
_NAME = re.compile(rb'"name": ?(%s)' % _JSON_STRING.pattern)
_ERRORS = (msgspec.MsgspecError, UnicodeError, RecursionError)


class Remains(NamedTuple):
    """`parts` holds the fields of a `SavedTable` that could be read, and always has `turn`."""

    cause: str
    parts: dict[str, Any]

    def completed(self, new_table: SavedTable) -> SavedTable:
        return replace(new_table, **self.parts)


def set_aside(connection: sqlite3.Connection, table: str, stored: bytes, cause: str) -> Remains:
    connection.execute("INSERT OR IGNORE INTO unreadable VALUES (?, ?)", [table, stored])
    loose: dict[str, Any] = {}
    with suppress(*_ERRORS):
        loose = msgspec.json.decode(stored, type=dict)
    parts = {}
    for record_field, field in zip(fields(TableRecord), fields(SavedTable), strict=True):
        with suppress(KeyError, *_ERRORS):
            parts[field.name] = _converted(loose[field.name], record_field.type, field.type)
    if "set_aside" not in parts and isinstance(matches := loose.get("set_aside"), list):
        parts["set_aside"] = ()
        for match in matches:
            with suppress(*_ERRORS):
                parts["set_aside"] += (_converted(match, MatchRecord, TableMatch),)
    return Remains(cause, {**parts, "turn": _last_turn(connection, table, stored) + 1})


def names_in(stored: bytes) -> list[str]:
    names = []
    for found in _NAME.findall(stored):
        with suppress(*_ERRORS):
            names.append(msgspec.json.decode(found))
    return names


def forget(connection: sqlite3.Connection, name: str) -> None:
    for row, stored in connection.execute("SELECT rowid, record FROM unreadable").fetchall():
        connection.execute(
            "UPDATE OR REPLACE unreadable SET record = ? WHERE rowid = ?",
            [without(stored, name), row],
        )


def without(stored: bytes, name: str) -> bytes:
    """Blank each string that holds the name."""
    word = re.compile(rf"(?<!\w){re.escape(name_key(name))}(?!\w)")

    def blanked(found: re.Match[bytes]) -> bytes:
        with suppress(*_ERRORS):
            if word.search(name_key(msgspec.json.decode(found[0]))):
                return b'""'
        return found[0]

    return _JSON_STRING.sub(blanked, stored)


def _converted(loose: object, record_type: Any, saved_type: Any) -> Any:
    return msgspec.convert(msgspec.convert(loose, record_type), saved_type, from_attributes=True)


def _last_turn(connection: sqlite3.Connection, table: str, stored: bytes) -> int:
    last_game, losses = connection.execute(
        "SELECT (SELECT coalesce(max(turn), 0) FROM games WHERE table_name = :table "
        "AND origin = '' AND typeof(turn) = 'integer'), "
        "(SELECT count(*) FROM unreadable WHERE table_name = :table)",
        {"table": table},
    ).fetchone()
    found = _TURN.search(stored)
    return int(max(int(found[1]), last_game) if found else last_game + losses * _TURN_GAP)
