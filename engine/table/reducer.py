"""One input's effect on a table: `(table, input, now) -> step`, or a `Refusal`."""

from msgspec.structs import replace

from glowboard.engine.table import menus, phases, play, seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import Seat
from glowboard.engine.table.menus.page import open_for
from glowboard.engine.table.menus.phone import show_code
from glowboard.engine.table.new_match import new_match
from glowboard.engine.table.table import Step, Table
from glowboard.protocol import inputs
from glowboard.protocol.errors import Refusal


def apply(table: Table, message: inputs.AnyInput, sender: str, context: Context) -> Step:
    if message.turn is not None and message.turn != table.turn:
        raise Refusal("stale_turn", f"that was for turn {message.turn}; it is now {table.turn}")
    before = table.match.seats
    outcome: Step | Table
    if isinstance(message, inputs.Sync | inputs.Stats):
        outcome = table
    else:
        awake = replace(table, asleep=False, active_at=context.now, notice=None)
        if table.asleep and isinstance(message, inputs.Press):
            outcome = _wake(awake, sender, context)
        else:
            outcome = _act(awake, message, sender, context)
    step = outcome if isinstance(outcome, Step) else Step(outcome)
    return Step(_note_holders(step.table, before, sender, context), step.events, step.finished)


def _act(table: Table, message: inputs.AnyInput, sender: str, context: Context) -> Step | Table:
    match message:
        case inputs.Press():
            return _press(table, message.button, sender, context)
        case inputs.Move():
            return play.move(table, message.move, sender, context)
        case inputs.Pick():
            return _pick(table, message.choice, sender, context)
        case inputs.Point():
            return play.point(table, message.choice, sender, context)
        case inputs.NewMatch():
            return new_match(table, message, sender, context)
        case inputs.Join():
            return seats.join(table, message, sender, context)
        case inputs.Leave():
            return seats.leave(table, sender, context)
        case inputs.Undo():
            return play.undo(table, sender, context)
        case inputs.Resign():
            return play.resign(table, sender, context)
        case inputs.Hint():
            return play.ask_hint(table, context)
        case inputs.Suggest():
            return play.suggest(table, message.move, sender)
        case inputs.PhoneCode():
            return show_code(table, message, sender, context)
    return table


def _press(table: Table, button: inputs.Button, sender: str, context: Context) -> Step | Table:
    if table.menu:
        return menus.press(table, table.menu, button, sender, context)
    match = table.match
    if button == "menu":
        seats.require_manager(match, sender, context)
        return open_for(table, "pause", sender, context)
    if match.phase == "playing":
        if button == "ok":
            return play.pick_at_cursor(table, sender, context)
        return play.step_cursor(table, 1 if button == "right" else -1, sender, context)
    if button != "ok":
        return table
    if match.phase == "match_over":
        return phases.restart(table, context)
    if not any(seat.is_shared for seat in match.seats):
        seats.require_manager(match, sender, context)
    return phases.next_game(table, context)


def _pick(table: Table, choice: str, sender: str, context: Context) -> Step | Table:
    if table.menu:
        if outcome := menus.pick(table, table.menu, choice, sender, context):
            return outcome
        if table.match.phase != "playing":
            raise Refusal("illegal_move", f"'{choice}' is not in the menu")
    return play.pick(table, choice, sender, context)


def _wake(table: Table, sender: str, context: Context) -> Table:
    if table.match.is_running and seats.may_manage(table.match, sender, context):
        return open_for(table, "wake", sender, context)
    return table


def _note_holders(table: Table, before: tuple[Seat, Seat], sender: str, context: Context) -> Table:
    """A holder has been heard from if it sent this input, or has only now been seated."""
    one, two = (
        context.now if seat.device == sender or seat.device != old.device else heard_at
        for seat, old, heard_at in zip(
            table.match.seats, before, table.holders_heard_at, strict=True
        )
    )
    return replace(table, holders_heard_at=(one, two))
