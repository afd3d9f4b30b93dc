"""Sitting down, and the names and colours of those who sit."""

from collections.abc import Iterable, Sequence
from itertools import count

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import computers
from glowboard.engine.table.match import MatchSetup, Seat, SeatChoice, TableMatch
from glowboard.engine.table.table import Table
from glowboard.host.loader import Variant
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Color, SeatNumber
from glowboard.protocol.text import MAX_NAME_LENGTH, name_key

MAX_RECENT_NAMES = 8


def offered(
    setup: MatchSetup, game: Variant, before: Sequence[Seat], context: Context
) -> tuple[Seat, ...]:
    """The seats at the welcome. People keep theirs, and seats their colours."""
    seats = []
    for number, old in enumerate(fitted(before, game.seats, context), start=1):
        choice = _choice(setup, number)
        if old.is_held_by_person:
            seats.append(Seat(old.name, old.color, device=old.device, named=old.named))
            continue
        if choice.device and choice.device not in computers.online(game, context):
            choice = _choice(context.config.match_setup, number)
        if choice.kind == "computer":
            level, device = choice.level or setup.level, choice.device
            seats.append(computers.computer_seat(old.color, level, device, choice.name, context))
        else:
            seats.append(person(number, old.color, choice.name, context))
    return named_apart(seats, context)


def person(number: SeatNumber, color: Color, name: str | None, context: Context) -> Seat:
    """With no name, the seat takes the one in the settings."""
    return Seat(name or context.config.name(number), color, named=bool(name))


def fitted(seats: Sequence[Seat], wanted: int, context: Context) -> list[Seat]:
    """Exactly `wanted` seats. A person whose seat is cut moves to one that no person holds."""
    kept = list(seats[:wanted])
    for seat in (each for each in seats[wanted:] if each.is_held_by_person):
        free = [index for index, each in enumerate(kept) if not each.is_held_by_person]
        if free:
            kept[free[0]] = seat
    while len(kept) < wanted:
        kept.append(person(len(kept) + 1, free_color(kept, context), None, context))
    return kept


def require_room(seats: Sequence[Seat], game: Variant, sender: str) -> None:
    """A smaller game must not take a seat from someone else."""
    seated = [seat for seat in seats if seat.is_held_by_person]
    if len(seated) > game.seats and any(seat.device != sender for seat in seated):
        raise Refusal("seat_taken", f"{len(seated)} are seated, and that game is for {game.seats}")


def free_color(seats: Iterable[Seat], context: Context) -> Color:
    taken = {seat.color for seat in seats}
    return next(color for color in context.config.colors if color not in taken)


def recolored(match: TableMatch, number: SeatNumber, color: Color) -> TableMatch:
    """If another seat has that colour, the two change colours."""
    old = match.seat(number).color
    seats = tuple(replace(each, color=old) if each.color == color else each for each in match.seats)
    return replace(match, seats=seats).changing_seat(number, color=color)


def with_suffix(name: str, suffix: str) -> str:
    """The name is cut short, if the two would be too long."""
    return f"{name[: MAX_NAME_LENGTH - len(suffix) - 1]} {suffix}"


def named_apart(
    seats: Sequence[Seat], context: Context, newcomer: SeatNumber | None = None
) -> tuple[Seat, ...]:
    """Two people with one name would share their results, so the later to sit gets a number."""
    named, taken = list(seats), set[str]()

    def claim(index: int) -> tuple[bool, bool]:
        return index + 1 == newcomer, not seats[index].is_held_by_person

    for index in sorted(range(len(seats)), key=claim):
        seat = seats[index]
        if seat.is_computer:
            continue
        name = seat.name if seat.named else context.config.name(index + 1)
        numbered = (with_suffix(name, f"({number})") for number in count(2))
        own = name
        while name_key(own) in taken:
            own = next(numbered)
        taken.add(name_key(own))
        named[index] = replace(seat, name=own, named=seat.named or own != name)
    return tuple(named)


def remember_players(table: Table) -> Table:
    """Offer these players again next time. A tournament leaves no trace."""
    match = table.match
    if match.tournament:
        return table
    players = tuple(map(_as_choice, match.seats))
    # After a game for one, the next game for two has the same opponent as before.
    players += table.match_setup.players[len(players) : 2]
    level = next((each.level for each in players if each.level), table.match_setup.level)
    setup = replace(table.match_setup, players=players, level=level)
    people = [seat.name for seat in match.seats if seat.named and not seat.is_computer]
    table = replace(table, match_setup=setup)
    return _with_recent_names(table, [*people, *table.preferences.recent_names])


def rename(table: Table, old: str, new: str | None, context: Context, kind: str) -> Table:
    """Follow a change to the stored results. With no `new` name, the player is forgotten."""

    def is_old(name: str | None, its_kind: str = "human") -> bool:
        return its_kind == kind and name is not None and name_key(name) == name_key(old)

    def in_match(match: TableMatch) -> TableMatch:
        for number, seat in enumerate(match.seats, start=1):
            if seat.named and is_old(seat.name, seat.kind):
                name = new or (computers.COMPUTER_NAME if seat.is_computer else "")
                match = match.changing_seat(number, name=name, named=bool(new))
                match = replace(match, seats=named_apart(match.seats, context, number))
        return match

    players = tuple(
        replace(each, name=new) if is_old(each.name, each.kind) else each
        for each in table.match_setup.players
    )
    table = replace(
        table,
        match=in_match(table.match),
        match_setup=replace(table.match_setup, players=players),
        set_aside=tuple(map(in_match, table.set_aside)),
    )
    names = (new if is_old(name) else name for name in table.preferences.recent_names)
    return _with_recent_names(table, filter(None, names))


def _choice(setup: MatchSetup, number: SeatNumber) -> SeatChoice:
    if number <= len(setup.players):
        return setup.players[number - 1]
    return SeatChoice(setup.players[-1].kind, level=setup.players[-1].level)


def _as_choice(seat: Seat) -> SeatChoice:
    if seat.left or seat.is_held_by_person:
        return SeatChoice()
    name = seat.name if seat.named else None
    return SeatChoice(seat.kind, name, seat.level, None if seat.assigned else seat.device)


def _with_recent_names(table: Table, names: Iterable[str]) -> Table:
    by_key: dict[str, str] = {}
    for name in names:
        by_key.setdefault(name_key(name), name)
    recent = tuple(by_key.values())[:MAX_RECENT_NAMES]
    return replace(table, preferences=replace(table.preferences, recent_names=recent))
