"""Opening a table from what the store holds for it, and logging what was found."""

import logging

from msgspec.structs import replace

from glowboard.engine.store.unreadable import Remains
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SavedTable
from glowboard.engine.table.restore import open_table
from glowboard.engine.table.table import Table
from glowboard.protocol.state import Notice

log = logging.getLogger(__name__)

_UNREADABLE = Notice("storage", "A saved match cannot be read, and is set aside")


def opened(record: SavedTable | None, remains: Remains | None, context: Context) -> Table:
    """Logs only after the table has opened, since the caller tries again after `Unanswered`."""
    name = context.config.table
    if remains is None or record:  # A rename may have saved the remains as a record since.
        table = open_table(record, context)
    else:
        completed = remains.completed(open_table(None, context).saved)
        table = replace(open_table(completed, context), notice=_UNREADABLE)
        log.error("table %s: its record is kept as it was, but %s", name, remains.cause)
    if table.notice:
        log.warning("table %s: %s", name, table.notice.text)
    if record and table.match.is_running and not record.match.is_running:
        log.info("table %s: the match of %s that was set aside goes on", name, table.match.game)
    awaited = "no other match running" if table.match.is_running else "rules that can replay it"
    for game in dict.fromkeys(each.game for each in table.set_aside):
        log.warning("table %s: a match of %s is kept for a start with %s", name, game, awaited)
    return table
