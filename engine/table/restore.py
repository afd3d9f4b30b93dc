"""Opening a table, new or as it was stored, and setting aside a match whose game has failed."""

from collections.abc import Iterator, Sequence
from math import inf

from msgspec.structs import replace

from glowboard.engine.table import phases, ticking
from glowboard.engine.table.context import Context
from glowboard.engine.table.lineup import attendance, seats
from glowboard.engine.table.match import MatchSetup, SavedTable, Seat, TableMatch
from glowboard.engine.table.settings import stand_ins
from glowboard.engine.table.table import Failure, Step, Table, game_notice
from glowboard.games.check.faults import GameFault
from glowboard.host.picture import Picture
from glowboard.protocol.errors import Refusal, UserError

# How long people see the position at which a game failed, before its match is set aside.
FAILURE_SECONDS = 2.0
# For one game at one table. Matches that are set aside are stored again with every move.
MOST_SET_ASIDE = 100
_KEPT = "The match is kept"


def open_table(record: SavedTable | None, context: Context) -> Table:
    """A match whose game is gone is set aside. It resumes at an idle table once the game loads."""
    configured, trouble = context.config.match_setup, context.config.game_fault
    kept = record.match_setup if record and record.configured_setup == configured else configured
    before = record.match.seats if record else ()
    if record and record.configured_setup.colors != configured.colors:
        colors = zip(before, context.config.colors, strict=False)
        before = tuple(replace(seat, color=color) for seat, color in colors)
    setup, waiting, opening, faults = _first_that_starts(kept, before, context)
    if configured.game in faults:
        # The settings will differ from this, so their game is used again once it loads.
        configured, trouble = setup, faults[configured.game]
    saved = record or SavedTable(0, waiting, setup, configured)
    stored = _renamed(saved.match, context)
    set_aside, notice = saved.set_aside, game_notice(trouble) if trouble else None

    # The first of these that can be rebuilt is the one that the table shows.
    candidates = [stored] if stored.is_running else [*reversed(set_aside), stored]
    for match in candidates:
        if match is stored and _is_outdated_offer(stored, saved.match_setup, setup):
            continue
        try:
            position = _rebuild(match, context)
        except Refusal as refusal:
            # A broken game is reported at every start, and one whose rules have changed only once.
            is_broken = isinstance(refusal, GameFault) or context.library.is_broken(match.game)
            if match.is_running and (match is stored or is_broken):
                cause = refusal.detail if isinstance(refusal, GameFault) else refusal.message
                notice = game_notice(f"Cannot resume {match.game}: {cause}", _KEPT)
                set_aside = (*set_aside, match) if match is stored else set_aside
            continue
        set_aside = tuple(each for each in set_aside if each is not match)
        break
    else:
        if not context.library.is_available(setup.game):  # It hung in one of the replays above.
            return open_table(record, context)
        match, position = waiting, opening

    table = Table(
        turn=saved.turn if match is stored else saved.turn + 1,
        match=match,
        match_setup=setup,
        configured_setup=configured,
        set_aside=set_aside,
        position=position,
        notice=notice,
        active_at=context.now,
        turn_at=context.now,
        contacts={},
        preferences=saved.preferences,
        is_restored=True,
    )
    table = ticking.halted(ticking.begun(table))
    return phases.with_home_menu(attendance.hear(table, None, context.now))


def noting_failure(table: Table, text: str, now: float) -> Table:
    """Note that the game cannot go on from this position. A new position clears the note."""
    return replace(table, failure=table.failure or Failure(text, now))


def sets_aside_at(table: Table) -> float:
    failure = table.failure
    return failure.at + FAILURE_SECONDS if failure else inf


def set_match_aside(table: Table, context: Context) -> Step:
    """Keep the match whose game has failed, and go to the welcome with another game."""
    match, failure = ticking.saved_up(table).match, table.failure
    setup, waiting, opening, _ = _first_that_starts(
        table.match_setup, match.seats, context, avoided=match.game
    )
    table = replace(
        table.on_next_turn(waiting, opening, context.now),
        match_setup=setup,
        configured_setup=setup
        if match.game == table.configured_setup.game
        else table.configured_setup,
        set_aside=(*table.set_aside, match) if match.is_running else table.set_aside,
        notice=failure and game_notice(failure.text, _KEPT if match.is_running else ""),
    )
    return Step(phases.with_home_menu(table))


def require_room_to_set_aside(table: Table) -> None:
    """Refuse a match that has just started, if it could not be kept when its game fails."""
    game = table.match.game
    if (kept := sum(each.game == game for each in table.set_aside)) >= MOST_SET_ASIDE:
        advice = "Mend it and restart, or give it a new id"
        raise Refusal("game_error", f"{kept} matches of {game} are set aside here. {advice}")


def _first_that_starts(
    wanted: MatchSetup, before: Sequence[Seat], context: Context, avoided: str | None = None
) -> tuple[MatchSetup, TableMatch, Picture, dict[str, str]]:
    """A setup that works, its waiting match and position, and the faults met on the way."""
    faults: dict[str, str] = {}
    tried = []
    for setup in _setups(wanted, context):
        if setup.game != avoided and setup not in tried:
            tried.append(setup)
            try:
                return setup, *phases.waiting_match(setup, before, context), faults
            except Refusal as refusal:
                if setup == context.config.match_setup:
                    faults[setup.game] = refusal.message
    raise UserError("; ".join(["no game can be played", *faults.values()]))


def _setups(wanted: MatchSetup, context: Context) -> Iterator[MatchSetup]:
    config = context.config
    yield from (wanted, config.match_setup)
    for game in stand_ins(context.library):
        games = config.match_length(game)
        yield replace(config.match_setup, game=game.game, options=game.options, games=games)


def _is_outdated_offer(match: TableMatch, old: MatchSetup, new: MatchSetup) -> bool:
    return match.phase in ("welcome", "setup") and old != new


def _renamed(match: TableMatch, context: Context) -> TableMatch:
    """Before a match, unnamed seats follow the names in the settings."""
    is_waiting = match.phase == "welcome"
    return replace(match, seats=seats.named_apart(match.seats, context)) if is_waiting else match


def _rebuild(match: TableMatch, context: Context) -> Picture:
    context.library.find(match.game)
    position = context.picture(match)
    if match.phase == "playing" and (position.result or position.is_chance):
        raise Refusal("illegal_move", "its rules have changed")
    if len(position.order) != len(match.seats):
        raise Refusal("illegal_move", "its number of sides has changed")
    has_begun = match.phase not in ("welcome", "setup")
    if has_begun and match.board_digest not in (None, position.board_digest):
        cause = "its moves now lead to another board, so it uses chance or has been changed"
        raise Refusal("illegal_move", cause)
    return position
