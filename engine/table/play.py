"""What happens on the board: the cursor, picks, moves and hints."""

from msgspec.structs import replace

from glowboard.engine.table import clocks, ticking
from glowboard.engine.table.context import Context, is_guest
from glowboard.engine.table.phases import end_game
from glowboard.engine.table.table import Step, SuggestedMove, Table, game_notice
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Button, Suggest
from glowboard.protocol.messages import Event
from glowboard.protocol.state import BACK


def move_for(table: Table, button: Button, sender: str, context: Context) -> str | None:
    """The move that this button makes at once, if any. Controls with no up and down differ."""
    variant, presence = table.position.variant, context.roster.presence(sender)
    has_arrows = is_guest(sender) or sender in table.has_arrows or (presence and presence.arrows)
    return (variant.buttons if has_arrows else variant.three_buttons).get(button)


def step_cursor(table: Table, button: Button) -> Table:
    """Left and right walk through the choices. Up and down go to the nearest in another row."""
    choices, board = table.position.choices(table.picked), table.position.board
    steps = 1 if button in ("right", "down") else -1
    cursor = (table.cursor + steps) % len(choices)
    indices = cell_indices(board.width, board.height)
    if button in ("up", "down") and not board.gravity and choices[table.cursor] in indices:
        row, column = divmod(indices[choices[table.cursor]], board.width)
        distances = [
            (rows, abs(indices[choice] % board.width - column), index)
            for index, choice in enumerate(choices)
            if choice in indices
            if (rows := steps * (indices[choice] // board.width - row) % board.height)
        ]
        cursor = min(distances)[2] if distances else cursor
    return replace(table, cursor=cursor)


def point(table: Table, choice: str, context: Context) -> Table:
    choices = table.position.choices(table.picked)
    if choice not in choices:
        raise Refusal("illegal_move", context.why_not(table.match, (*table.picked, choice)))
    return replace(table, cursor=choices.index(choice))


def pick_at_cursor(table: Table, context: Context) -> Step:
    return pick(table, table.position.choices(table.picked)[table.cursor], context)


def pick(table: Table, choice: str, context: Context) -> Step:
    table = point(table, choice, context)
    position, picked = table.position, table.picked
    if picked and choice == BACK:
        cursor = position.choices(picked[:-1]).index(picked[-1])
        return Step(replace(table, picked=picked[:-1], cursor=cursor))
    picked += (choice,)
    if text := position.move_picked(picked):
        return move(table, text, context)
    return Step(replace(table, picked=picked, cursor=0))


def move(table: Table, text: str, context: Context) -> Step:
    position, _ = context.advance(table.match, table.turn, (text,))
    mover, text = table.position.to_move, position.moves[len(table.match.moves)]
    match = replace(clocks.after_move(table, context.now), moves=position.moves)
    if table.offer or table.declined:
        # To play on is to decline an offer.
        asked = {table.offer.shown.seat} if table.offer else set()
        table = replace(table, declined=(table.declined | asked) - {mover})
    table = table.on_next_turn(match, position, context.now)
    moved = (Event("moved", table.turn, match.game, seat=mover, move=text),)
    return end_game(table, position.result, moved) if position.result else Step(table, moved)


def tick(table: Table, context: Context) -> Step:
    """In real time: take the moves that are due."""
    table = ticking.ticked(table, context)
    return end_game(table, result) if (result := table.position.result) else Step(table)


def noting_fault(before: Table, moved: Step, fault: str) -> Step:
    """Show why a computer could not search for its move, unless that would hide a result."""
    seat = before.match.seat(before.position.to_move)
    if moved.finished or not (seat.is_computer or seat.stand_in):
        return moved
    notice = game_notice(fault, "The computer moved at random")
    return replace(moved, table=replace(moved.table, notice=notice))


def ask_for_hint(table: Table, sender: str) -> Table:
    has_rival = any(seat.kind == "human" and seat.owner != sender for seat in table.match.seats)
    hint_for = sender if is_guest(sender) and has_rival else None
    return replace(table, hint_wanted=True, hint=None, hint_for=hint_for)


def suggest(table: Table, request: Suggest, sender: str, context: Context) -> Table:
    text, fault = request.move, request.fault
    if table.match.phase != "playing":
        raise Refusal("wrong_phase", "no game is being played")
    if is_guest(sender):
        raise Refusal("not_allowed", "a guest cannot give hints")
    if not table.hint_wanted:
        raise Refusal("not_allowed", "no hint is wanted")
    if fault:
        return replace(table, hint_wanted=False, notice=game_notice(fault, "There is no hint"))
    after = context.picture(replace(table.match, moves=(*table.match.moves, text)))
    indices = cell_indices(after.board.width, after.board.height)
    words, cells = after.last_move or text, tuple(filter(indices.__contains__, after.last_picks))
    if cells:
        # The marked cells do not show a pick that is a word, such as a promotion's piece.
        unseen = (pick for pick in after.last_picks if pick not in cells and pick not in words)
        words = " ".join([words, *unseen])
    return replace(table, hint_wanted=False, hint=SuggestedMove(words, cells))
