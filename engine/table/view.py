"""A table as its devices see it."""

from msgspec.structs import replace

from glowboard.engine.table import clocks, menus, sensing, ticking
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import attendance, computers, rights
from glowboard.engine.table.lineup.attendance import Attendance
from glowboard.engine.table.lineup.seats import with_suffix
from glowboard.engine.table.match import TableMatch
from glowboard.engine.table.menus.machine import brightness_in_focus
from glowboard.engine.table.table import Step, Table
from glowboard.protocol.messages import Event
from glowboard.protocol.state import Highlight, Match, Notice, PhoneHint, Player, SeatNumber, State
from glowboard.protocol.text import name_key


def state_of(table: Table, context: Context, engine: str, seq: int) -> State:
    match, position = table.match, table.position
    playing = match.phase == "playing"
    choices = position.choices(table.picked) if playing else ()
    highlights, hint, phone_hint = position.highlights, None, None
    if table.hint and table.hint_for:
        phone_hint = PhoneHint(table.hint_for, *table.hint)
    elif table.hint:
        hint = table.hint.words
        highlights += tuple(Highlight(cell, "hint") for cell in table.hint.cells)
    found, facts = rights.survey(table, context)
    players = _players(table, found)
    notice = table.notice or _computer_notice(table, found)
    sensed, marks, to_do = sensing.shown(table) if table.sensed else (None, (), None)
    status_id, status = ("notice", notice.text) if notice else _status(table, players, to_do)
    moves, real_time = ticking.shown(table, context.now)
    return State(
        table=context.config.table,
        engine=engine,
        seq=seq,
        turn=table.turn,
        phase=match.phase,
        game=match.game,
        title=position.variant.title,
        options=match.options,
        players=players,
        match=_match(match, facts.counts),
        moves=moves,
        last_move=position.last_move,
        to_move=position.to_move if playing else None,
        legal=tuple(position.legal) if playing else (),
        board=position.board,
        pieces=position.pieces,
        cursor=choices[table.cursor] if playing else None,
        picked=table.picked,
        choices=choices,
        highlights=highlights + marks,
        can=rights.possible(facts) if playing else (),
        hint_wanted=table.hint_wanted,
        hint=hint,
        phone_hint=phone_hint,
        result=match.result,
        menu=menus.page_of(table, table.menu, context).shown(table.menu) if table.menu else None,
        asleep=table.asleep,
        notice=notice,
        status=status,
        status_id=status_id,
        game_status=position.status,
        recent_moves=position.recent,
        clock=clocks.shown(table, context.now),
        paused=table.is_paused,
        rights=rights.published_rights(facts, context.config.controls),
        brightness=brightness_in_focus(table),
        roll=position.roll,
        buttons=position.variant.buttons,
        real_time=real_time,
        best=table.best,
        sound=table.preferences.sound,
        offer=table.offer.shown if table.offer else None,
        sensed=sensed,
    )


def differs(state: State, published: State) -> bool:
    """Whether to publish a state. A clock's time is ignored, since displays count it down."""
    clock, old = state.clock, published.clock
    if clock and old and clock.running and state.turn == published.turn:
        clock = replace(clock, left=old.left)
    return replace(state, seq=published.seq, clock=clock) != published


def events_of(step: Step, context: Context) -> list[Event]:
    """The step's events. All but a move carry the players and the score."""
    table = step.ended or step.table
    return [
        event
        if event.move is not None
        else replace(
            event,
            match=_match(at.match, at.counts),
            players=_players(at, attendance.of_all(at, context)),
        )
        for event in step.events
        for at in [step.table if event.type == "match_started" else table]
    ]


def _players(table: Table, found: list[Attendance]) -> tuple[Player, ...]:
    return tuple([_player(table, number, each) for number, each in enumerate(found, start=1)])


def _player(table: Table, number: SeatNumber, found: Attendance) -> Player:
    match, position = table.match, table.position
    seat, side = match.seats[number - 1], position.order.index(number)
    name, short_name = seat.name, None
    if seat.kind == "computer":
        name, short_name = _computer_names(match, number)
    return Player(
        number,
        name,
        seat.color,
        position.sides[side],
        seat.score,
        seat.kind,
        seat.stand_in or seat.device,
        computers.STAND_IN_LEVEL if seat.stand_in else seat.level,
        short_name,
        position.scores[side] if position.scores else None,
        position.side_pieces[side] if position.side_pieces else None,
        found.away,
        found.idle,
        seat.kind == "human" and not (seat.device or seat.occupied or seat.left),
        seat.place is not None,
    )


def _computer_names(match: TableMatch, number: SeatNumber) -> tuple[str, str | None]:
    """Its name and short name. Two of one name are told apart by level, or else by seat."""
    seat = match.seat(number)
    short_name = None if seat.named else computers.COMPUTER_SHORT_NAME
    levels = [each.level for each in match.seats if name_key(each.name) == name_key(seat.name)]
    if len(levels) == 1:
        return seat.name, short_name
    if len(set(levels)) == len(levels):
        return with_suffix(seat.name, f"({seat.level})"), seat.level
    return with_suffix(seat.name, str(number)), short_name and f"{short_name}{number}"


def _match(match: TableMatch, counts: bool) -> Match:
    winner = match.leader if match.phase == "match_over" else None
    return Match(
        match.games,
        match.number,
        match.draws,
        match.first,
        winner,
        match.tournament,
        match.pace_seconds,
        counts,
        match.ranked,
    )


def _computer_notice(table: Table, found: list[Attendance]) -> Notice | None:
    absent = attendance.absent_computer(table, found)
    if absent is None:
        return None
    name = computers.COMPUTER_NAME if absent[0].stand_in else absent[0].name
    return Notice("computer_away", f"{name} is {'away' if absent[1].away else 'not moving'}")


def _status(
    table: Table, players: tuple[Player, ...], to_do: tuple[str, str] | None
) -> tuple[str, str]:
    """The status's id and words. `to_do` is a status about real pieces that must be moved."""
    match = table.match
    if (match.paused or table.ticking) and table.is_paused:
        return "paused", "Paused"
    if table.ticking:
        return "running", "Go"
    if match.phase == "playing":
        mover = players[table.position.to_move - 1]
        if table.offer:
            offer = table.offer.shown
            asks = "offers a draw" if offer.what == "draw" else "asks to take back"
            return "offer", f"{players[offer.seat - 1].name} {asks}"
        if to_do:
            return to_do
        if mover.away:
            return "away", f"{mover.name} is away"
        if mover.idle:
            return "idle", f"{mover.name} is not moving"
        return "to_move", f"{mover.name} to move"
    if match.phase == "setup":
        return "choose_color", f"{players[(match.choosing or 1) - 1].name}, choose a colour"
    if match.result and len(players) == 1:
        return "game_ended", "Solved" if match.result.winner else "Game over"
    if match.phase == "match_over":
        if match.leader:
            return "match_won", f"{players[match.leader - 1].name} wins the match"
        return "match_tied", "The match is tied"
    if match.result:
        if match.result.winner:
            return "game_won", f"{players[match.result.winner - 1].name} wins"
        return "game_drawn", "A draw"
    return "welcome", "Welcome"
