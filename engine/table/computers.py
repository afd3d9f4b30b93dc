"""Which AI or bot plays a computer seat, and under what name."""

from collections.abc import Collection

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SEATS, Seat, TableMatch
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import Presence
from glowboard.protocol.state import Color, Level

COMPUTER_NAME = "Computer"
COMPUTER_SHORT_NAME = "CPU"


def online(game: str, context: Context) -> dict[str, Presence]:
    """The AIs and bots that offer the game at this table."""
    return {
        device: presence
        for device, presence in context.devices()
        if presence.role == "ai" and game in presence.games
    }


def can_hint(game: str, context: Context) -> bool:
    """A bot with a name of its own only plays."""
    ais = online(game, context)
    return bool(ais) and any(not presence.name for presence in ais.values())


def bots(game: str, context: Context) -> list[str]:
    return [device for device, each in online(game, context).items() if not each.is_own_ai]


def computer_seat(
    color: Color, level: Level, device: str | None, name: str | None, context: Context
) -> Seat:
    """With no `device` it is "the computer", and the engine chooses who plays it."""
    presence = context.roster.presence(device or "")
    if device and not name and not (presence and presence.is_own_ai):
        name = context.roster.name_of(device)
    return Seat(
        name or COMPUTER_NAME,
        color,
        "computer",
        device,
        level,
        assigned=not device,
        named=bool(name),
    )


def best_ai(
    game: str, level: Level | None, context: Context, passed_over: Collection[str] = ()
) -> str | None:
    """The one that the settings name, else Glowboard's own, else any that offers the level."""
    ais = online(game, context)

    def rank(device: str) -> tuple[bool, ...]:
        return (
            device in passed_over,
            device != context.config.settings.computer,
            not ais[device].is_own_ai,
            level not in ais[device].levels,
        )

    return min(ais, key=rank, default=None)


def with_ais(match: TableMatch, context: Context, passed_over: Collection[str]) -> TableMatch:
    """Give each computer seat that lacks a working AI to the best one online, if there is one."""
    for number in SEATS:
        seat = match.seat(number)
        if not seat.assigned:
            continue
        lacking = seat.device in passed_over or seat.device not in online(match.game, context)
        device = best_ai(match.game, seat.level, context, passed_over) if lacking else None
        if device and not any(
            each.device == device for each in match.seats if not each.is_computer
        ):
            match = match.with_seat(number, replace(seat, device=device))
    return match


def require_ais(match: TableMatch, context: Context, passed_over: Collection[str]) -> TableMatch:
    match = with_ais(match, context, passed_over)
    if any(seat.is_computer and seat.device is None for seat in match.seats):
        raise no_computer(match.game)
    return match


def no_computer(game: str) -> Refusal:
    return Refusal("no_computer", f"no computer player that knows {game} is online")
