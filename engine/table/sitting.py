"""The acts by which a seat changes hands: sitting down, starting a match, and Free seats."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from glowboard.engine.table import phases
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import computers, seats
from glowboard.engine.table.lineup.rights import Actor
from glowboard.engine.table.match import TABLE, Seat, TableMatch
from glowboard.engine.table.table import Step, Table
from glowboard.games.game import CHANCE
from glowboard.host.picture import Picture
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Join, NewMatch, NewPlayer
from glowboard.protocol.state import SeatNumber
from glowboard.protocol.text import name_key


def join(table: Table, request: Join, actor: Actor, context: Context) -> Table:
    number, match = request.seat, table.match
    if request.shared and request.kind == "computer":
        raise Refusal("bad_input", "a computer's seat cannot be shared")
    old, is_own = match.seat(number), number in actor.rights.owns
    new = _requested(old, request, actor, context)
    is_same = is_own and new.kind == old.kind and _has_same_name(old, new)
    if match.phase in ("setup", "match_over") and not (is_same and (old.named or not new.named)):
        # A newcomer must not inherit the last match's score, so go back to the welcome.
        table = phases.restart(table, context)
        if number > len((match := table.match).seats):
            raise Refusal("bad_input", f"the next game has no seat {number}")
        old = match.seat(number)
    keeps_others = request.shared or is_own or new.is_computer
    own = [each for each in match.numbers if match.seat(each).device == actor.sender]
    others = [] if keeps_others else own
    is_taken = match.is_running and not (actor.facts.is_untouched and (is_own or not old.owner))
    if others and match.is_running and not actor.facts.is_untouched:
        raise Refusal("not_allowed", "the match has begun: change seats after it")
    if is_taken and old.owner and not (new.kind == old.kind and _has_same_name(old, new)):
        raise Refusal("not_allowed", f"{old.name} is playing this match, and keeps that name")
    for other in others:
        left = match.seat(other)
        if not new.named and left.named:
            new = replace(new, name=left.name, named=True)
        match = match.with_seat(other, seats.person(other, left.color, None, context))
        match = match.changing_seat(other, seconds_left=left.seconds_left)
        match = seats.recolored(match, number, left.color)
    if not new.named and old.named and (is_same or is_taken):
        new = replace(new, name=old.name, named=True)
    old = match.seat(number)
    new = replace(new, color=old.color, score=old.score, seconds_left=old.seconds_left)
    new = replace(new, occupied=new.device is None and match.phase != "welcome", place=old.place)
    match = match.with_seat(number, replace(new, stand_in=old.stand_in, steered=old.steered))
    if request.color:
        match = _choosing_color(match, number, request, actor)
    match = replace(match, seats=seats.named_apart(match.seats, context, number))
    return seats.remember_players(replace(table, match=match))


def take_up(table: Table, actor: Actor, number: SeatNumber | None = None) -> Table:
    """When the table's buttons play an empty or freed seat, they become its owner."""
    number = number or table.position.to_move
    seat = table.match.seats[number - 1]
    if actor.owner != TABLE or seat.device or (seat.occupied and not seat.freed):
        return table
    return replace(table, match=table.match.changing_seat(number, occupied=True, freed=False))


def free_seats(table: Table, context: Context) -> Table:
    """In a match the players stay, and may carry on at the buttons or on any phone."""
    match = table.match
    for number, seat in enumerate(match.seats, start=1):
        if seat.is_computer or seat.left or not seat.owner:
            continue
        if match.phase == "welcome":
            match = match.with_seat(number, seats.person(number, seat.color, None, context))
        else:
            match = match.changing_seat(number, device=None, occupied=True, freed=True)
    table = replace(table, match=match, offer=None)
    return table if match.phase != "welcome" else seats.remember_players(table)


def name_seat(table: Table, number: SeatNumber, name: str | None, context: Context) -> Table:
    """Name a player at the table's buttons, from the welcome's menu."""
    seat = seats.person(number, table.match.seat(number).color, name, context)
    line_up = seats.named_apart(table.match.with_seat(number, seat).seats, context, number)
    return seats.remember_players(replace(table, match=replace(table.match, seats=line_up)))


def vacate(table: Table, numbers: Sequence[SeatNumber], context: Context) -> Table:
    """Those who leave stay on the scoreboard of a match that has been played."""
    match = table.match
    for number in numbers:
        if match.phase in ("welcome", "setup"):
            color = match.seat(number).color
            match = match.with_seat(number, seats.person(number, color, None, context))
        else:
            match = match.changing_seat(number, device=None, assigned=False, left=True)
            match = match.changing_seat(number, walked_out=match.phase != "match_over")
    return seats.remember_players(replace(table, match=match))


