"""What happens on the board: the cursor, picks, moves, undo, resignation and hints."""

from msgspec.structs import replace

from glowboard.engine.table import seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SEATS, Seat
from glowboard.engine.table.phases import end_game
from glowboard.engine.table.table import Step, SuggestedMove, Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import Event
from glowboard.protocol.state import BACK, Result, SeatNumber, other_seat


def step_cursor(table: Table, steps: int, sender: str, context: Context) -> Table:
    table = _claim_turn(table, sender, context)
    count = len(table.position.choices(table.picked))
    return replace(table, cursor=(table.cursor + steps) % count)


def point(table: Table, choice: str, sender: str, context: Context) -> Table:
    table = _claim_turn(table, sender, context)
    choices = table.position.choices(table.picked)
    if choice not in choices:
        raise Refusal("illegal_move", table.position.why_not(choice))
    return replace(table, cursor=choices.index(choice))


def pick_at_cursor(table: Table, sender: str, context: Context) -> Step:
    return pick(table, table.position.choices(table.picked)[table.cursor], sender, context)


def pick(table: Table, choice: str, sender: str, context: Context) -> Step:
    table = point(table, choice, sender, context)
    position, picked = table.position, table.picked
    if picked and choice == BACK:
        cursor = position.choices(picked[:-1]).index(picked[-1])
        return Step(replace(table, picked=picked[:-1], cursor=cursor))
    picked += (choice,)
    if picked in position.paths:
        return _play(table, position.paths[picked], context)
    return Step(replace(table, picked=picked, cursor=0))


def move(table: Table, text: str, sender: str, context: Context) -> Step:
    table = _claim_turn(table, sender, context)
    return _play(table, table.position.legal_text(text), context)


def _play(table: Table, text: str, context: Context) -> Step:
    mover, position = table.position.to_move, table.position.after(text)
    match = replace(table.match, moves=(*table.match.moves, text))
    table = table.on_next_turn(match, position, context.now)
    moved = (Event("moved", table.turn, match.game, seat=mover, move=text),)
    return end_game(table, position.result, moved) if position.result else Step(table, moved)


def moves_to_undo(table: Table) -> tuple[int, Seat] | None:
    """How many moves an undo takes back, and whose the earliest is. None if there are none."""
    match = table.match
    against_computer = match.seats[0].is_computer != match.seats[1].is_computer
    for count, number in enumerate(table.position.movers(), start=1):
        if not (against_computer and match.seat(number).is_computer):
            return count, match.seat(number)
    return None


def may_undo(table: Table, sender: str) -> bool:
    reach = moves_to_undo(table)
    return reach is not None and (not reach[1].is_held_by_person or reach[1].device == sender)


def undo(table: Table, sender: str, context: Context) -> Table:
    _require_playing(table)
    seats.require_manager(table.match, sender, context)
    reach = moves_to_undo(table)
    if reach is None:
        raise Refusal("not_allowed", "there is no move to take back")
    count, mover = reach
    if not may_undo(table, sender):
        raise Refusal("not_allowed", f"only {mover.name} can take that move back")
    match = replace(table.match, moves=table.match.moves[:-count])
    return table.on_next_turn(match, table.position.rewound(count), context.now)


def resigning_seat(table: Table, sender: str) -> SeatNumber | None:
    shared = [number for number in SEATS if table.match.seat(number).is_shared]
    own = seats.held_by(table.match, sender) or shared
    return table.position.to_move if len(own) == 2 else own[0] if own else None


def resign(table: Table, sender: str, context: Context) -> Step:
    _require_playing(table)
    number = resigning_seat(table, sender)
    if number is None:
        raise Refusal("not_allowed", "you play no seat")
    table = table.on_next_turn(table.match, table.position, context.now)
    return end_game(table, Result(other_seat(number), "resigned"))


def hint_is_possible(table: Table, context: Context) -> bool:
    to_move = table.match.seat(table.position.to_move)
    return not to_move.is_computer and context.find_ai(table.match.game) is not None


def ask_hint(table: Table, context: Context) -> Table:
    _require_playing(table)
    if table.match.seat(table.position.to_move).is_computer:
        raise Refusal("not_your_turn", "it is the computer's turn")
    if not hint_is_possible(table, context):
        raise seats.no_computer(table.match.game)
    return replace(table, hint_wanted=True, hint=None)


def suggest(table: Table, text: str, sender: str) -> Table:
    _require_playing(table)
    if "/" in sender:
        raise Refusal("not_allowed", "a guest cannot give hints")
    if not table.hint_wanted:
        raise Refusal("not_allowed", "no hint is wanted")
    hint = SuggestedMove(*table.position.describe(table.position.legal_text(text)))
    return replace(table, hint_wanted=False, hint=hint)


def _claim_turn(table: Table, sender: str, context: Context) -> Table:
    _require_playing(table)
    return seats.claim_turn(table, sender, context)


def _require_playing(table: Table) -> None:
    if table.match.phase != "playing":
        raise Refusal("wrong_phase", f"no game is being played: the phase is {table.match.phase}")
