"""The course of a match: the welcome, the colours, its games, and its end."""

from collections.abc import Sequence

from msgspec.structs import replace

from glowboard.engine.table import clocks, ticking
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import computers, seats
from glowboard.engine.table.match import TABLE, MatchSetup, Seat, TableMatch
from glowboard.engine.table.table import OpenMenu, Step, Table
from glowboard.host.picture import Picture
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import Event
from glowboard.protocol.state import Result, places_by, winner_of


def waiting_match(
    setup: MatchSetup, before: Sequence[Seat], context: Context
) -> tuple[TableMatch, Picture]:
    """The match that the welcome offers."""
    position = context.opening(setup.game, setup.options, setup.first)
    line_up, first = seats.offered(setup, position.variant, before, context), position.order[0]
    match = TableMatch(
        "welcome", line_up, setup.game, setup.options, setup.games, first, clock=setup.clock
    )
    return clocks.reset(match), position


def restart(table: Table, context: Context) -> Table:
    match, position = waiting_match(table.match_setup, table.match.seats, context)
    return with_home_menu(table.on_next_turn(match, position, context.now))


def with_home_menu(table: Table, focus: str | None = None) -> Table:
    """Close whatever menu is open, leaving the one that belongs to the phase or to an offer."""
    match, asked = table.match, table.offer.shown.waiting if table.offer else ()
    if match.phase == "welcome":
        return replace(table, menu=OpenMenu("welcome", focus))
    if match.phase == "setup":
        return replace(table, menu=OpenMenu("color"))
    asks_the_table = any(match.seat(number).owner == TABLE for number in asked)
    return replace(table, menu=OpenMenu("offer") if asks_the_table else None)


def next_chooser(table: Table, after: int, context: Context) -> Step:
    """Ask the next player at the buttons for a colour. After the last, start the match."""
    match = table.match
    people = [number for number in match.numbers[after:] if match.seat(number).owner == TABLE]
    if people and context.config.settings.choose_colors:
        match = replace(match, phase="setup", choosing=people[0])
        return Step(with_home_menu(replace(table, match=match)))
    return start_match(table, match, table.position, context)


def start_match(table: Table, match: TableMatch, position: Picture, context: Context) -> Step:
    match = computers.require_ais(match, position.variant, context, table.passed_over)
    table = with_home_menu(_start_game(table, replace(match, choosing=None), position, context))
    if not match.tournament:
        setup = replace(
            table.match_setup,
            game=match.game,
            options=match.options,
            games=match.games,
            first=match.first,
            clock=match.clock,
        )
        table = seats.remember_players(replace(table, match_setup=setup))
    return Step(table, (Event("match_started", table.turn, match.game),))


def next_game(table: Table, context: Context) -> Table:
    """The next seat begins, and those who dropped out of the last game are in again."""
    match = table.match
    line_up = tuple(replace(seat, place=None, stand_in=None, steered=False) for seat in match.seats)
    first, number = match.first % len(line_up) + 1, match.number + 1
    match = replace(match, seats=line_up, first=first, number=number, moves=(), result=None)
    return _start_game(table, match, context.picture(match), context)


def end_game(table: Table, result: Result, events: tuple[Event, ...] = ()) -> Step:
    """Score the game that has just ended on this turn. Those who dropped out keep their places."""
    table = replace(ticking.saved_up(table), ticking=None)
    match = table.match
    if any(seat.place for seat in match.seats):
        ranks = zip([seat.place or 0 for seat in match.seats], result.places, strict=True)
        places = places_by(list(ranks))
        result = replace(result, places=places, winner=winner_of(places))
    if result.winner:
        match = match.changing_seat(result.winner, score=match.seat(result.winner).score + 1)
    is_last = match.number >= match.games or any(seat.left for seat in match.seats)
    match = replace(
        match,
        phase="match_over" if is_last else "game_over",
        result=result,
        draws=match.draws + (result.winner is None and len(match.seats) > 1),
        ranked=match.ranked and table.counts,
        points=table.position.points,
    )
    asks_about_it = table.menu is not None and table.menu.name == "resign"
    table = replace(table, match=match, menu=None if asks_about_it else table.menu)
    events += (Event("game_over", table.turn, match.game, winner=result.winner, result=result),)
    if is_last:
        events += (Event("match_over", table.turn, match.game, winner=match.leader),)
    return Step(table, events, finished=match)


def _start_game(table: Table, match: TableMatch, position: Picture, context: Context) -> Table:
    is_set = bool(match.moves) or position.variant.from_set_position
    ranked = not (is_set or match.tournament)
    match = replace(match, phase="playing", ranked=ranked, points=None)
    if position.is_chance:
        position, _ = context.advance(match, table.turn)
        match = replace(match, moves=(*match.moves, *position.added))
        if position.result:
            raise Refusal("illegal_move", "chance has ended the game before it began")
    is_real_time = position.variant.is_real_time
    match = replace(match, opening=len(match.moves), clock=None if is_real_time else match.clock)
    table = table.on_next_turn(clocks.reset(match), position, context.now)
    return ticking.begun(replace(table, declined=frozenset()))