def play(table: Table, actor: Actor, context: Context) -> Step:
    """Start the match that the welcome offers. Those at the buttons first choose their colours."""
    match = replace(table.match, seats=_taken(_present(table, actor, context), actor, context))
    match = computers.require_ais(match, table.position.variant, context, table.passed_over)
    return phases.next_chooser(replace(table, match=match), 0, context)


def rematch(table: Table, actor: Actor, context: Context) -> Step:
    before = _present(table, actor, context)
    match, position = phases.waiting_match(table.match_setup, before, context)
    # Those who played at the buttons are still there, whoever asks for the rematch.
    kept = [
        replace(seat, occupied=old.occupied and not seat.is_computer and not seat.device)
        for seat, old in zip(
            match.seats, seats.fitted(before, len(match.seats), context), strict=True
        )
    ]
    return phases.start_match(
        table, replace(match, seats=_taken(kept, actor, context)), position, context
    )


def new_match(table: Table, request: NewMatch, actor: Actor, context: Context) -> Step:
    if request.tournament and actor.is_phone:
        raise Refusal("not_allowed", "a guest cannot run a tournament")
    settings = context.config.settings
    game = settings.game if request.game is None else request.game
    options = request.options
    if options is None:
        options = settings.options if game == settings.game else {}
    typed = (request.moves,) if isinstance(request.moves, str) else request.moves or ()
    position = context.opening(game, options, request.first or settings.first, typed)
    variant, count = position.variant, position.variant.seats
    if position.result:
        raise Refusal("illegal_move", "the opening ends the game")
    if request.moves and (variant.is_real_time or CHANCE in position.moved_by):
        raise Refusal("illegal_move", "an opening cannot choose what chance or a tick decides")
    if max(request.first or 1, request.begins or 1) > count:
        raise Refusal("bad_input", f"{variant.title} has no seat {request.begins or request.first}")
    if request.players is not None and len(request.players) != count:
        raise Refusal(
            "bad_input", f"{variant.title} needs {count} players, not {len(request.players)}"
        )
    if request.begins and position.to_move != request.begins:
        first = (request.begins - 1 - position.side_of(position.to_move)) % count + 1
        position = context.opening(game, variant.options, first, position.moves)
    match = TableMatch(
        phase="playing",
        seats=_line_up(table, position, request.players, actor, context),
        game=game,
        options=variant.options,
        games=request.games or context.config.match_length(variant),
        first=position.order[0],
        moves=position.moves,
        clock=settings.clock if request.clock is UNSET else request.clock,
        tournament=request.tournament,
        organizer=request.tournament and actor.sender,
        pace_seconds=request.pace_seconds,
    )
    return phases.start_match(table, match, position, context)


def _requested(old: Seat, request: Join, actor: Actor, context: Context) -> Seat:
    is_own = old.device == actor.sender
    if (request.kind or (old.kind if is_own else "human")) == "computer":
        level = request.level or (old.level if is_own else None) or "best"
        name = request.name or (old.name if is_own and old.is_computer and old.named else None)
        return computers.computer_seat(old.color, level, actor.sender, name, context)
    device = None if request.shared and not actor.is_phone else actor.sender
    return replace(seats.person(request.seat, old.color, request.name, context), device=device)


def _has_same_name(old: Seat, new: Seat) -> bool:
    """Whether the names agree. A name that nobody chose agrees with any other."""
    return not (old.named and new.named) or name_key(old.name) == name_key(new.name)


def _choosing_color(
    match: TableMatch, number: SeatNumber, request: Join, actor: Actor
) -> TableMatch:
    assert request.color
    for other, seat in enumerate(match.seats, start=1):
        is_anothers = (
            other != number and not seat.is_computer and seat.owner not in (None, actor.owner)
        )
        if is_anothers and seat.color == request.color:
            raise Refusal("color_taken", f"{seat.name} has {request.color}")
    return seats.recolored(match, number, request.color)


def _present(table: Table, actor: Actor, context: Context) -> list[Seat]:
    """The match's seats, with those of people who have gone made empty."""
    return [
        seats.person(number, seat.color, None, context)
        if facts.is_gone and not seat.is_computer and seat.owner != actor.owner
        else seat
        for number, seat, facts in zip(
            table.match.numbers, table.match.seats, actor.facts.seats, strict=True
        )
    ]


