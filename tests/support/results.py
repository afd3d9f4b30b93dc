"""Filling a data folder with finished games."""

from contextlib import closing
from itertools import count

from glowboard.engine.store.writer import FinishedMatch, Store
from glowboard.engine.table.match import Seat, TableMatch
from glowboard.protocol.state import Result
from tests.support.games import FIRST_WINS

_turns = count(1_000_000)


def finished(one, two, winner, table="main", game="tictactoe", **fields):
    """`one` and `two` are seats, or people's names. The loser resigned after four moves."""
    seats = tuple(
        each if isinstance(each, Seat) else Seat(each, color, named=True)
        for each, color in ((one, "red"), (two, "green"))
    )
    result = Result(None, "agreed")
    if winner:
        result = Result(winner, "resigned", text=f"{seats[2 - winner].name} resigned")
    fields = {"moves": tuple(FIRST_WINS[:4]), "result": result, **fields}
    return FinishedMatch(
        table, next(_turns), TableMatch("game_over", seats, game, {}, 1, 1, **fields)
    )


def store_games(folder, results, **fields):
    with closing(Store(folder)) as store:
        store.save({}, [finished(*result, **fields) for result in results])
