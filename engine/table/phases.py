"""The course of a match: welcome, setup, its games, and its end."""

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.game_adapter import Situation, set_up
from glowboard.engine.table.match import SEATS, Choices, Match, Seat
from glowboard.engine.table.seats import computer_seat, require_ais, with_ais
from glowboard.engine.table.table import OpenMenu, Step, Table
from glowboard.engine.table.view_match import match_of, players_of
from glowboard.protocol.messages import Event
from glowboard.protocol.state import Color, Result, SeatNumber, other_seat


def waiting_match(
    choices: Choices, before: tuple[Seat, Seat], context: Context
) -> tuple[Match, Situation]:
    """The match that the welcome offers. Held seats and colours carry over."""

    def seat(number: SeatNumber) -> Seat:
        old = before[number - 1]
        if old.is_held_by_person:
            return replace(old, score=0)
        if number in choices.computers:
            return computer_seat(old.color, choices.level)
        return Seat(context.house.name(number), old.color)

    game, options, first = choices.game, choices.options, choices.first
    situation, _ = set_up(context.library, game, options, first)
    return Match("welcome", (seat(1), seat(2)), game, options, choices.games, first), situation


def restart(table: Table, context: Context) -> Table:
    match, situation = waiting_match(table.choices, table.match.seats, context)
    return with_home_menu(table.on_next_turn(match, situation, context.now))


def with_home_menu(table: Table, focus: str | None = None) -> Table:
    """Close whatever menu is open, leaving the one that belongs to the phase."""
    match table.match.phase:
        case "welcome":
            return replace(table, menu=OpenMenu("welcome", focus))
        case "setup":
            return replace(table, menu=OpenMenu("color"))
    return replace(table, menu=None)


def begin_setup(table: Table, context: Context) -> Step:
    return _next_chooser(replace(table, match=require_ais(table.match, context)), 0, context)


def cancel_setup(table: Table) -> Table:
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
    if people and context.house.settings.choose_colors:
        match = replace(match, phase="setup", choosing=people[0])
        return Step(with_home_menu(replace(table, match=match)))
    return start_match(table, match, table.situation, context)


def start_match(table: Table, match: Match, situation: Situation, context: Context) -> Step:
    match = replace(with_ais(match, context), phase="playing", choosing=None)
    table = with_home_menu(table.on_next_turn(match, situation, context.now))
    return Step(table, (_summary("match_started", table),))


def next_game(table: Table, context: Context) -> Table:
    match = table.match
    first = other_seat(match.first)
    situation, _ = set_up(context.library, match.game, match.options, first)
    match = replace(
        match, phase="playing", first=first, number=match.number + 1, moves=(), result=None
    )
    return table.on_next_turn(match, situation, context.now)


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
    events += (replace(_summary("game_over", table), winner=result.winner, result=result),)
    if is_last:
        events += (replace(_summary("match_over", table), winner=match.leader),)
    return Step(table, events, finished=match)


def _summary(kind: str, table: Table) -> Event:
    return Event(
        kind, table.turn, table.match.game, match=match_of(table), players=players_of(table)
    )
