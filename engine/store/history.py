"""Reading finished games and their totals, whether or not an engine is running."""

import logging
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, date, datetime, time
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from glowboard.engine.store import database, players
from glowboard.games import FinishedGame
from glowboard.protocol.messages import GameSummary, HistoryPage, StatsRow, encode
from glowboard.protocol.state import Color, Options, Result, SeatNumber, TimeControl, turn_order

log = logging.getLogger(__name__)

Kind = TypeVar("Kind")

LARGEST_NUMBER = 2**63 - 1
_COLUMNS = (
    "id, table_name, finished_at, game, options, clock, tournament, ranked, first_seat, "
    "winner, reason, result_text, plies"
)
_SEATS = (
    f"SELECT {players.SHOWN_NAME}, place, points, color "
    "FROM seats JOIN players p ON p.id = player WHERE game_id = ? ORDER BY seat"
)


class Selection(NamedTuple):
    """A filter on finished games. `since` is a day in local time."""

    table: str | None = None
    game: str | None = None
    since: date | None = None
    tournament: str | None = None

    def where(self, counted: bool = False) -> tuple[str, list[object]]:
        """A WHERE clause and its values. `counted` omits unranked games, except in a tournament."""
        tests = {
            "table_name = ?": self.table,
            "game = ?": self.game,
            "finished_at >= ?": self.since and _start_of(self.since),
            "tournament = ?": self.tournament,
        }
        given = {test: value for test, value in tests.items() if value is not None}
        rest = "ranked" if counted and self.tournament is None else "1"
        return " AND ".join([*given, rest]), list(given.values())


class StoredGame(Struct, frozen=True):
    """A finished game. `names`, `colors`, `points` and the result go by seat."""

    number: int
    table: str
    finished_at: str
    game: str
    options: Options
    moves: tuple[str, ...]
    clock: TimeControl | None
    tournament: str | None
    first: SeatNumber
    result: Result
    names: tuple[str, ...]
    colors: tuple[Color, ...]
    ranked: bool
    points: tuple[int, ...] | None

    def summary(self, title: str | None) -> GameSummary:
        return GameSummary(
            self.number,
            self.table,
            self.finished_at,
            self.game,
            title or self.game,
            self.options,
            self.names,
            self.colors,
            self.first,
            self.result,
            len(self.moves),
            self.tournament,
            self.ranked,
            self.points,
        )

    def by_side(self) -> FinishedGame:
        order, winner = turn_order(self.first, len(self.names)), self.result.winner
        return FinishedGame(
            table=self.table,
            finished_at=self.finished_at,
            game=self.game,
            options=self.options,
            names=tuple(self.names[seat - 1] for seat in order),
            moves=self.moves,
            winner=None if winner is None else order.index(winner),
            reason=self.result.reason,
            clock=self.clock,
            places=tuple(self.result.places[seat - 1] for seat in order),
            points=self.points and tuple(self.points[seat - 1] for seat in order),
            colors=tuple(self.colors[seat - 1] for seat in order),
        )


def warn_of_unreadable(number: int, cause: str) -> None:
    log.warning("game %d cannot be read, and is left out: %s", number, cause)


def games(
    connection: sqlite3.Connection,
    selection: Selection,
    *,
    player: str | None = None,
    before: int | None = None,
    newest_first: bool = False,
    on_unreadable: Callable[[int, str], None] = warn_of_unreadable,
) -> Iterator[StoredGame]:
    """`player` is a whole name."""
    ids = None if player is None else players.ids_called(connection, player)
    rows = _rows(connection, f"{_COLUMNS}, moves", selection, ids, before, newest_first)
    return _read(connection, rows, StoredGame, {}, on_unreadable)


def page(
    connection: sqlite3.Connection,
    selection: Selection,
    titles: Mapping[str, str],
    player: str | None,
    before: int | None,
    limit: int,
    partly: bool = False,
) -> HistoryPage:
    """Summaries of games, newest first, with no moves. `partly` lets `player` be part of a name."""
    ids = None if player is None else players.ids_called(connection, player, partly)
    rows = _rows(connection, _COLUMNS, selection, ids, before, newest_first=True)
    older = _read(connection, rows, GameSummary, titles, warn_of_unreadable)
    return HistoryPage(tuple(islice(older, limit)), more=next(older, None) is not None)


def tournaments_at(connection: sqlite3.Connection, table: str, limit: int) -> tuple[str, ...]:
    """The labels of the tournaments played at this table, the latest first."""
    rows = connection.execute(
        "SELECT tournament FROM games INDEXED BY games_by_tournament "
        "WHERE tournament IS NOT NULL AND table_name = ? "
        "GROUP BY tournament ORDER BY max(id) DESC LIMIT ?",
        [table, limit],
    )
    return tuple(label for (label,) in rows)


