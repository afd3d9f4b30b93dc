"""One input's effect on a table: `(table, input, now) -> step`, or a `Refusal`."""

from msgspec.structs import replace

from glowboard.engine.table import (
    clocks,
    consent,
    endings,
    menus,
    phases,
    play,
    sensing,
    sitting,
    taps,
    ticking,
)
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import attendance
from glowboard.engine.table.lineup.rights import Actor, actor_of, refusal_of
from glowboard.engine.table.menus.page import open_for
from glowboard.engine.table.menus.phone import show_code
from glowboard.engine.table.preferences import adjust
from glowboard.engine.table.table import Step, Table, as_step, then
from glowboard.protocol import inputs
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import SeatNumber

MOST_DEVICES = 64
_LOOKS_ONLY = inputs.Sync | inputs.Moves | inputs.Query
# The right that each input needs. A press, a tap or a pick is checked once its meaning is known.
_NEEDS: dict[type, str] = {
    inputs.Move: "move",
    inputs.Point: "move",
    inputs.Hint: "hint",
    inputs.Undo: "undo",
    inputs.Answer: "answer",
    inputs.NewMatch: "new_match",
    inputs.Stop: "new_match",
    inputs.Leave: "leave",
}


def apply(table: Table, message: inputs.AnyInput, sender: str, context: Context) -> Step:
    if message.turn not in (None, table.turn) and not ticking.is_recent(table, message):
        raise Refusal("stale_turn", f"that was for turn {message.turn}; it is now {table.turn}")
    outcome: Step | Table
    owner: str | None = sender
    if isinstance(message, _LOOKS_ONLY):
        outcome = table
    elif table.is_shutting_down:
        raise Refusal("wrong_phase", "the table is shutting down")
    elif isinstance(message, inputs.Sense):
        outcome = sensing.report(table, message, sender, context)
        # A report that is only repeated is no sign of anyone at the board.
        owner = sender if outcome is table else actor_of(table, sender, context).owner
    else:
        actor = actor_of(table, sender, context)
        # A home automation that dims the table is no sign of anyone at its buttons.
        owner = sender if isinstance(message, inputs.Adjust | inputs.PhoneCode) else actor.owner
        awake = replace(table, asleep=False, active_at=context.now, notice=None)
        if table.asleep and isinstance(message, inputs.Press | inputs.Tap):
            outcome = _wake(awake, actor, context)
        else:
            outcome = _act(awake, message, actor, context)
    step = as_step(outcome)
    after = attendance.hear(step.table, owner, context.now, sender)
    if after.waits_for_computer:
        after = replace(after, waits_for_computer=attendance.is_computer_away(after, context))
    if after.match.clock:
        after = clocks.following_restart(table, after, context.now)
    if after.sensed:
        after = sensing.following(after, context)
    if after.ticking:
        after = ticking.following_pause(after, context.now)
    return replace(step, table=clocks.following_pause(table, after, context.now))


def _act(table: Table, message: inputs.AnyInput, actor: Actor, context: Context) -> Step | Table:
    if (seat := getattr(message, "seat", None)) and seat > len(table.match.seats):
        raise Refusal("bad_input", f"this game has no seat {seat}")
    if word := _NEEDS.get(type(message)):
        _require(word, table, actor, context)
    match message:
        case inputs.Move() if table.ticking:
            return _steer(table, message.move, message.seat, actor)
        case inputs.Move():
            step = play.move(sitting.take_up(table, actor), message.move, context)
            return play.noting_fault(table, step, message.fault) if message.fault else step
        case inputs.Press():
            return _press(table, message.button, message.seat, actor, context)
        case inputs.Tap():
            return _tap(table, message, actor, context)
        case inputs.Pick():
            return _pick(table, message.choice, actor, context)
        case inputs.Point():
            return (
                table
                if table.ticking
                else play.point(sitting.take_up(table, actor), message.choice, context)
            )
        case inputs.NewMatch():
            walked = endings.walk_out(table, actor, context)
            return then(walked, sitting.new_match(walked.table, message, actor, context))
        case inputs.Rematch():
            is_offered = not table.match.has_results and not table.match.is_running
            _require("new_match" if is_offered else "rematch", table, actor, context)
            return sitting.rematch(table, actor, context)
        case inputs.Stop():
            return endings.stop(table, actor, context)
        case inputs.Join():
            if message.seat not in actor.rights.joins:
                words = f"{table.match.seat(message.seat).name} has this seat"
                raise Refusal(
                    "seat_taken", "A tournament is on" if actor.facts.organizer else words
                )
            return sitting.join(table, message, actor, context)
        case inputs.Leave():
            return endings.leave(table, message.seat, actor, context)
        case inputs.Undo():
            return consent.propose(table, "undo", actor, context)
        case inputs.Propose():
            _require(message.what, table, actor, context)
            return consent.propose(table, message.what, actor, context)
        case inputs.Answer():
            return consent.answer(table, message.accept, actor, context)
        case inputs.Resign():
            _require_time(table, context)
            return endings.resign(table, message, actor, context)
        case inputs.Adjust():
            # A home automation may dim the table in mid-match, but a phone that watches may not.
            if message.paused is not None or actor.is_phone:
                _require("new_match" if message.paused is None else "pause", table, actor, context)
            return adjust(table, message)
        case inputs.Hint():
            return play.ask_for_hint(table, actor.sender)
        case inputs.Suggest():
            return play.suggest(table, message, actor.sender, context)
        case inputs.PhoneCode():
            return show_code(table, message, actor.sender, context)
    return table


