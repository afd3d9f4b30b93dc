"""The games and tables that the AI's presence lists. Time is passed in."""

from collections.abc import Sequence
from math import inf

ANNOUNCE_SECONDS = 0.25
# A session is online before it can have read anything, so at first it lists every table. States
# come right behind an engine's presence; a login that reads no engine is given longer.
STATES_SECONDS = 0.25
ENGINE_SECONDS = 5.0


class Offer:
    """Lists only the tables whose state has come, since a login may be confined to some."""

    def __init__(self, tables: Sequence[str], now: float) -> None:
        self._tables = tuple(tables)
        self._unread = set(tables)
        self._trusted_until = now + ENGINE_SECONDS
        self._announced: tuple[tuple[str, ...], int] | None = None
        self._announced_at = -inf
        self.due_at = now

    def hear_engine(self, now: float) -> None:
        self._trusted_until = min(self._trusted_until, now + STATES_SECONDS)

    def hear_state(self, table: str) -> None:
        self._unread.discard(table)

    def tables_to_announce(self, games: tuple[str, ...], now: float) -> tuple[str, ...] | None:
        """None unless something has changed. Ask again at `due_at`."""
        is_trusted = now < self._trusted_until
        left_out = set() if is_trusted else self._unread
        self.due_at = self._trusted_until if is_trusted else inf
        if self._announced == (games, len(left_out)):
            return None
        if left_out and now < self._announced_at + ANNOUNCE_SECONDS:  # more states may be coming
            self.due_at = self._announced_at + ANNOUNCE_SECONDS
            return None
        self._announced, self._announced_at = (games, len(left_out)), now
        return tuple(table for table in self._tables if table not in left_out)
