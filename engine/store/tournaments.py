"""What a tournament needs of the store. An engine may be running on any of these folders."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from glowboard.engine.store import database, finished, history
from glowboard.engine.store.ratings import Score, add_results
from glowboard.protocol.messages import Standing
from glowboard.protocol.state import places_by
from glowboard.protocol.topics import DEFAULT_TABLE

# This subfolder of the data folder holds a data folder for each tournament with its own engine.
FOLDER = "tournaments"
_COPIED = (
    *("turn", "finished_at", "game", "tournament", "ranked", "first_seat", "winner", "reason"),
    *("result_text", "clock", "options", "plies", "moves"),
)
_SEATS = (
    "SELECT kind, name, place, points, color FROM seats JOIN players ON players.id = player "
    "WHERE game_id = ? ORDER BY seat"
)


def games_of(folder: Path, tournament: str) -> list[history.StoredGame]:
    """A tournament's games, in the order in which they were stored."""
    with database.reading(folder) as connection:
        return list(history.games(connection, history.Selection(tournament=tournament)))


def add_games(source: Path, folder: Path, tournament: str, table: str = DEFAULT_TABLE) -> int:
    """Copy a tournament's games from the data folder `source`, and return how many were new.

    They are filed under `table`, whose phones can then replay them.
    """
    added = 0
    # Read the source while holding `locks.turn`, so that no name is forgotten during the copy.
    with (
        database.writing(folder) as connection,
        database.transaction(connection),
        database.reading(source) as played,
    ):
        for number, origin, *copied in played.execute(
            "SELECT id, tournament || ' ' || table_name || ' ' || finished_at, "
            f"{', '.join(_COPIED)} FROM games WHERE tournament = ? ORDER BY id",
            [tournament],
        ):
            columns = dict(zip(_COPIED, copied, strict=True), table_name=table, origin=origin)
            seats = [finished.SeatResult(*row) for row in played.execute(_SEATS, [number])]
            added += finished.add(connection, columns, seats)
    return added


class Standings:
    """A tournament's standings. Adding a result takes constant time."""

    def __init__(self, entrants: Iterable[str] = ()) -> None:
        self.taken: defaultdict[tuple[str, str], float] = defaultdict(float)
        self._scores = {name: Score() for name in entrants}

    def add(self, results: Sequence[tuple[str, str, int | None]]) -> None:
        """A result is two names and which won: 1, 2, or None for a draw."""
        placed = ([(one, 1 + (won == 2)), (two, 1 + (won == 1))] for one, two, won in results)
        add_results(self._scores, placed)
        for one, two, won in results:
            self.taken[one, two] += {1: 1, None: 0.5, 2: 0}[won]
            self.taken[two, one] += {1: 0, None: 0.5, 2: 1}[won]

    def lines(self) -> list[Standing]:
        """Ranked by points, then by points among the tied. Entrants still tied share a place."""
        lines = [score.standing(name) for name, score in sorted(self._scores.items())]

        def rank(line: Standing) -> tuple[float, float]:
            tied = [each.name for each in lines if each.points == line.points]
            return -line.points, -sum(self.taken.get((line.name, each), 0) for each in tied)

        places = places_by(list(map(rank, lines)))
        ranked = sorted(zip(places, range(len(lines)), strict=True))
        return [replace(lines[index], place=place) for place, index in ranked]
