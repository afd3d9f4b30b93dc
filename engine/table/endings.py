"""Ending a game without a move: by resigning, walking out, a claim or the clock."""

from collections.abc import Sequence

from msgspec.structs import replace

from glowboard.engine.table import clocks, phases, sitting, ticking
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import computers
from glowboard.engine.table.lineup.rights import Actor, refusal_of
from glowboard.engine.table.table import Step, Table, then
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Resign
from glowboard.protocol.messages import Event
from glowboard.protocol.state import Notice, Result, SeatNumber, places_by, winner_of
from glowboard.protocol.text import plain

CALLED_OFF = Notice("called_off", "Called off: no result")


def resign(table: Table, request: Resign, actor: Actor, context: Context) -> Step:
    """Give up the sender's own game, or claim that of a player who has gone."""
    match, rights = table.match, actor.rights
    number = request.seat or rights.resigns or rights.forfeits
    if number is None or match.phase != "playing":
        raise refusal_of("resign", actor, table)
    seat, is_organizer = match.seat(number), actor.sender == match.organizer
    if seat.place:
        raise Refusal("not_allowed", f"{seat.name} is out of this game already")
    if number in rights.owns:
        return _drop_out(table, [number], "resigned", f"{seat.name} resigned", context)
    if not (number == rights.forfeits or (is_organizer and seat.is_computer)):
        raise Refusal("not_allowed", f"only {seat.name} can resign for {seat.name}")
    words = plain(request.reason or "") if is_organizer else ""
    reason = "time" if clocks.is_out_of_time(table, number, context.now) else "forfeit"
    return _drop_out(table, [number], reason, words or f"{seat.name} stopped playing", context)


def run_out_of_time(table: Table, context: Context) -> Step:
    number = table.position.to_move
    words = f"{table.match.seat(number).name} ran out of time"
    return _drop_out(table, [number], "time", words, context)


def leave(table: Table, seat: SeatNumber | None, actor: Actor, context: Context) -> Step:
    """Give up seats, which ends the match. With three or more, the others finish this game."""
    if seat and seat not in actor.rights.owns:
        raise Refusal("not_allowed", f"seat {seat} is not yours")
    match, numbers = table.match, [seat] if seat else actor.rights.owns
    after = sitting.vacate(table, numbers, context)
    if match.phase in ("welcome", "match_over"):
        return Step(after)
    if match.phase == "game_over":
        after = after.on_next_turn(
            replace(after.match, phase="match_over"), after.position, context.now
        )
        over = Event("match_over", after.turn, match.game, winner=after.match.leader)
        return Step(after, (over,))
    playing = [number for number in numbers if not match.seat(number).place]
    if match.phase == "playing" and not playing:
        return Step(after)
    # Leaving someone who shares the same phone also counts as walking out on them.
    leaves_partner = seat and any(
        not match.seat(each).place for each in actor.rights.owns if each != seat
    )
    if match.phase == "playing" and (actor.rights.on_leave or (leaves_partner and table.counts)):
        return _drop_out(after, playing, "forfeit", _who_left(table, playing), context)
    return Step(_called_off(after, context))


def stop(table: Table, actor: Actor, context: Context) -> Step:
    walked = walk_out(table, actor, context)
    if walked.finished:
        notice = (
            Notice("called_off", walked.finished.result.text or "")
            if walked.finished.result
            else None
        )
        return then(walked, replace(phases.restart(walked.table, context), notice=notice))
    return Step(_called_off(table, context))


def walk_out(table: Table, actor: Actor, context: Context) -> Step:
    """A player who stops or replaces a match against other people loses its current game."""
    if not actor.rights.on_stop:
        return Step(table)
    playing = [number for number in actor.rights.owns if not table.match.seat(number).place]
    last = replace(table, match=replace(table.match, games=table.match.number))
    return _drop_out(last, playing, "forfeit", _who_left(table, playing), context, plays_on=False)


def _who_left(table: Table, numbers: Sequence[SeatNumber]) -> str:
    return f"{' and '.join(table.match.seat(number).name for number in numbers)} left"


def _called_off(table: Table, context: Context) -> Table:
    notice = CALLED_OFF if table.match.phase == "playing" else None
    return replace(phases.restart(table, context), notice=notice)


def _drop_out(
    table: Table,
    numbers: Sequence[SeatNumber],
    reason: str,
    words: str,
    context: Context,
    plays_on: bool = True,
) -> Step:
    """Place these seats below all who are still in. If the game goes on, an AI moves for them."""
    if not table.counts:
        return Step(_called_off(table, context))
    table = ticking.saved_up(table)
    match, position = clocks.charged(table, context.now), table.position
    rest = [each for each in match.numbers if not (match.seat(each).place or each in numbers)]
    if len(match.seats) <= 2:
        is_spared = len(numbers) == 1 and numbers[0] in position.spared
        places = places_by([each in numbers and not is_spared for each in match.numbers])
        result = Result(winner_of(places) if rest else None, reason, (), words, places)
        return phases.end_game(table.on_next_turn(match, position, context.now), result)
    has_people = match.is_between_computers or any(
        not match.seat(each).is_computer for each in rest
    )
    stand_in = None
    if plays_on and has_people and len(rest) > 1:
        level = computers.STAND_IN_LEVEL
        stand_in = computers.best_ai(position.variant, level, context, table.passed_over)
    for number in numbers:
        match = match.changing_seat(number, place=len(rest) + 1, stand_in=stand_in)
    table = table.on_next_turn(match, position, context.now)
    if stand_in:
        return Step(replace(table, notice=Notice("out", f"{words}. The computer plays on")))
    return phases.end_game(table, Result(None, reason, (), words, (1,) * len(match.seats)))
