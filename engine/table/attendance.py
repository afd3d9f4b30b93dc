"""Whether each seat's player is still there, judged by presence and by their inputs."""

from math import inf

from msgspec import Struct
from msgspec.structs import replace

from glowboard.engine.table import computers
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import Seat
from glowboard.engine.table.table import Contact, Table
from glowboard.protocol.state import SeatNumber

# Offline for this long, a person is shown as away; after the second, their seat lapses.
AWAY_SECONDS = 5
LAPSE_SECONDS = 60
# A device with no presence counts as offline this long after its last input.
SILENCE_SECONDS = 300
# A page that stays open proves nothing. With no input and no move for this long, its seat lapses.
WALKED_AWAY_SECONDS = 900
PERSON_IDLE_SECONDS = 300
# How long a bot with no presence has to show that it exists: longer than a Wi-Fi stall.
FIRST_ANSWER_SECONDS = 4


class Attendance(Struct, frozen=True):
    """One who is `away` is shown so. Someone else may take a seat that has `lapsed`.

    One who is `idle` is to move, and has not. `changes_at` is when time alone changes any of these.
    """

    away: bool = False
    lapsed: bool = False
    idle: bool = False
    changes_at: float = inf


_NOBODY = Attendance()
_LEFT = Attendance(away=True, lapsed=True)


def attendance(table: Table, number: SeatNumber, context: Context) -> Attendance:
    seat, contact = table.match.seats[number - 1], table.contacts[number - 1]
    if seat.left:
        return _LEFT
    sender = seat.device or seat.played_by
    if sender is None:
        return _NOBODY
    since = context.roster.offline_since(sender)
    offline_at = contact.at + SILENCE_SECONDS if since is None else max(since, contact.at)
    waited_from = _waited_on_since(table, number) if seat.device else inf
    if seat.kind == "computer":
        away_at = offline_at if since is None else _goes_away_at(table, seat, since, context)
        if since is None and not contact.confirmed:
            away_at = min(away_at, waited_from + FIRST_ANSWER_SECONDS)
        lapses_at, patience = away_at, context.config.settings.stall_seconds
    else:
        lapses_at = min(offline_at + LAPSE_SECONDS, _walks_away_at(table, contact))
        away_at = min(offline_at + AWAY_SECONDS, lapses_at) if seat.device else inf
        patience = PERSON_IDLE_SECONDS
    # With a clock, taking long is the player's own affair.
    idle_at = inf if table.match.clock else waited_from + patience
    now = context.now
    changes_at = min(away_at, lapses_at, idle_at)
    if changes_at <= now:
        changes_at = min([at for at in (away_at, lapses_at, idle_at) if at > now], default=inf)
    return Attendance(away_at <= now, lapses_at <= now, idle_at <= now, changes_at)


def of_both(table: Table, context: Context) -> tuple[Attendance, Attendance]:
    return attendance(table, 1, context), attendance(table, 2, context)


def hear(table: Table, before: Table, sender: str, now: float) -> Table:
    """Note that a player has sent this input, has changed seats, or has only now been seated."""

    def contact(index: int) -> Contact:
        player = table.match.seats[index].sender
        if player == sender:
            return Contact(now, confirmed=True)
        for old in (index, 1 - index):
            if before.match.seats[old].sender == player:
                return before.contacts[old]
        return Contact(now)

    return replace(table, contacts=(contact(0), contact(1)))


def note_walking_away(table: Table, now: float) -> Table:
    """Someone who has walked away stays so when others play on."""
    one, two = (
        replace(each, walked_away=_walks_away_at(table, each) <= now) for each in table.contacts
    )
    return replace(table, contacts=(one, two))


def absent_computer(
    table: Table, found: tuple[Attendance, Attendance]
) -> tuple[Seat, Attendance] | None:
    """The computer that a running match is missing, or waiting too long for."""
    for seat, each in zip(table.match.seats, found, strict=True):
        if (each.away or each.idle) and seat.is_computer and table.match.is_running:
            return seat, each
    return None


def is_computer_away(table: Table, context: Context) -> bool:
    absent = absent_computer(table, of_both(table, context))
    return absent is not None and absent[1].away


def _goes_away_at(table: Table, seat: Seat, offline_since: float, context: Context) -> float:
    if seat.assigned and seat.device not in computers.online(table.match.game, context):
        return -inf
    return offline_since


def _walks_away_at(table: Table, contact: Contact) -> float:
    if contact.walked_away:
        return -inf
    # A running clock allows a long think, and ends the game by itself.
    is_timed = table.match.clock and table.match.phase == "playing"
    return inf if is_timed else max(contact.at, table.turn_at) + WALKED_AWAY_SECONDS


def _waited_on_since(table: Table, number: SeatNumber) -> float:
    if table.match.phase != "playing" or table.position.to_move != number or table.is_paused:
        return inf
    contact = table.contacts[number - 1]
    # A person who steps the cursor is still thinking. A bot's other inputs are no move.
    is_busy = not (contact.confirmed and table.match.seat(number).is_computer)
    return max(table.turn_at, contact.at) if is_busy else table.turn_at
