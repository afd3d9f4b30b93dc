"""One input's effect on a table: `(table, input, now) -> step`, or a `Refusal`."""

from msgspec.structs import replace

from glowboard.engine.table import attendance, clocks, menus, phases, play, seats, taps
from glowboard.engine.table.context import Context, is_guest
from glowboard.engine.table.menus.page import open_for
from glowboard.engine.table.menus.phone import show_code
from glowboard.engine.table.new_match import new_match
from glowboard.engine.table.preferences import adjust
from glowboard.engine.table.rights import for_players_only, manages, require_manager, rights_of
from glowboard.engine.table.table import Step, Table, as_step
from glowboard.protocol import inputs
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import SeatNumber

_LOOKS_ONLY = inputs.Sync | inputs.Query


def apply(table: Table, message: inputs.AnyInput, sender: str, context: Context) -> Step:
    if message.turn is not None and message.turn != table.turn:
        raise Refusal("stale_turn", f"that was for turn {message.turn}; it is now {table.turn}")
    outcome: Step | Table
    if isinstance(message, _LOOKS_ONLY):
        outcome = table
    elif table.is_shutting_down:
        raise Refusal("wrong_phase", "the table is shutting down")
    else:
        awake = replace(table, asleep=False, active_at=context.now, notice=None)
        if table.asleep and isinstance(message, inputs.Press | inputs.Tap):
            outcome = _wake(awake, sender, context)
        else:
            outcome = _act(awake, message, sender, context)
    step = as_step(outcome)
    after = attendance.hear(step.table, table, sender, context.now)
    if after.waits_for_computer:
        after = replace(after, waits_for_computer=attendance.is_computer_away(after, context))
    after = clocks.following_restart(table, after, context.now)
    return replace(step, table=clocks.following_pause(table, after, context.now))


def _act(table: Table, message: inputs.AnyInput, sender: str, context: Context) -> Step | Table:
    match message:
        case inputs.Move():
            play.require_turn(table, sender, context)
            step = play.move(table, message.move, sender, context)
            return play.noting_fault(table, step, message.fault) if message.fault else step
        case inputs.Press():
            return _press(table, message.button, message.seat, sender, context)
        case inputs.Tap():
            return _tap(table, message, sender, context)
        case inputs.Pick():
            return _pick(table, message.choice, sender, context)
        case inputs.Point():
            play.require_turn(table, sender, context)
            return play.point(table, message.choice)
        case inputs.NewMatch():
            return new_match(table, message, sender, context)
        case inputs.Rematch():
            return _rematch(table, sender, context)
        case inputs.Join():
            return seats.join(table, message, sender, context)
        case inputs.Leave():
            return seats.leave(table, sender, context)
        case inputs.Undo():
            return play.undo(table, sender, context)
        case inputs.Resign():
            return play.resign(table, message.seat, message.reason, sender, context)
        case inputs.Adjust():
            return adjust(table, message, sender, context)
        case inputs.Hint():
            return play.ask_hint(table, sender, context)
        case inputs.Suggest():
            return play.suggest(table, message.move, message.fault, sender, context)
        case inputs.PhoneCode():
            return show_code(table, message, sender, context)
    return table


def _press(
    table: Table, button: inputs.Button, seat: SeatNumber | None, sender: str, context: Context
) -> Step | Table:
    match = table.match
    if table.menu and _goes_to_menu(table, button, sender, context):
        return menus.press(table, table.menu, button, seat, sender, context)
    if button == "menu":
        require_manager(table, sender, context)
        return open_for(table, "pause", sender, context, seat)
    table = _without_others_menu(table, sender)
    if match.paused and button == "ok" and table.is_paused:
        return adjust(table, inputs.Adjust(paused=False), sender, context)
    if match.phase == "playing":
        play.require_turn(table, sender, context, seat)
        if button == "ok":
            return play.pick_at_cursor(table, sender, context)
        return play.step_cursor(table, button)
    if match.phase == "match_over" and button == "right":
        return _rematch(table, sender, context)
    if button != "ok":
        return table
    if match.phase == "match_over":
        return phases.restart(table, context)
    if "next_game" not in rights_of(table, sender, context).can:
        raise for_players_only()
    return phases.next_game(table, context)


def _goes_to_menu(
    table: Table, button: inputs.Button | None, sender: str, context: Context
) -> bool:
    """While someone else has the menu, the player to move goes on playing."""
    can = rights_of(table, sender, context).can
    if "steer" in can or button == "menu" or not ("move" in can or "next_game" in can):
        return True
    if button is None:
        return False  # a tap on the board, which is no less a move than a pick is
    is_player = any(seat.sender == sender for seat in table.match.seats)
    is_on_a_phone = is_guest((table.menu and table.menu.owner) or "")
    return not (is_player or is_on_a_phone or context.is_control(sender))


def _without_others_menu(table: Table, sender: str) -> Table:
    """The table's displays show any menu, so it must not hide the board from the buttons."""
    return table if table.menu is None or is_guest(sender) else replace(table, menu=None)


def _tap(table: Table, tap: inputs.Tap, sender: str, context: Context) -> Step | Table:
    in_menu = table.menu is not None and _goes_to_menu(table, None, sender, context)
    if not in_menu and taps.picks_a_cell(table, tap):
        play.require_turn(table, sender, context, tap.seat)
        return taps.tap_cell(_without_others_menu(table, sender), tap, sender, context)
    button = taps.as_button(tap, table.position.board)
    return _press(table, button, tap.seat, sender, context) if button else table


def _pick(table: Table, choice: str, sender: str, context: Context) -> Step | Table:
    if table.menu:
        if outcome := menus.pick(table, table.menu, choice, sender, context):
            return outcome
        if table.match.phase != "playing":
            raise Refusal("illegal_move", f"'{choice}' is not in the menu")
    play.require_turn(table, sender, context)
    return play.pick(table, choice, sender, context)


def _rematch(table: Table, sender: str, context: Context) -> Step:
    if table.match.is_running:
        raise Refusal("wrong_phase", "this match is not over")
    if table.match.tournament:
        raise Refusal("not_allowed", "a tournament's game has no rematch")
    if table.match.result and "rematch" not in rights_of(table, sender, context).can:
        raise for_players_only()
    return phases.rematch(table, context)


def _wake(table: Table, sender: str, context: Context) -> Table:
    if table.match.is_running and manages(table, sender, context):
        return open_for(table, "wake", sender, context)
    return table