def _require(word: str, table: Table, actor: Actor, context: Context) -> None:
    if word not in actor.rights.can:
        raise refusal_of(word, actor, table)
    if word not in ("new_match", "leave", "menu", "steer"):
        _require_time(table, context)


def _require_time(table: Table, context: Context) -> None:
    if table.match.clock and clocks.runs_out_at(table) <= context.now:
        raise Refusal("wrong_phase", "the time is up")


def _at_the_board(table: Table, seat: SeatNumber | None, actor: Actor, context: Context) -> Table:
    """Check that the actor may step or pick now. `seat` is set for one seat's own buttons."""
    _require("move", table, actor, context)
    if seat not in (None, table.position.to_move):
        name = table.match.seat(table.position.to_move).name
        raise Refusal("not_your_turn", f"it is {name}'s turn")
    # Close anyone else's menu, which would hide the board on the table's displays.
    return sitting.take_up(table if actor.is_phone else replace(table, menu=None), actor)


def _press(
    table: Table, button: inputs.Button, seat: SeatNumber | None, actor: Actor, context: Context
) -> Step | Table:
    match, menu = table.match, table.menu
    if menu and menu.name == "offer" and button == "menu" and actor.is_control:
        return open_for(table, "pause", actor.sender, context, seat)
    if menu and button == "menu" and (actor.can("steer") or actor.is_control):
        return phases.restart(table, context) if match.choosing else phases.with_home_menu(table)
    if menu and (actor.can("steer") or not _goes_on_playing(actor)):
        _require("steer", table, actor, context)
        if match.choosing and seat not in (None, match.choosing):
            raise refusal_of("steer", actor, table)
        return _chosen(table, menus.press(table, menu, button, actor, context), actor, context)
    if button == "menu":
        _require("menu", table, actor, context)
        return open_for(table, "pause", actor.sender, context, seat)
    if button == "ok" and table.is_paused and (match.paused or table.ticking):
        return _act(table, inputs.Adjust(paused=False), actor, context)
    if button in ("up", "down") and not actor.is_phone and len(table.has_arrows) < MOST_DEVICES:
        table = replace(table, has_arrows=table.has_arrows | {actor.sender})
    text = play.move_for(table, button, actor.sender, context)
    if table.ticking:
        _require("move", table, actor, context)
        return _steer(table, text, seat, actor) if text else table
    if match.phase == "playing":
        table = _at_the_board(table, seat, actor, context)
        if text and not table.picked and (text in table.position.legal or button != "ok"):
            return play.move(table, text, context)
        return (
            play.pick_at_cursor(table, context)
            if button == "ok"
            else play.step_cursor(table, button)
        )
    if match.phase == "match_over" and button == "right":
        return _act(table, inputs.Rematch(), actor, context)
    _require("finish" if match.phase == "match_over" else "next_game", table, actor, context)
    if button != "ok":
        return table
    if match.phase == "match_over":
        return phases.restart(table, context)
    return phases.next_game(table if actor.is_phone else replace(table, menu=None), context)


def _steer(table: Table, text: str, seat: SeatNumber | None, actor: Actor) -> Table:
    number = seat or actor.rights.plays[0]
    if number not in actor.rights.plays:
        raise Refusal("not_your_turn", f"seat {number} is {table.match.seat(number).name}'s")
    return ticking.queued(sitting.take_up(table, actor, number), number, text)


def _goes_on_playing(actor: Actor) -> bool:
    """While someone else has the menu, the player to move goes on playing."""
    owner = actor.facts.menu_owner or ""
    # A second device at the table must not press the first one's menu away.
    is_beside = actor.owner != actor.sender and "/" not in owner and not actor.is_control
    is_beside &= all(seat.owner != owner for seat in actor.facts.seats)
    return (actor.can("move") or actor.can("next_game")) and not is_beside


def _tap(table: Table, tap: inputs.Tap, actor: Actor, context: Context) -> Step | Table:
    if not actor.can("steer") and taps.picks_a_cell(table, tap):
        return taps.tap_cell(_at_the_board(table, tap.seat, actor, context), tap, context)
    if button := taps.as_button(tap, table.position.board):
        return _press(table, button, tap.seat, actor, context)
    raise Refusal("illegal_move", "only the middle row works here, as left, ok and right")


def _pick(table: Table, choice: str, actor: Actor, context: Context) -> Step | Table:
    menu, is_playing = table.menu, table.match.phase == "playing"
    if menu and (actor.can("steer") or not is_playing):
        _require("steer", table, actor, context)
        if item := menus.item_named(table, menu, choice, context):
            return _chosen(table, menus.choose(item, actor), actor, context)
        if not is_playing:
            raise Refusal("illegal_move", f"'{choice}' is not in the menu")
    _require("move", table, actor, context)
    if table.ticking:
        return _steer(table, choice, None, actor)
    return play.pick(sitting.take_up(table, actor), choice, context)


def _chosen(table: Table, chosen: menus.Chosen, actor: Actor, context: Context) -> Step | Table:
    """An item that stands for an input is checked like that input."""
    if isinstance(chosen, Step | Table):
        return chosen
    closed = phases.with_home_menu(table)
    return _act(closed, chosen, actor_of(closed, actor.sender, context), context)


def _wake(table: Table, actor: Actor, context: Context) -> Table:
    if table.match.is_running and actor.can("menu"):
        return open_for(table, "wake", actor.sender, context)
    return table