def _taken(line_up: Sequence[Seat], actor: Actor, context: Context) -> tuple[Seat, ...]:
    """If the actor starts a match without a seat, give them every empty one."""
    if any(seat.device == actor.sender for seat in line_up):
        return tuple(line_up)
    taken = []
    for number, seat in enumerate(line_up, start=1):
        if not (seat.owner or seat.is_computer):
            if actor.is_phone:  # A name that the buttons left there is not this phone's.
                seat = replace(seats.person(number, seat.color, None, context), device=actor.sender)
            else:
                seat = replace(seat, occupied=True)
        taken.append(seat)
    return tuple(taken)


def _line_up(
    table: Table,
    position: Picture,
    players: Sequence[NewPlayer] | None,
    actor: Actor,
    context: Context,
) -> tuple[Seat, ...]:
    before = _present(table, actor, context)
    if not actor.is_control:
        seats.require_room(before, position.variant, actor.sender)
    before = seats.fitted(before, position.variant.seats, context)
    wanted = players or [NewPlayer()] * len(before)
    _make_way_for_computers(before, wanted, actor.sender)
    line_up = [
        _seat(number, old, player, actor, context)
        for number, (old, player) in enumerate(zip(before, wanted, strict=True), start=1)
    ]
    for seat in line_up:
        if seat.is_computer and any(
            each.device == seat.device for each in line_up if each.is_held_by_person
        ):
            raise Refusal("bad_input", f"{seat.device} cannot be both a person and a computer")
    for index, taken in enumerate(_taken(line_up, actor, context)):
        # A phone leaves a seat open for a friend by giving it no device.
        if not (actor.is_phone and wanted[index].device is None):
            line_up[index] = replace(line_up[index], device=taken.device, occupied=taken.occupied)
    return seats.named_apart(_colored(line_up, wanted, context), context)


def _make_way_for_computers(before: list[Seat], wanted: Sequence[NewPlayer], sender: str) -> None:
    """If the sender gives their only seat to a computer or a friend, move them to a free one."""
    own = [
        index
        for index, seat in enumerate(before)
        if seat.is_held_by_person and seat.device == sender
    ]
    if len(own) != 1 or (
        wanted[own[0]].kind != "computer" and wanted[own[0]].device in (UNSET, sender)
    ):
        return
    for index, player in enumerate(wanted):
        is_free = player.kind != "computer" and player.device is UNSET and not player.name
        if (is_free or player.device == sender) and not before[index].is_held_by_person:
            before[index], before[own[0]] = before[own[0]], before[index]
            return


def _seat(number: SeatNumber, old: Seat, player: NewPlayer, actor: Actor, context: Context) -> Seat:
    if old.is_held_by_person:
        entitled = actor.is_control or old.device == actor.sender
        if player.kind != "computer" and player.device in (UNSET, old.device):
            # A program that seats people by device also names them. Others leave a name alone.
            seats_them = player.device == old.device and not actor.is_phone
            given = player.name if entitled or seats_them or not old.named else None
            color, named = player.color or old.color, old.named or bool(given)
            return Seat(given or old.name, color, device=old.device, named=named)
        if not entitled:
            raise Refusal("seat_taken", f"{old.name} has seat {number}")
    color, settings = player.color or context.config.color(number), context.config.settings
    device = None if player.device is UNSET else player.device
    is_opponent = number > 1 and device is None and settings.opponent == "computer"
    if player.kind == "computer" or (player.kind is None and is_opponent):
        level = player.level or settings.level
        return computers.computer_seat(color, level, device, player.name, context)
    return replace(seats.person(number, color, player.name, context), device=device)


def _colored(line_up: list[Seat], wanted: Sequence[NewPlayer], context: Context) -> list[Seat]:
    """A colour that was asked for outranks a seated person's, which outranks a default."""
    asked = [player.color for player in wanted if player.color]
    if twice := [color for color in asked if asked.count(color) > 1]:
        raise Refusal("color_taken", f"two players cannot both be {twice[0]}")
    settled: dict[int, Seat] = {}
    claims = sorted(
        range(len(line_up)),
        key=lambda at: (not wanted[at].color, not line_up[at].is_held_by_person),
    )
    for index in claims:
        seat = line_up[index]
        if any(each.color == seat.color for each in settled.values()):
            seat = replace(seat, color=seats.free_color([*settled.values(), *line_up], context))
        settled[index] = seat
    return [settled[index] for index in range(len(line_up))]
