"""Who sits where, and who may do what."""

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SEATS, Seat, TableMatch
from glowboard.engine.table.table import Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Join
from glowboard.protocol.state import COLORS, Color, Level, SeatNumber, other_seat

COMPUTER_NAME = "Computer"
COMPUTER_SHORT_NAME = "CPU"
DEFAULT_COLORS: tuple[Color, Color] = ("red", "green")
SILENCE_SECONDS = 300
GRACE_SECONDS = 60


def shared_seat(number: SeatNumber, before: Seat, context: Context) -> Seat:
    return Seat(context.config.name(number), before.color, score=before.score)


def computer_seat(color: Color, level: Level) -> Seat:
    return Seat(COMPUTER_NAME, color, "computer", level=level, assigned=True)


def free_color(taken: Color) -> Color:
    return next(color for color in COLORS if color != taken)


def held_by(match: TableMatch, sender: str) -> list[SeatNumber]:
    return [number for number in SEATS if match.seat(number).device == sender]


def any_held_by_person(match: TableMatch) -> bool:
    return any(seat.is_held_by_person for seat in match.seats)


def seconds_offline(table: Table, number: SeatNumber, context: Context) -> float:
    """How long a seat's holder has been gone; negative while it is there."""
    heard_at = table.holders_heard_at[number - 1]
    since = context.roster.offline_since(table.match.seat(number).device or "")
    return context.now - (heard_at + SILENCE_SECONDS if since is None else max(since, heard_at))


def has_lapsed(table: Table, number: SeatNumber, context: Context) -> bool:
    held = table.match.seat(number).is_held_by_person
    return held and seconds_offline(table, number, context) >= GRACE_SECONDS


def is_away(seat: Seat, game: str, context: Context) -> bool:
    """Whether a computer seat lacks its AI. A bot that never had a presence is not missed."""
    if not seat.is_computer or seat.device is None:
        return False
    if seat.assigned:
        return seat.device not in context.ais(game)
    has_presence = context.roster.offline_since(seat.device) is not None
    return has_presence and not context.roster.is_online(seat.device)


def may_manage(match: TableMatch, sender: str, context: Context) -> bool:
    """Whether the sender may start a new match, undo or open the menu."""
    if match.is_running and any_held_by_person(match):
        return context.is_control(sender) or bool(held_by(match, sender))
    return True


def require_manager(match: TableMatch, sender: str, context: Context) -> None:
    if not may_manage(match, sender, context):
        raise Refusal("not_allowed", "only the players and the table's own controls can do that")


def claim_turn(table: Table, sender: str, context: Context) -> Table:
    """Check that the sender plays the seat to move, freeing it if its holder has lapsed."""
    match, number = table.match, table.position.to_move
    seat = match.seat(number)
    if seat.device == sender:
        return table
    if match.seat(other_seat(number)).device != sender:
        if seat.is_shared:
            return table
        if has_lapsed(table, number, context):
            return free(table, [number], context)
    raise Refusal("not_your_turn", f"it is {seat.name}'s turn")


def free(table: Table, numbers: list[SeatNumber], context: Context) -> Table:
    match = table.match
    for number in numbers:
        match = match.with_seat(number, shared_seat(number, match.seat(number), context))
    return replace(table, match=match)


def leave(table: Table, sender: str, context: Context) -> Table:
    if numbers := held_by(table.match, sender):
        return free(table, numbers, context)
    raise Refusal("not_allowed", "you hold no seat")


def join(table: Table, request: Join, sender: str, context: Context) -> Table:
    number, other = request.seat, other_seat(request.seat)
    seat, neighbour = table.match.seat(number), table.match.seat(other)
    if seat.device != sender:
        _require_vacant(table, number, context)
        seat = shared_seat(number, seat, context)
    if request.color == neighbour.color:
        raise Refusal("color_taken", f"{neighbour.name} has {request.color}")
    kind = request.kind or seat.kind
    computer = kind == "computer"
    default_name = COMPUTER_NAME if computer else context.config.name(number)
    seat = Seat(
        name=request.name or (seat.name if kind == seat.kind else default_name),
        color=request.color or seat.color,
        kind=kind,
        device=sender,
        level=(request.level or seat.level or "best") if computer else None,
        score=seat.score,
    )
    if neighbour.device == sender and not (computer and neighbour.is_computer):
        table = free(table, [other], context)
    return replace(table, match=table.match.with_seat(number, seat))


def _require_vacant(table: Table, number: SeatNumber, context: Context) -> None:
    seat = table.match.seat(number)
    if seat.is_computer:
        away = is_away(seat, table.match.game, context)
        taken = table.match.is_running and not away and seconds_offline(table, number, context) < 0
    else:
        taken = seat.is_held_by_person and not has_lapsed(table, number, context)
    if taken:
        raise Refusal("seat_taken", f"{seat.name} has seat {number}")


def with_ais(match: TableMatch, context: Context) -> TableMatch:
    """Give each computer seat that lacks its AI to an online one, where there is one."""
    for number in SEATS:
        seat = match.seat(number)
        lacking = seat.assigned and (seat.device is None or is_away(seat, match.game, context))
        if lacking and (device := context.find_ai(match.game, seat.level)):
            match = match.with_seat(number, replace(seat, device=device))
    return match


def no_computer(game: str) -> Refusal:
    return Refusal("no_computer", f"no computer player that knows {game} is online")


def require_ais(match: TableMatch, context: Context) -> TableMatch:
    match = with_ais(match, context)
    if any(seat.is_computer and seat.device is None for seat in match.seats):
        raise no_computer(match.game)
    return match
