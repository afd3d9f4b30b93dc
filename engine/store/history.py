"""Reading finished games and their totals, whether or not an engine is running."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from glowboard.engine.store import database
from glowboard.games import FinishedGame
from glowboard.protocol.messages import StatsRow


def tallies(connection: sqlite3.Connection, table: str | None, limit: int = -1) -> list[StatsRow]:
    """Results by player and game, those with the most games first."""
    where, values = ("WHERE table_name = ?", [table]) if table else ("", [])
    rows = connection.execute(
        f"SELECT name, game, sum(wins), sum(draws), sum(losses) FROM tallies {where} "
        "GROUP BY name, game ORDER BY sum(wins + draws + losses) DESC, name, game LIMIT ?",
        [*values, limit],
    )
    return [StatsRow(*row) for row in rows]


def stats(folder: Path, table: str | None = None) -> list[StatsRow]:
    with _reading(folder) as connection:
        return tallies(connection, table) if connection else []


def finished_games(folder: Path, table: str | None = None) -> Iterator[FinishedGame]:
    """The games in the order in which they ended."""
    with _reading(folder) as connection:
        if connection is None:
            return
        for row in connection.execute(
            "SELECT table_name, finished_at, game, options, moves, player1, player2, first_seat, "
            "winner, reason FROM games WHERE ? IN (table_name, '') ORDER BY id",
            [table or ""],
        ):
            table_name, finished_at, game, options, moves, one, two, first, winner, reason = row
            yield FinishedGame(
                table=table_name,
                finished_at=finished_at,
                game=game,
                options=json.loads(options),
                names=(one, two) if first == 1 else (two, one),
                moves=tuple(json.loads(moves)),
                winner=None if winner is None else int(winner != first),
                reason=reason,
            )


@contextmanager
def _reading(folder: Path) -> Iterator[sqlite3.Connection | None]:
    path = folder / database.FILE_NAME
    connection = database.open_for_reading(path)
    if connection is None:
        yield None
        return
    try:
        with closing(connection):
            yield connection
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        raise database.damaged(path, error) from None
