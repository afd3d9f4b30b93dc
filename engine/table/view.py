"""A table as its devices see it."""

from msgspec.structs import replace

from glowboard.engine.table import menus, play, seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.table import Step, Table
from glowboard.protocol.messages import Event
from glowboard.protocol.state import Highlight, Match, Notice, Player, SeatNumber, State


def state_of(table: Table, context: Context, engine: str, seq: int) -> State:
    match, position = table.match, table.position
    playing = match.phase == "playing"
    choices = position.choices(table.picked) if playing else ()
    hinted = table.hint.cells if table.hint else ()
    notice = table.notice or _absence(table, context)
    status_id, status = ("notice", notice.text) if notice else _status(table)
    return State(
        table=context.config.table,
        engine=engine,
        seq=seq,
        turn=table.turn,
        phase=match.phase,
        game=match.game,
        title=position.game.title,
        options=match.options,
        players=_players(table),
        match=_match(table),
        moves=match.moves,
        last_move=position.ply.last_move,
        to_move=position.to_move if playing else None,
        legal=tuple(position.moves) if playing else (),
        board=position.board,
        pieces=position.pieces,
        cursor=choices[table.cursor] if playing else None,
        picked=table.picked,
        choices=choices,
        highlights=(*position.highlights, *[Highlight(cell, "hint") for cell in hinted]),
        can=_possible(table, context) if playing else (),
        hint_wanted=table.hint_wanted,
        hint=table.hint.words if table.hint else None,
        result=match.result,
        menu=menus.page_of(table, table.menu, context).shown(table.menu) if table.menu else None,
        asleep=table.asleep,
        notice=notice,
        status=status,
        status_id=status_id,
    )


def events_of(step: Step) -> list[Event]:
    """The step's events. All but a move carry the players and the score."""
    return [
        event
        if event.move is not None
        else replace(event, match=_match(step.table), players=_players(step.table))
        for event in step.events
    ]


def _players(table: Table) -> tuple[Player, Player]:
    return _player(table, 1), _player(table, 2)


def _player(table: Table, number: SeatNumber) -> Player:
    seat = table.match.seat(number)
    side = table.position.game.sides[number != table.match.first]
    return Player(
        number,
        seat.name,
        seat.color,
        side,
        seat.score,
        seat.kind,
        seat.device,
        seat.level,
        short_name=seats.COMPUTER_SHORT_NAME if seat.assigned else None,
    )


def _match(table: Table) -> Match:
    match = table.match
    winner = match.leader if match.phase == "match_over" else None
    return Match(match.games, match.number, match.draws, match.first, winner)


def _possible(table: Table, context: Context) -> tuple[str, ...]:
    can = []
    if play.moves_to_undo(table) is not None:
        can.append("undo")
    if play.hint_is_possible(table, context):
        can.append("hint")
    one, two = table.match.seats
    if not (one.is_computer and two.is_computer):
        can.append("resign")
    return tuple(can)


def _absence(table: Table, context: Context) -> Notice | None:
    if table.match.is_running:
        for seat in table.match.seats:
            if seats.is_away(seat, table.match.game, context):
                return Notice("computer_away", f"{seat.name} is away")
    return None


def _status(table: Table) -> tuple[str, str]:
    """The status's id, and its words."""
    match = table.match
    if match.phase == "playing":
        return "to_move", f"{match.seat(table.position.to_move).name} to move"
    if match.phase == "setup":
        return "choose_color", f"{match.seat(match.choosing or 1).name}, choose a colour"
    if match.phase == "match_over":
        if match.leader:
            return "match_won", f"{match.seat(match.leader).name} wins the match"
        return "match_tied", "The match is tied"
    if match.result:
        if match.result.winner:
            return "game_won", f"{match.seat(match.result.winner).name} wins"
        return "game_drawn", "A draw"
    return "welcome", "Welcome"
