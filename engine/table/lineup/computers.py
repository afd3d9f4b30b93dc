"""Which AI or bot plays a computer's seat, and under what name."""

from collections.abc import Collection

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.match import Seat, TableMatch
from glowboard.host.loader import Variant
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import Presence
from glowboard.protocol.state import Color, Level

COMPUTER_NAME = "Computer"
COMPUTER_SHORT_NAME = "CPU"
STAND_IN_LEVEL: Level = "medium"


def online(game: Variant, context: Context) -> dict[str, Presence]:
    """The AIs and bots at this table that can play the game."""
    return {
        device: presence
        for device, presence in context.devices()
        if presence.role == "ai" and game.game in presence.games
        if all(need in presence.handles for need in game.needs)
    }


def can_hint(game: Variant, context: Context) -> bool:
    """Whether an AI that gives hints is online. A bot with a name of its own gives none."""
    ais = online(game, context)
    return bool(ais) and any(not presence.name for presence in ais.values())


def computer_seat(
    color: Color, level: Level, device: str | None, name: str | None, context: Context
) -> Seat:
    """With no `device` it is "the computer", and the engine chooses who plays it."""
    presence = context.roster.presence(device or "")
    if device and not name and not (presence and presence.is_own_ai):
        name = context.roster.name_of(device)
    if presence and not presence.levels:
        level = "best"  # Another level would be added to its name, and split its results.
    shown = name or COMPUTER_NAME
    return Seat(shown, color, "computer", device, level, assigned=not device, named=bool(name))


def best_ai(
    game: Variant, level: Level | None, context: Context, passed_over: Collection[str] = ()
) -> str | None:
    """The AI that the settings name, else Glowboard's own, else any that offers the level."""
    ais = online(game, context)

    def rank(device: str) -> tuple[bool, ...]:
        return (
            device in passed_over,
            device != context.config.settings.computer,
            not ais[device].is_own_ai,
            level not in ais[device].levels,
        )

    return min(ais, key=rank, default=None)


def with_ais(
    match: TableMatch, game: Variant, context: Context, passed_over: Collection[str]
) -> TableMatch:
    """Give the best AI online to each seat whose engine-chosen AI is missing or has stalled."""
    for number, seat in enumerate(match.seats, start=1):
        playing = seat.stand_in or (seat.device if seat.assigned else None)
        if not (seat.assigned or seat.stand_in):
            continue
        if playing in passed_over or playing not in online(game, context):
            device = best_ai(game, seat.level, context, passed_over)
            if device and not any(each.device == device for each in match.seats if not each.level):
                field = "stand_in" if seat.stand_in else "device"
                match = match.with_seat(number, replace(seat, **{field: device}))
    return match


def require_ais(
    match: TableMatch, game: Variant, context: Context, passed_over: Collection[str]
) -> TableMatch:
    match = with_ais(match, game, context, passed_over)
    if any(seat.is_computer and seat.device is None for seat in match.seats):
        raise no_computer(match.game)
    return match


def no_computer(game: str) -> Refusal:
    return Refusal("no_computer", f"no computer player that knows {game} is online")
