"""Shortens players' names for small displays, keeping them distinct."""

from glowboard.devices.common.words import to_ascii
from glowboard.protocol.state import Player, State


def short_name(state: State, player: Player, room: int) -> str:
    """The name in `room` characters. If it could be another player's, it ends with the seat."""
    if room < 1:
        return ""
    form = _short_form(state, player, room)
    others = [
        name
        for other in _others(state, player)
        for name in (_ascii_name(other), _short_form(state, other, room))
    ]
    cut = form[:room].rstrip()
    is_shared = any(each[:room].rstrip().casefold() == cut.casefold() for each in others)
    return f"{form[: room - 1]}{player.seat}" if is_shared else cut


def named(template: str, state: State, player: Player, width: int) -> str:
    """Put as much of a name into `{}` as the line has room for."""
    return template.replace("{}", short_name(state, player, width - len(template) + 2), 1)


def named_whole(template: str, state: State, player: Player, width: int) -> str:
    """Like `named`, but the line grows too long rather than cut a word."""
    room = width - len(template) + 2
    needed = len(_short_form(state, player, room))
    return template.replace("{}", short_name(state, player, max(room, needed)), 1)


def _others(state: State, player: Player) -> list[Player]:
    return [each for each in state.players if each.seat != player.seat]


def _ascii_name(player: Player) -> str:
    return to_ascii(player.name).strip()


def _short_form(state: State, player: Player, room: int) -> str:
    """The name; the engine's short name; `P1` for `Player 1`; or `Red` for `Team Red`."""
    name = _ascii_name(player)
    if len(name) <= room:
        return name
    if player.short_name:
        return to_ascii(player.short_name)
    first, *rest = words = name.split() or [""]
    shared = " ".join(map(_ascii_name, _others(state, player))).casefold().split()
    if rest and rest[-1].isdigit() and rest[-1] not in shared:
        return first[0] + rest[-1]
    return next((word for word in words if word.casefold() not in shared), first)
