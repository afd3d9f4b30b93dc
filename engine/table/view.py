"""A table as its devices see it."""

from glowboard.engine.table import menus, play, seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.table import Table
from glowboard.engine.table.view_match import match_of, players_of
from glowboard.protocol.state import Highlight, Notice, State


def state_of(table: Table, context: Context, engine: str, seq: int) -> State:
    match, situation = table.match, table.situation
    playing = match.phase == "playing"
    choices = situation.choices(table.picked) if playing else ()
    hinted = table.hint.cells if table.hint else ()
    notice = table.notice or _absence(table, context)
    return State(
        table=context.house.table,
        engine=engine,
        seq=seq,
        turn=table.turn,
        phase=match.phase,
        game=match.game,
        title=situation.game.title,
        options=match.options,
        players=players_of(table),
        match=match_of(table),
        moves=match.moves,
        last_move=situation.trail.last_move,
        to_move=situation.to_move if playing else None,
        legal=tuple(situation.moves) if playing else (),
        board=situation.board,
        pieces=situation.pieces,
        cursor=choices[table.cursor] if playing else None,
        picked=table.picked,
        choices=choices,
        highlights=(*situation.highlights, *[Highlight(cell, "hint") for cell in hinted]),
        can=_possible(table, context) if playing else (),
        hint_wanted=table.hint_wanted,
        hint=table.hint.words if table.hint else None,
        result=match.result,
        menu=menus.page_of(table, table.menu, context).shown(table.menu) if table.menu else None,
        asleep=table.asleep,
        notice=notice,
        status=notice.text if notice else _status(table),
    )


def _possible(table: Table, context: Context) -> tuple[str, ...]:
    can = []
    if play.undo_reach(table) is not None:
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


def _status(table: Table) -> str:
    match = table.match
    if match.phase == "playing":
        return f"{match.seat(table.situation.to_move).name} to move"
    if match.phase == "setup":
        return f"{match.seat(match.choosing or 1).name}, choose a colour"
    if match.phase == "match_over":
        leader = match.leader
        return f"{match.seat(leader).name} wins the match" if leader else "The match is tied"
    if match.result:
        winner = match.result.winner
        return f"{match.seat(winner).name} wins" if winner else "A draw"
    return "Welcome"
