"""Adding a finished game to the file."""

import sqlite3
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from glowboard.engine.store import players


class SeatResult(NamedTuple):
    kind: str
    name: str
    place: int
    points: int | None
    color: str


def add(
    connection: sqlite3.Connection, columns: Mapping[str, object], seats: Sequence[SeatResult]
) -> bool:
    """Returns False if the game is already stored. Call this in a transaction."""
    row = {**columns, "sides": len(seats)}
    added = connection.execute(
        f"INSERT INTO games ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
        "ON CONFLICT DO NOTHING",
        [*row.values()],
    )
    if not added.rowcount:
        return False
    for number, seat in enumerate(seats, start=1):
        player = players.id_of(connection, seat.kind, seat.name)
        connection.execute(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?)",
            [added.lastrowid, number, player, seat.place, seat.points, seat.color],
        )
    return True
