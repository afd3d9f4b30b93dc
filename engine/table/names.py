"""Telling apart two players who have one name, since they would share their results."""

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.match import Seat
from glowboard.protocol.text import MAX_NAME_LENGTH, name_key


def with_suffix(name: str, suffix: str) -> str:
    """The name is cut short, if the two would be too long."""
    return f"{name[: MAX_NAME_LENGTH - len(suffix) - 1]} {suffix}"


def named_apart(seat: Seat, neighbour: Seat) -> Seat:
    """The second to sit gets a number. A neighbour's forerunner may yet own this game's result."""
    others = (neighbour, neighbour.took_over_from)
    taken = {name_key(each.name) for each in others if each and not each.is_computer}
    if seat.is_computer or name_key(seat.name) not in taken:
        return seat
    numbered = (with_suffix(seat.name, f"({number})") for number in (2, 3, 4))
    name = next(each for each in numbered if name_key(each) not in taken)
    return replace(seat, name=name, named=True)


def pair_named_apart(one: Seat, two: Seat, context: Context) -> tuple[Seat, Seat]:
    """For a new match. A person who holds a seat has first claim to a name."""
    if named_apart(two, one) is two:
        return one, two
    # An unnamed player may have brought the other seat's name from the last match.
    one = one if one.named else replace(one, name=context.config.name(1))
    two = two if two.named else replace(two, name=context.config.name(2))
    if two.is_held_by_person and not one.is_held_by_person:
        return named_apart(one, two), two
    return one, named_apart(two, one)
