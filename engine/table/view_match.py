"""The players and the score as the protocol shows them, in states and in events alike."""

from glowboard.engine.table.table import Table
from glowboard.protocol.state import Match, Player, SeatNumber


def players_of(table: Table) -> tuple[Player, Player]:
    return _player(table, 1), _player(table, 2)


def match_of(table: Table) -> Match:
    match = table.match
    winner = match.leader if match.phase == "match_over" else None
    return Match(match.games, match.number, match.draws, match.first, winner)


def _player(table: Table, number: SeatNumber) -> Player:
    seat = table.match.seat(number)
    side = table.situation.game.sides[number != table.match.first]
    return Player(
        number, seat.name, seat.color, side, seat.score, seat.kind, seat.device, seat.level
    )
