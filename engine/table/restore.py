"""Opening a table: new, or as it was stored."""

from msgspec.structs import replace

from glowboard.engine.table import phases, seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.game_adapter import GamePosition, set_up
from glowboard.engine.table.match import MatchSetup, SavedTable, Seat, TableMatch
from glowboard.engine.table.table import Contact, Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Notice, SeatNumber


def open_table(saved: SavedTable | None, context: Context) -> Table:
    """A match whose game is gone is set aside, and comes back to an idle table when it returns."""
    config = context.config
    if saved is None:
        unseated = Seat("", seats.DEFAULT_COLORS[0]), Seat("", seats.DEFAULT_COLORS[1])
        match, _ = phases.waiting_match(config.match_setup, unseated, context)
        saved = SavedTable(0, match, config.match_setup, config.match_setup)
    setup = _usable_setup(saved, context)
    stored = _renamed(saved.match, context)
    set_aside, trouble = list(saved.set_aside), config.game_fault

    # The first of these that can be rebuilt is the one that the table shows.
    candidates = [stored] if stored.is_running else [*reversed(set_aside), stored]
    for match in candidates:
        if match is stored and _is_outdated_offer(stored, saved.match_setup, setup):
            continue
        try:
            position = _rebuild(match, context)
        except Refusal as refusal:
            if match.is_running:
                trouble = f"Cannot resume {match.game}: {refusal.message}"
                set_aside += [match] if match is stored else []
            continue
        set_aside = [each for each in set_aside if each is not match]
        break
    else:
        match, position = phases.waiting_match(setup, stored.seats, context)

    table = Table(
        turn=saved.turn if match is stored else saved.turn + 1,
        match=match,
        match_setup=setup,
        configured_setup=config.match_setup,
        set_aside=tuple(set_aside),
        position=position,
        notice=Notice("game", trouble) if trouble else None,
        active_at=context.now,
        turn_at=context.now,
        contacts=(Contact(context.now), Contact(context.now)),
        preferences=saved.preferences,
    )
    return phases.with_home_menu(table)


def _usable_setup(saved: SavedTable, context: Context) -> MatchSetup:
    setup = saved.match_setup
    if saved.configured_setup != context.config.match_setup:
        return context.config.match_setup
    try:
        set_up(context.library, setup.game, setup.options, setup.first)
    except Refusal:
        return context.config.match_setup
    return setup


def _is_outdated_offer(match: TableMatch, old: MatchSetup, new: MatchSetup) -> bool:
    return match.phase in ("welcome", "setup") and old != new


def _renamed(match: TableMatch, context: Context) -> TableMatch:
    """Before a match, unnamed seats follow the names in the settings."""

    def seat(number: SeatNumber) -> Seat:
        old = match.seat(number)
        is_unnamed = old.is_shared and not old.named
        return replace(old, name=context.config.name(number)) if is_unnamed else old

    return replace(match, seats=(seat(1), seat(2))) if match.phase == "welcome" else match


def _rebuild(match: TableMatch, context: Context) -> GamePosition:
    position, _ = set_up(context.library, match.game, match.options, match.first, match.moves)
    if match.phase == "playing" and position.result:
        raise Refusal("illegal_move", "its rules have changed")
    return position
