"""The steps from an empty file to the current format. A released step never changes."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_FORMAT_1 = """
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
"""


def _to_format_1(connection: sqlite3.Connection) -> None:
    _run(connection, _FORMAT_1)


def _to_format_2(connection: sqlite3.Connection) -> None:
    for name, text in connection.execute("SELECT name, record FROM tables").fetchall():
        # A record that cannot be read is left as it is, for the engine to report.
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            record = json.dumps(_table_in_format_2(json.loads(text)))
            connection.execute("UPDATE tables SET record = ? WHERE name = ?", [record, name])


def _table_in_format_2(table: dict[str, Any]) -> dict[str, Any]:
    def setup(old: dict[str, Any]) -> dict[str, Any]:
        computer, seats = {"kind": "computer", "level": old["level"]}, old.pop("computers")
        return {**old, "players": [computer if seat in seats else {} for seat in (1, 2)]}

    def match(old: dict[str, Any]) -> dict[str, Any]:
        for number, seat in enumerate(old["seats"], start=1):
            # Format 1 did not say whether a name was chosen, but these were its defaults.
            follows_settings = old["phase"] == "welcome" and "device" not in seat
            is_default = seat["name"] in ("Computer", f"Player {number}")
            seat["named"] = not (follows_settings or is_default)
        return old

    return {
        "turn": table["turn"],
        "match": match(table["match"]),
        "match_setup": setup(table["choices"]),
        "configured_setup": setup(table["configured"]),
        "set_aside": [match(each) for each in table.get("shelved", ())],
    }


def _run(connection: sqlite3.Connection, script: str) -> None:
    """Like `executescript`, which would commit the transaction that a step runs in."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            connection.execute(statement)
            statement = ""


# Step n takes a file from format n to n + 1.
MIGRATIONS: tuple[Callable[[sqlite3.Connection], None], ...] = (_to_format_1, _to_format_2)
