"""Ranking the players of a selection of games, best first.

A rating depends on every earlier game, so the database caches each long ranking, and only the
games played since are added to it.
"""

import sqlite3
from contextlib import closing, suppress
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from glowboard.engine.store import database, locks, players
from glowboard.engine.store.history import Selection
from glowboard.engine.store.ratings import Score, add_results
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import RankingPage, Standing, encode

MAX_QUICK_GAMES = 100
MAX_KEPT_RANKINGS = 200


class _Scores(Struct):
    """Scores by player id, from the games up to and including the one numbered `through`."""

    through: int = 0
    by_player: dict[int, Score] = {}


# Each game's number, and its players' ids with their places.
_Results = list[tuple[int, list[tuple[int, int]]]]


class Unrated(NamedTuple):
    """The players' names, the cached scores, and the results that the scores do not yet include."""

    selection: Selection
    names: dict[int, str | None]
    scores: _Scores
    results: _Results


def quickly(connection: sqlite3.Connection, selection: Selection) -> RankingPage:
    """If too many games are unrated, the page is `pending` until `work_out` has run."""
    _, names, scores, results = read(connection, selection, MAX_QUICK_GAMES + 1)
    pending = len(results) > MAX_QUICK_GAMES
    if not pending:
        _add(scores, results)
    return RankingPage(_standings(scores, names), pending)


def work_out(folder: Path, selection: Selection) -> tuple[Standing, ...]:
    with database.reading(folder) as connection:
        unrated = read(connection, selection)
    return rate(folder, unrated)


def read(connection: sqlite3.Connection, selection: Selection, limit: int | None = None) -> Unrated:
    names = players.shown_names(connection)
    scores = _kept(connection, selection)
    if not scores.by_player.keys() <= names.keys():
        # A cached player has been merged into another, so rate all the games again.
        scores = _Scores()
    where, values = selection.where(counted=True)
    query = (
        f"SELECT id, player, place FROM results WHERE {where} AND sides > 1 AND id > ? "
        "ORDER BY id, seat"
    )
    with closing(connection.execute(query, [*values, scores.through])) as rows:
        games = islice(groupby(rows, key=itemgetter(0)), limit)
        results = [(number, [seat[1:] for seat in seats]) for number, seats in games]
    return Unrated(selection, names, scores, results)


def rate(folder: Path, unrated: Unrated) -> tuple[Standing, ...]:
    """Rate all the results, however many. A long ranking is cached, if the file is writable."""
    _add(unrated.scores, unrated.results)
    if len(unrated.results) > MAX_QUICK_GAMES:
        with suppress(sqlite3.Error, OSError, UserError):
            _keep(folder, unrated)
    return _standings(unrated.scores, unrated.names)


def _add(scores: _Scores, results: _Results) -> None:
    if results:
        add_results(scores.by_player, (seats for _, seats in results))
        scores.through = results[-1][0]


def _standings(scores: _Scores, names: dict[int, str | None]) -> tuple[Standing, ...]:
    named = [
        score.standing(name)
        for each, score in scores.by_player.items()
        if (name := names.get(each))
    ]
    return tuple(sorted(named, key=lambda each: (-each.rating, -each.points, each.name)))


def _key(selection: Selection) -> str:
    return encode(selection.where(counted=True)).decode()


def _kept(connection: sqlite3.Connection, selection: Selection) -> _Scores:
    query = "SELECT record FROM rankings WHERE selection = ?"
    if row := connection.execute(query, [_key(selection)]).fetchone():
        with suppress(msgspec.MsgspecError):
            return msgspec.json.decode(row[0], type=_Scores)
    return _Scores()


def _keep(folder: Path, unrated: Unrated) -> None:
    path = folder / database.FILE_NAME
    with (
        locks.turn(folder, wait_seconds=0),
        closing(database.open_for_writing(path, may_migrate=False)) as connection,
    ):
        # The engine must not wait for a cache to reach the disk.
        connection.execute("PRAGMA synchronous = NORMAL")
        with database.transaction(connection):
            last, seats = unrated.results[-1]
            query = "SELECT player, place FROM seats WHERE game_id = ? ORDER BY seat"
            if connection.execute(query, [last]).fetchall() != seats:
                return  # A backup has been restored meanwhile.
            row = [_key(unrated.selection), encode(unrated.scores).decode()]
            connection.execute("REPLACE INTO rankings VALUES (?, ?)", row)
            connection.execute(
                "DELETE FROM rankings WHERE rowid NOT IN "
                "(SELECT rowid FROM rankings ORDER BY rowid DESC LIMIT ?)",
                [MAX_KEPT_RANKINGS],
            )
