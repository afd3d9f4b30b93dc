"""The steps from an empty file to the current format. A released step never changes."""

import json
import re
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from glowboard.protocol.text import name_key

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

# `origin` is empty for a game played here, and identifies one that came from another folder.
# `rankings` is a cache. `renames` holds what a command has asked the engine to do.
_FORMAT_2 = """
    DROP TRIGGER tally;
    DROP TABLE tallies;
    ALTER TABLE games RENAME TO format_1_games;
    CREATE TABLE players (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        name TEXT NOT NULL,
        UNIQUE (key, kind)
    );
    CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        table_name TEXT NOT NULL,
        turn INTEGER NOT NULL,
        origin TEXT NOT NULL DEFAULT '',
        finished_at TEXT NOT NULL,
        game TEXT NOT NULL,
        tournament TEXT,
        player1 INTEGER NOT NULL REFERENCES players,
        player2 INTEGER NOT NULL REFERENCES players,
        first_seat INTEGER NOT NULL,
        winner INTEGER,
        reason TEXT NOT NULL,
        result_text TEXT,
        clock TEXT,
        options TEXT NOT NULL,
        moves TEXT NOT NULL,
        UNIQUE (table_name, turn, origin)
    );
    CREATE INDEX games_by_table
        ON games (table_name, id, game, player1, player2, tournament, finished_at);
    CREATE TABLE tallies (
        table_name TEXT NOT NULL,
        player INTEGER NOT NULL REFERENCES players,
        game TEXT NOT NULL,
        wins INTEGER NOT NULL,
        draws INTEGER NOT NULL,
        losses INTEGER NOT NULL,
        PRIMARY KEY (table_name, player, game)
    ) WITHOUT ROWID;
    CREATE TRIGGER tally AFTER INSERT ON games WHEN new.tournament IS NULL BEGIN
        INSERT INTO tallies VALUES
            (new.table_name, new.player1, new.game,
             new.winner IS 1, new.winner IS NULL, new.winner IS 2),
            (new.table_name, new.player2, new.game,
             new.winner IS 2, new.winner IS NULL, new.winner IS 1)
        ON CONFLICT (table_name, player, game) DO UPDATE SET
            wins = wins + excluded.wins,
            draws = draws + excluded.draws,
            losses = losses + excluded.losses;
    END;
    CREATE TABLE rankings (selection TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
    CREATE TABLE renames (id INTEGER PRIMARY KEY AUTOINCREMENT, old TEXT NOT NULL, new TEXT);
    CREATE TABLE unreadable (
        table_name TEXT NOT NULL,
        record BLOB NOT NULL,
        UNIQUE (table_name, record)
    );
"""
# A game has a row in `seats` for each of its `sides`. `moves` come last, since SQLite reads a long
# row only as far as it must. Earlier games were for two, and ranked unless a tournament's.
# Their colours were not kept, so they get the two that everyone can tell apart.
_FORMAT_3 = """
    DROP TRIGGER tally;
    DELETE FROM rankings;
    ALTER TABLE games RENAME TO format_2_games;
    CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        table_name TEXT NOT NULL,
        turn INTEGER NOT NULL,
        origin TEXT NOT NULL DEFAULT '',
        finished_at TEXT NOT NULL,
        game TEXT NOT NULL,
        tournament TEXT,
        ranked INTEGER NOT NULL,
        sides INTEGER NOT NULL,
        first_seat INTEGER NOT NULL,
        winner INTEGER,
        reason TEXT NOT NULL,
        result_text TEXT,
        clock TEXT,
        options TEXT NOT NULL,
        plies INTEGER NOT NULL,
        moves TEXT NOT NULL,
        UNIQUE (table_name, turn, origin)
    );
    CREATE TABLE seats (
        game_id INTEGER NOT NULL REFERENCES games,
        seat INTEGER NOT NULL,
        player INTEGER NOT NULL REFERENCES players,
        place INTEGER NOT NULL,
        points INTEGER,
        color TEXT NOT NULL,
        PRIMARY KEY (game_id, seat)
    ) WITHOUT ROWID;
    INSERT INTO games SELECT
        id, table_name, turn, origin, finished_at, game, tournament,
        tournament IS NULL AND coalesce(winner, 1) IN (1, 2), 2, first_seat, winner, reason,
        coalesce(result_text, CASE reason WHEN 'resigned' THEN
            CASE winner WHEN 1 THEN char(2) WHEN 2 THEN char(1) END || ' resigned' END),
        clock, options, CASE WHEN json_valid(CAST(moves AS TEXT))
            THEN json_array_length(CAST(moves AS TEXT)) ELSE 0 END, moves
        FROM format_2_games;
    INSERT INTO seats
        SELECT id, 1, player1, 1 + (winner IS 2), NULL, 'red' FROM format_2_games UNION ALL
        SELECT id, 2, player2, 1 + (winner IS 1), NULL, 'blue' FROM format_2_games ORDER BY 1, 2;
    DROP TABLE format_2_games;
    CREATE INDEX games_by_table
        ON games (table_name, id, game, tournament, finished_at, ranked, sides);
    CREATE INDEX games_by_tournament ON games (tournament, table_name) WHERE tournament IS NOT NULL;
    CREATE INDEX games_for_one
        ON games (table_name, game, options, finished_at, ranked, sides) WHERE sides = 1;
    CREATE VIEW results AS SELECT
        id, table_name, finished_at, game, tournament, ranked, sides, options,
        seat, player, place, points,
        winner IS seat AS wins, winner IS NULL AND place = 1 AS draws, place > 1 AS losses
        FROM games CROSS JOIN seats ON game_id = id;
    CREATE TRIGGER tally AFTER INSERT ON seats BEGIN
        INSERT INTO tallies SELECT table_name, player, game, wins, draws, losses FROM results
        WHERE id = new.game_id AND seat = new.seat AND ranked AND sides > 1
        ON CONFLICT (table_name, player, game) DO UPDATE SET
            wins = wins + excluded.wins,
            draws = draws + excluded.draws,
            losses = losses + excluded.losses;
    END;
"""
# Format 1 kept no kind, but it put the level after every computer's name.
_FORMAT_1_COMPUTER = re.compile(r".* \((easy|medium|hard|best)\)")
_FORMAT_1_DEFAULT_NAMES = ("Player 1", "Player 2")
_FORMAT_2_RECENT_NAMES = 8
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def kind_in_format_1(name: str) -> str:
    return "computer" if _FORMAT_1_COMPUTER.fullmatch(name) else "human"


