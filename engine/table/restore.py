"""Opening a table: new, or as it was stored."""

from msgspec.structs import replace

from glowboard.engine.table import phases, seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.game_adapter import Situation, set_up
from glowboard.engine.table.match import Choices, Match, Record, Seat
from glowboard.engine.table.table import Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Notice, SeatNumber


def open_table(record: Record | None, context: Context) -> Table:
    """A match whose game is gone is shelved, and comes back to an idle table when it returns."""
    house = context.house
    if record is None:
        unseated = Seat("", seats.DEFAULT_COLORS[0]), Seat("", seats.DEFAULT_COLORS[1])
        match, _ = phases.waiting_match(house.choices, unseated, context)
        record = Record(0, match, house.choices, house.choices)
    choices = _usable_choices(record, context)
    stored = _renamed(record.match, context)
    shelved, trouble = list(record.shelved), house.trouble

    # The first of these that can be rebuilt is the one that the table shows.
    candidates = [stored] if stored.is_running else [*reversed(shelved), stored]
    for match in candidates:
        if match is stored and _is_outdated_offer(stored, record.choices, choices):
            continue
        try:
            situation = _rebuild(match, context)
        except Refusal as refusal:
            if match.is_running:
                trouble = f"Cannot resume {match.game}: {refusal.message}"
                shelved += [match] if match is stored else []
            continue
        shelved = [each for each in shelved if each is not match]
        break
    else:
        match, situation = phases.waiting_match(choices, stored.seats, context)

    table = Table(
        turn=record.turn if match is stored else record.turn + 1,
        match=match,
        choices=choices,
        configured=house.choices,
        shelved=tuple(shelved),
        situation=situation,
        notice=Notice("game", trouble) if trouble else None,
        active_at=context.now,
        turn_at=context.now,
        holders_heard_at=(context.now, context.now),
    )
    return phases.with_home_menu(table)


def _usable_choices(record: Record, context: Context) -> Choices:
    choices = record.choices
    if record.configured != context.house.choices:
        return context.house.choices
    try:
        set_up(context.library, choices.game, choices.options, choices.first)
    except Refusal:
        return context.house.choices
    return choices


def _is_outdated_offer(match: Match, old: Choices, new: Choices) -> bool:
    return match.phase in ("welcome", "setup") and old != new


def _renamed(match: Match, context: Context) -> Match:
    """Before a match, shared seats follow the names in the settings."""

    def seat(number: SeatNumber) -> Seat:
        old = match.seat(number)
        return seats.shared_seat(number, old, context) if old.is_shared else old

    return replace(match, seats=(seat(1), seat(2))) if match.phase == "welcome" else match


def _rebuild(match: Match, context: Context) -> Situation:
    situation, _ = set_up(context.library, match.game, match.options, match.first, match.moves)
    if match.phase == "playing" and situation.result:
        raise Refusal("illegal_move", "its rules have changed")
    return situation
