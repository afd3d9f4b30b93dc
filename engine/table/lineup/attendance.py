"""Whether each seat's owner is still there, judged by its presence and by its inputs."""

from math import inf

from msgspec import Struct
from msgspec.structs import replace

from glowboard.engine.table import clocks
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import computers
from glowboard.engine.table.match import TABLE, Seat
from glowboard.engine.table.table import Contact, Table

# How long a person is offline before they are shown as away, and before they count as gone.
AWAY_SECONDS = 5
GONE_SECONDS = 60
# A device with no presence counts as offline this long after its last input.
SILENCE_SECONDS = 300
PERSON_IDLE_SECONDS = 300
# A page that stays open proves nothing. With no input and no move for this long, a person is gone.
WALKED_AWAY_SECONDS = 900
# How long a bot with no presence has to show that it exists: longer than a Wi-Fi stall.
FIRST_ANSWER_SECONDS = 4


class Attendance(Struct, frozen=True):
    """Displays show who is `away` or `idle`. A player who is `gone` no longer holds up the table.

    `changes_at` is when time alone changes any of these.
    """

    away: bool = False
    idle: bool = False
    gone: bool = False
    changes_at: float = inf


_NOBODY = Attendance()
_LEFT = Attendance(away=True, gone=True)


def of_all(table: Table, context: Context) -> list[Attendance]:
    """Each seat's attendance, in the order of the seats."""
    match, waited_on = table.match, None
    if match.phase == "playing" and not (table.is_paused or table.ticking):
        waited_on = match.seats[table.position.to_move - 1]
    return [_of(table, seat, waited_on, context) for seat in match.seats]


def hear(table: Table, owner: str | None, now: float, sender: str | None = None) -> Table:
    """Note that `owner` has sent an input, and start the timers of anyone who is newly seated."""
    contacts = {
        each: table.contacts.get(each) or Contact(now)
        for seat in table.match.seats
        if (each := seat.stand_in or seat.owner)
    }
    if owner in contacts:
        contacts[owner] = Contact(now, confirmed=True, device=sender)
    return replace(table, contacts=contacts)


def note_walking_away(table: Table, now: float) -> Table:
    """Remember who has walked away, or another player's move would make them present again."""
    contacts = {
        owner: replace(contact, walked_away=_walks_away_at(table, contact) <= now)
        for owner, contact in hear(table, None, now).contacts.items()
    }
    return replace(table, contacts=contacts)


def is_anyone_offline(table: Table, context: Context) -> bool:
    """Whether a player's device has gone, even for a moment."""
    devices = (contact.device or owner for owner, contact in table.contacts.items())
    return any(context.roster.offline_since(each) not in (None, inf) for each in devices)


def absent_computer(table: Table, found: list[Attendance]) -> tuple[Seat, Attendance] | None:
    """The computer that a running match is missing, or waiting too long for."""
    for seat, each in zip(table.match.seats, found, strict=True):
        if each.gone and (seat.is_computer or seat.stand_in) and table.match.is_running:
            return seat, each
    return None


def is_computer_away(table: Table, context: Context) -> bool:
    absent = absent_computer(table, of_all(table, context))
    return absent is not None and absent[1].away


def _of(table: Table, seat: Seat, waited_on: Seat | None, context: Context) -> Attendance:
    if seat.left and not seat.stand_in:
        return _LEFT
    if (owner := seat.stand_in or seat.owner) is None:
        return _NOBODY
    contact = table.contacts.get(owner) or Contact(context.now)
    since = inf if owner == TABLE else context.roster.offline_since(owner)
    offline_at = contact.at + SILENCE_SECONDS if since is None else max(since, contact.at)
    if seat.kind == "computer" or seat.stand_in:
        # Only a move shows that a bot is working, so its other inputs buy it no time.
        waits_from = max(table.turn_at, 0 if contact.confirmed else contact.at)
        waits_from = waits_from if waited_on is seat else inf
        away_at = offline_at if since is None else since
        if since is None and not contact.confirmed:
            away_at = min(away_at, waits_from + FIRST_ANSWER_SECONDS)
        is_chosen = seat.assigned or seat.stand_in
        if is_chosen and owner not in computers.online(table.position.variant, context):
            away_at = -inf
        gone_at, patience = away_at, context.config.settings.stall_seconds
    else:
        # A person who steps the cursor is still thinking. Seats on one phone are timed as one.
        is_waited_on = waited_on is not None and (waited_on.stand_in or waited_on.owner) == owner
        waits_from = max(table.turn_at, contact.at) if is_waited_on else inf
        gone_at = min(offline_at + GONE_SECONDS, _walks_away_at(table, contact))
        away_at, patience = min(offline_at + AWAY_SECONDS, gone_at), PERSON_IDLE_SECONDS
    # Nobody is idle while a clock runs: the clock sets the limit.
    idle_at = inf if table.match.clock and clocks.running_seat(table) else waits_from + patience
    now, changes_at = context.now, min(away_at, gone_at, idle_at)
    if changes_at > now:
        return Attendance(changes_at=changes_at)
    changes_at = min([at for at in (away_at, gone_at, idle_at) if at > now], default=inf)
    is_idle = idle_at <= now
    return Attendance(
        away_at <= now, is_idle and waited_on is seat, is_idle or gone_at <= now, changes_at
    )


def _walks_away_at(table: Table, contact: Contact) -> float:
    if contact.walked_away:
        return -inf
    # A running clock allows a long think, and ends the game by itself.
    is_timed = table.match.clock and clocks.running_seat(table)
    return inf if is_timed else max(contact.at, table.turn_at) + WALKED_AWAY_SECONDS