def _to_format_1(connection: sqlite3.Connection) -> None:
    _run(connection, _FORMAT_1)


def _to_format_2(connection: sqlite3.Connection) -> None:
    _run(connection, _FORMAT_2)
    people = _games_to_format_2(connection)

    def converted(name: str, table: dict[str, Any]) -> dict[str, Any]:
        recent = [*reversed(people.get(name, {}).values())][:_FORMAT_2_RECENT_NAMES]
        return {**_table_in_format_2(table), "preferences": {"recent_names": recent}}

    _convert_tables(connection, converted)


def _to_format_3(connection: sqlite3.Connection) -> None:
    def converted(_name: str, table: dict[str, Any]) -> dict[str, Any]:
        for match in (table["match"], *table.get("set_aside", ())):
            with suppress(*_UNREADABLE):  # The engine salvages the others.
                _match_to_format_3(match)
        return table

    _run(connection, _FORMAT_3)
    _convert_tables(connection, converted)


def _convert_tables(
    connection: sqlite3.Connection, converted: Callable[[str, dict[str, Any]], dict[str, Any]]
) -> None:
    records = connection.execute("SELECT name, CAST(record AS BLOB) FROM tables").fetchall()
    for name, stored in records:
        # A record that cannot be read is left as it is, for the engine to set aside.
        with suppress(*_UNREADABLE):
            record = json.dumps(converted(name, json.loads(stored)))
            connection.execute("UPDATE tables SET record = ? WHERE name = ?", [record, name])


def _games_to_format_2(connection: sqlite3.Connection) -> dict[str, dict[int, str]]:
    """Returns the people who have played at each table, the latest last."""
    players: dict[tuple[str, str], tuple[int, str]] = {}
    people: dict[str, dict[int, str]] = {}
    games = []
    for number, table, *names in connection.execute(
        "SELECT id, table_name, CAST(player1 AS TEXT), CAST(player2 AS TEXT) FROM format_1_games"
    ):
        ids = []
        for name in names:
            kind = kind_in_format_1(name)
            player, spelled = players.setdefault((kind, name_key(name)), (len(players) + 1, name))
            ids.append(player)
            if kind == "human" and name not in _FORMAT_1_DEFAULT_NAMES and name_key(name):
                recent = people.setdefault(table, {})
                recent[player] = recent.pop(player, spelled)
        games.append((*ids, number))
    connection.executemany(
        "INSERT INTO players (kind, key, id, name) VALUES (?, ?, ?, ?)",
        [(*identity, *player) for identity, player in players.items()],
    )
    kept = "id, table_name, turn, finished_at, game, first_seat, winner, reason, options, moves"
    connection.executemany(
        f"INSERT INTO games ({kept}, player1, player2) "
        f"SELECT {kept}, ?, ? FROM format_1_games WHERE id = ?",
        games,
    )
    connection.execute("DROP TABLE format_1_games")
    return people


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


def _match_to_format_3(match: dict[str, Any]) -> None:
    """Format 2 noted who had moved for a seat. Now that sender owns it."""
    is_running = match["phase"] in ("playing", "game_over")
    is_inherited = False
    for number, seat in enumerate(match["seats"], start=1):
        is_inherited |= bool(seat.pop("took_over_from", None))
        sender, is_person = seat.pop("played_by", None), seat.get("kind", "human") == "human"
        side = int(number != match["first"])
        has_played = len(match.get("moves", ())) > side or match.get("number", 1) > 1
        if is_running and seat.pop("left", False):
            # Leaving did not end a match, so its player may still come back.
            as_computer = {"device": sender, "assigned": not sender}
            seat.update({"occupied": True, "freed": True} if is_person else as_computer)
        elif seat.get("device") or seat.get("left") or not is_person:
            continue
        elif sender and "/" in sender:
            seat["device"] = sender
        elif sender or match["phase"] == "setup":
            seat["occupied"] = True
        elif is_running and has_played:
            # Format 1 did not note the sender, so the player may carry on from any device.
            seat.update(occupied=True, freed=True)
    match["ranked"] = not (is_inherited or match.get("tournament"))
    if result := match.get("result"):
        result["places"] = [1 + (result["winner"] == other) for other in (2, 1)]


def _run(connection: sqlite3.Connection, script: str) -> None:
    """Like `executescript`, which would commit the transaction that a step runs in."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            connection.execute(statement)
            statement = ""


# Step n takes a file from format n to n + 1.
MIGRATIONS: tuple[Callable[[sqlite3.Connection], None], ...] = (
    _to_format_1,
    _to_format_2,
    _to_format_3,
)
