"""Finding another engine that serves one of our tables. The older engine keeps the table."""

from collections.abc import Collection

from glowboard.protocol.announcer import Announcer
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import Catalog, Presence, decode
from glowboard.protocol.topics import Route

MAX_OTHER_ENGINES = 100


class Ownership:
    def __init__(self, tables: Collection[str], announcer: Announcer) -> None:
        self._tables = tables
        self._announcer = announcer
        self._contested: dict[str, str] = {}

    def must_repeat(self, route: Route, message: Message, now: float) -> bool:
        """Whether another engine's presence or catalog may mean that it overwrote our states.

        Raises `UserError` if that engine serves one of our tables and is the older.
        """
        if route.kind == "catalog":
            self._contested.pop(route.id, None)
            catalog = decode(message.payload, Catalog)
            ours = [name for name in catalog.tables if name in self._tables] if catalog else []
            if ours and len(self._contested) < MAX_OTHER_ENGINES:
                self._contested[route.id] = ours[0]
        if message.retained or route.id not in self._contested:
            return False
        presence = decode(message.payload, Presence) if route.kind == "engine" else None
        if presence and self._announcer.must_stop_for(presence, now):
            raise UserError(
                f"the engine '{route.id}' already serves table '{self._contested[route.id]}' on "
                "this broker. Stop that one, or give this one another --table"
            )
        return True
