"""Take-backs and draws, which need the consent of the other people in the game."""

from msgspec.structs import replace

from glowboard.engine.table import clocks, phases
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup.rights import Actor
from glowboard.engine.table.table import OpenOffer, Step, Table
from glowboard.protocol.state import Notice, Offer, Result

OFFER_SECONDS = 30


def propose(table: Table, what: str, actor: Actor, context: Context) -> Step | Table:
    """Offer a draw or a take-back. If there is no other person to ask, it happens at once."""
    match, owns = table.match, actor.rights.owns
    # An undo goes back to the sender's last move. Between computers, it takes back one move.
    latest = enumerate(table.position.movers(), start=1)
    own = ((count, seat) for count, seat in latest if seat in owns or match.is_between_computers)
    moves, seat = next(own) if what == "undo" else (0, actor.rights.resigns or owns[0])
    waiting = tuple(
        number
        for number, each in enumerate(match.seats, start=1)
        if not (each.is_computer or each.place or each.owner in (actor.owner, None))
    )
    offer = OpenOffer(Offer(what, seat, waiting), moves, context.now + OFFER_SECONDS)
    return _going_on(table, offer, context)


def answer(table: Table, accept: bool, actor: Actor, context: Context) -> Step | Table:
    assert table.offer
    shown = table.offer.shown
    if not accept:
        name = next(
            table.match.seat(each).name for each in shown.waiting if each in actor.rights.owns
        )
        return declined(table, f"{name} said no")
    waiting = tuple(each for each in shown.waiting if each not in actor.rights.owns)
    return _going_on(table, replace(table.offer, shown=replace(shown, waiting=waiting)), context)


def declined(table: Table, words: str) -> Table:
    assert table.offer
    seat = table.offer.shown.seat
    table = replace(table, offer=None, declined=table.declined | {seat})
    return _with_question(replace(table, notice=Notice("declined", words)))


def _going_on(table: Table, offer: OpenOffer, context: Context) -> Step | Table:
    if offer.shown.waiting:
        return _with_question(replace(table, offer=offer))
    if offer.shown.what == "draw":
        result = Result(None, "agreed", (), "Draw agreed", (1,) * len(table.match.seats))
        match = clocks.charged(table, context.now)
        return phases.end_game(table.on_next_turn(match, table.position, context.now), result)
    moves = table.match.moves[: -offer.moves]
    opening = min(table.match.opening, len(moves))
    match = replace(clocks.after_undo(table, offer.moves), moves=moves, opening=opening)
    return table.on_next_turn(match, context.picture(match), context.now)


def _with_question(table: Table) -> Table:
    """Open or close the menu that puts an offer to the buttons. Otherwise leave the menu alone."""
    home = phases.with_home_menu(table)
    return home if home.menu or (table.menu and table.menu.name == "offer") else table
