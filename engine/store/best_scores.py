"""Each player's highest score in a one-player game, for each set of options."""

import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby, islice

import msgspec

from glowboard.engine.store import players
from glowboard.engine.store.history import Selection
from glowboard.protocol.messages import BestScores
from glowboard.protocol.state import BestScore, Options


def options_key(options: Options) -> str:
    """A one-player game's options as stored: sorted, so that equal options give equal text."""
    return msgspec.json.encode(options, order="sorted").decode()


def read(
    connection: sqlite3.Connection,
    selection: Selection,
    titles: Mapping[str, str],
    limit: int | None = None,
    options: Options | None = None,
) -> list[BestScores]:
    """Up to `limit` scores for each game and set of options. In a tie, the earlier score leads."""
    where, values = selection.where(counted=True)
    if options is not None:
        where, values = f"{where} AND options = ?", [*values, options_key(options)]
    # Beside `max`, SQLite takes `id` from the row that has the maximum.
    rows = connection.execute(
        f"SELECT game, options, {players.SHOWN_NAME}, score FROM ("
        "SELECT game, options, player, max(points) AS score, id AS reached FROM results "
        f"WHERE {where} AND sides = 1 AND points IS NOT NULL GROUP BY game, options, player"
        ") JOIN players p ON p.id = player WHERE p.kind != 'forgotten' "
        "ORDER BY game, options, score DESC, reached",
        values,
    )
    found = []
    for (game, stored), lines in groupby(rows, key=lambda row: row[:2]):
        scores = tuple(BestScore(*line[2:]) for line in islice(lines, limit))
        with suppress(msgspec.MsgspecError):
            played_with = msgspec.json.decode(stored, type=Options)
            found.append(BestScores(game, titles.get(game, game), played_with, scores))
    return found
