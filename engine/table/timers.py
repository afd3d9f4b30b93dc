"""What a table does unasked, as time passes and devices come and go."""

from math import inf

from msgspec.structs import replace

from glowboard.engine.table import phases, seats
from glowboard.engine.table.context import Context
from glowboard.engine.table.settings import TableSettings
from glowboard.engine.table.table import Step, Table

RESTART_SECONDS = 60


def next_due(table: Table, settings: TableSettings) -> float:
    """When `tick` next has something to do, presence aside."""
    return min(_menu_closes_at(table), _goes_on_at(table, settings), _sleeps_at(table, settings))


def tick(table: Table, context: Context) -> Step:
    now, settings = context.now, context.config.settings
    if table.match.is_running:
        table = replace(table, match=seats.with_ais(table.match, context))
    if now >= _menu_closes_at(table):
        table = phases.with_home_menu(table)
    if now >= _goes_on_at(table, settings):
        go_on = phases.restart if table.match.phase == "match_over" else phases.next_game
        table = replace(go_on(table, context), notice=None)
    if now >= _sleeps_at(table, settings):
        table = replace(phases.with_home_menu(table), asleep=True)
    return Step(table)


def _menu_closes_at(table: Table) -> float:
    return (table.menu and table.menu.closes_at) or inf


def _goes_on_at(table: Table, settings: TableSettings) -> float:
    match = table.match
    if table.menu is None and match.phase == "match_over":
        return table.turn_at + RESTART_SECONDS
    if table.menu is None and match.phase == "game_over":
        unattended = all(seat.is_computer for seat in match.seats)
        return table.turn_at + settings.result_seconds if unattended else inf
    return inf


def _sleeps_at(table: Table, settings: TableSettings) -> float:
    if table.asleep or not settings.sleep_minutes:
        return inf
    return table.active_at + 60 * settings.sleep_minutes