def game(
    connection: sqlite3.Connection, selection: Selection, number: int | None
) -> StoredGame | None:
    """The game with this number, or the latest game if `number` is None."""
    before = None if number is None else number + 1
    found = next(games(connection, selection, before=before, newest_first=True), None)
    return found if found and number in (None, found.number) else None


def tallies(
    connection: sqlite3.Connection, selection: Selection, limit: int = -1
) -> list[StatsRow]:
    """Totals of games with opponents, by player and game. Rows with the most games come first."""
    if selection.since is None and selection.tournament is None:
        where, values = selection.where()
        results = f"SELECT * FROM tallies WHERE {where}"
    else:
        where, values = selection.where(counted=True)
        results = f"SELECT * FROM results WHERE {where} AND sides > 1"
    rows = connection.execute(
        f"SELECT {players.SHOWN_NAME} AS shown, game, sum(wins), sum(draws), sum(losses) "
        f"FROM ({results}) JOIN players p ON p.id = player WHERE p.kind != 'forgotten' "
        "GROUP BY player, game ORDER BY sum(wins + draws + losses) DESC, shown, game LIMIT ?",
        [*values, limit],
    )
    return [StatsRow(*row) for row in rows]


def stats(folder: Path, table: str | None = None) -> list[StatsRow]:
    with database.reading(folder) as connection:
        return tallies(connection, Selection(table))


def finished_games(folder: Path, table: str | None = None) -> Iterator[FinishedGame]:
    """The games in the order in which they ended."""
    with database.reading(folder) as connection:
        yield from (each.by_side() for each in games(connection, Selection(table)))


def _start_of(day: date) -> str:
    # Not every system has a local time for the calendar's first and last days.
    day = min(max(day, date(1970, 1, 2)), date(3000, 1, 1))
    return datetime.combine(day, time()).astimezone(UTC).isoformat()


def _rows(
    connection: sqlite3.Connection,
    columns: str,
    selection: Selection,
    player_ids: list[int] | None,
    before: int | None,
    newest_first: bool,
) -> Iterator[Any]:
    where, values = selection.where()
    source, number = "games", "id"
    if player_ids is not None:
        # Going through the seats in order stops at the page's end, however many players match.
        source, number = "seats CROSS JOIN games ON id = game_id", "game_id"
        where += " AND player IN (SELECT value FROM json_each(?))"
        values.append(encode(player_ids).decode())
    high = LARGEST_NUMBER if before is None else max(0, min(before, LARGEST_NUMBER))
    return connection.execute(
        f"SELECT {columns} FROM {source} WHERE {where} AND {number} > 0 AND {number} < ? "
        f"GROUP BY {number} ORDER BY {number} {'DESC' if newest_first else 'ASC'}",
        [*values, high],
    )


def _read(
    connection: sqlite3.Connection,
    rows: Iterator[Any],
    kind: type[Kind],
    titles: Mapping[str, str],
    on_unreadable: Callable[[int, str], None],
) -> Iterator[Kind]:
    for row in rows:
        seats = connection.execute(_SEATS, row[:1]).fetchall()
        try:
            yield msgspec.convert(_fields(row, seats, titles), kind)
        except (msgspec.MsgspecError, ValueError, TypeError, RecursionError) as error:
            on_unreadable(row[0], str(error))


def _fields(row: Any, seats: list[Any], titles: Mapping[str, str]) -> dict[str, Any]:
    """The fields of a `GameSummary`, and also those of a `StoredGame` if the row has moves."""
    number, table, finished_at, game, options, clock, tournament, ranked, first = row[:9]
    winner, reason, text, plies, *moves = row[9:]
    if not {first, winner or first} <= set(range(1, len(seats) + 1)):
        raise ValueError("it names a seat that it does not have")
    names, places, points, colors = zip(*seats, strict=True)
    return {
        "number": number,
        "table": table,
        "finished_at": finished_at,
        "game": game,
        "title": titles.get(game, game),
        "options": msgspec.json.decode(options),
        "plies": plies,
        "moves": moves and msgspec.json.decode(moves[0]),
        "clock": clock and msgspec.json.decode(clock),
        "tournament": tournament,
        "ranked": bool(ranked),
        "first": first,
        "result": {
            "winner": winner,
            "reason": reason,
            "text": text and players.with_names(str(text), names),
            "places": places,
        },
        "names": names,
        "colors": colors,
        "points": None if None in points else points,
    }
