"""The players' clocks.

A seat stores the time that it had when the turn began, and only the table's `turn_at` says when
that was. So nothing is written as time passes, and a restart begins the turn again.
"""

from math import inf

from msgspec.structs import replace

from glowboard.engine.table.context import Context, is_guest
from glowboard.engine.table.match import TableMatch
from glowboard.engine.table.table import Table
from glowboard.protocol.state import Clock, SeatNumber

# After a restart, a clock waits this long for a phone or the AI to connect again.
RECONNECT_SECONDS = 60


def running_seat(table: Table) -> SeatNumber | None:
    return _charged_seat(table) if table.stopped_at is None else None


def stopped(table: Table, now: float) -> Table:
    """Stop the clock for the rest of this turn."""
    return replace(table, stopped_at=now) if running_seat(table) else table


def resumed(table: Table, now: float) -> Table:
    """Let a stopped clock go on from where it stands."""
    taken = max(0.0, (now if table.stopped_at is None else table.stopped_at) - table.turn_at)
    return replace(table, stopped_at=None, turn_at=now - taken)


def excused(table: Table, seconds: float) -> Table:
    """Charge nobody for the last few seconds."""
    return replace(table, turn_at=table.turn_at + seconds) if table.stopped_at is None else table


def resumes_at(table: Table, context: Context) -> float:
    """When a clock that has been waiting since a restart goes on."""
    mover = _awaited(table)
    if mover is None:
        return inf
    return table.turn_at + (0 if context.roster.is_online(mover) else RECONNECT_SECONDS)


def runs_out_at(table: Table) -> float:
    """When the mover's time is up. Never for a tournament's own bots: the tournament times them."""
    number, match = running_seat(table), table.match
    if number is None:
        return inf
    seat = match.seat(number)
    is_hosted = match.organizer and (seat.device or "").startswith(f"{match.organizer}/")
    return inf if is_hosted else table.turn_at + seat.seconds_left


def is_out_of_time(table: Table, number: SeatNumber, now: float) -> bool:
    return running_seat(table) == number and not charged(table, now).seat(number).seconds_left


def shown(table: Table, now: float) -> Clock | None:
    if table.match.clock is None:
        return None
    left = tuple(seat.seconds_left for seat in charged(table, now).seats)
    return Clock(table.match.clock, left, running_seat(table))


def reset(match: TableMatch) -> TableMatch:
    """Set the clocks for a new game."""
    for number in match.numbers:
        match = match.changing_seat(
            number, seconds_left=match.clock.allowance if match.clock else 0
        )
    return replace(match, times=())


def charged(table: Table, now: float) -> TableMatch:
    """The match, with the time that this turn has taken so far off the mover's clock."""
    number = _charged_seat(table)
    if number is None:
        return table.match
    taken = max(0.0, (now if table.stopped_at is None else table.stopped_at) - table.turn_at)
    left = max(0.0, round(table.match.seat(number).seconds_left - taken, 3))
    return table.match.changing_seat(number, seconds_left=left)


def after_move(table: Table, now: float) -> TableMatch:
    control, number = table.match.clock, table.position.to_move
    if control is None:
        return table.match
    match, before = charged(table, now), table.match.seat(number).seconds_left
    increment = control.increment if _charged_seat(table) or table.is_restored else 0
    left = control.move_seconds or round(match.seat(number).seconds_left + increment, 3)
    return replace(match.changing_seat(number, seconds_left=left), times=(*match.times, before))


def after_undo(table: Table, count: int) -> TableMatch:
    """Give back the time that the last `count` moves took. An opening's moves took none."""
    match = table.match
    for number, seconds in zip(table.position.movers(), match.times[::-1][:count], strict=False):
        match = match.changing_seat(number, seconds_left=seconds)
    return replace(match, times=match.times[:-count])


def following_restart(before: Table, table: Table, now: float) -> Table:
    """After a restart, stop waiting for a device if an input has given its seat to another."""
    if not table.is_restored or _awaited(before) == _awaited(table):
        return table
    return replace(table, is_restored=False, turn_at=now if _awaited(before) else table.turn_at)


def following_pause(before: Table, table: Table, now: float) -> Table:
    """Stop the clock if play has just paused, and start the turn again if it has gone on."""
    if before.is_paused == table.is_paused or before.turn != table.turn:
        return table
    if not table.is_paused:
        return replace(table, turn_at=now)
    number = before.position.to_move
    left = charged(before, now).seat(number).seconds_left
    return replace(table, match=table.match.changing_seat(number, seconds_left=left))


def _charged_seat(table: Table) -> SeatNumber | None:
    """Whose clock counts: no person's until every person has moved, nor one who has dropped out."""
    if not (table.match.clock and table.match.phase == "playing") or table.is_paused:
        return None
    seat = table.match.seat(number := table.position.to_move)
    is_timed = not seat.place and (seat.is_computer or table.counts)
    return number if is_timed and not _awaited(table) else None


def _awaited(table: Table) -> str | None:
    """The mover's device, if the clock waits for it to reconnect after a restart.

    It waits only for a guest or an assigned AI. Others may have no presence to show their return.
    """
    if not (table.is_restored and table.match.clock and table.match.phase == "playing"):
        return None
    seat = table.match.seat(table.position.to_move)
    return seat.device if seat.assigned or is_guest(seat.device or "") else None
