"""The course of a match: welcome, setup, its games, and its end."""

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.game_adapter import GamePosition, set_up
from glowboard.engine.table.match import SEATS, MatchSetup, Seat, TableMatch
from glowboard.engine.table.seats import computer_seat, require_ais, with_ais
from glowboard.engine.table.table import OpenMenu, Step, Table
from glowboard.protocol.messages import Event
from glowboard.protocol.state import Color, Result, SeatNumber, other_seat


def waiting_match(
    setup: MatchSetup, before: tuple[Seat, Seat], context: Context
) -> tuple[TableMatch, GamePosition]:
    """The match that the welcome offers. Held seats and colours carry over."""

    def seat(number: SeatNumber) -> Seat:
        old = before[number - 1]
        if old.is_held_by_person:
            return replace(old, score=0)
        if number in setup.computers:
            return computer_seat(old.color, setup.level)
        return Seat(context.config.name(number), old.color)

    game, options, first = setup.game, setup.options, setup.first
    position, _ = set_up(context.library, game, options, first)
    return TableMatch("welcome", (seat(1), seat(2)), game, options, setup.games, first), position


def restart(table: Table, context: Context) -> Table:
    match, position = waiting_match(table.match_setup, table.match.seats, context)
    return with_home_menu(table.on_next_turn(match, position, context.now))


def with_home_menu(table: Table, focus: str | None = None) -> Table:
    """Close whatever menu is open, leaving the one that belongs to the phase."""
    match table.match.phase:
        case "welcome":
            return replace(table, menu=OpenMenu("welcome", focus))
        case "setup":
            return replace(table, menu=OpenMenu("color"))
    return replace(table, menu=None)


def begin_choosing_colors(table: Table, context: Context) -> Step:
    return _next_chooser(replace(table, match=require_ais(table.match, context)), 0, context)


def cancel_choosing_colors(table: Table) -> Table:
    match = replace(table.match, phase="welcome", choosing=None)
    for number in SEATS:
        if (seat := match.seat(number)).assigned:
            match = match.with_seat(number, replace(seat, device=None))
    return with_home_menu(replace(table, match=match))


def choose_color(table: Table, number: SeatNumber, color: Color, context: Context) -> Step:
    match = table.match
    seat, neighbour = match.seat(number), match.seat(other_seat(number))
    if color == neighbour.color:
        match = match.with_seat(other_seat(number), replace(neighbour, color=seat.color))
    match = match.with_seat(number, replace(seat, color=color))
    return _next_chooser(replace(table, match=match), number, context)


def _next_chooser(table: Table, after: int, context: Context) -> Step:
    match = table.match
    people = [number for number in SEATS[after:] if not match.seat(number).is_computer]
    if people and context.config.settings.choose_colors:
        match = replace(match, phase="setup", choosing=people[0])
        return Step(with_home_menu(replace(table, match=match)))
    return start_match(table, match, table.position, context)


def start_match(table: Table, match: TableMatch, position: GamePosition, context: Context) -> Step:
    match = replace(with_ais(match, context), phase="playing", choosing=None)
    table = with_home_menu(table.on_next_turn(match, position, context.now))
    return Step(table, (_event("match_started", table),))


def next_game(table: Table, context: Context) -> Table:
    match = table.match
    first = other_seat(match.first)
    position, _ = set_up(context.library, match.game, match.options, first)
    match = replace(
        match, phase="playing", first=first, number=match.number + 1, moves=(), result=None
    )
    return table.on_next_turn(match, position, context.now)


def end_game(table: Table, result: Result, events: tuple[Event, ...] = ()) -> Step:
    """Score the game that has just ended on this turn."""
    match = table.match
    if result.winner is None:
        match = replace(match, draws=match.draws + 1)
    else:
        winner = match.seat(result.winner)
        match = match.with_seat(result.winner, replace(winner, score=winner.score + 1))
    is_last = match.number >= match.games
    match = replace(match, phase="match_over" if is_last else "game_over", result=result)
    table = replace(table, match=match)
    events += (replace(_event("game_over", table), winner=result.winner, result=result),)
    if is_last:
        events += (replace(_event("match_over", table), winner=match.leader),)
    return Step(table, events, finished=match)


def _event(kind: str, table: Table) -> Event:
    return Event(kind, table.turn, table.match.game)
