"""What a table may know of the world outside it."""

from msgspec import Struct

from glowboard.engine.table.settings import TableConfig
from glowboard.games.library import Library
from glowboard.protocol.messages import Presence
from glowboard.protocol.roster import Roster


class Context(Struct, frozen=True):
    """`now` is in monotonic seconds, so a wall clock that jumps changes nothing."""

    config: TableConfig
    library: Library
    roster: Roster
    now: float
    can_shut_down: bool = False

    def is_control(self, sender: str) -> bool:
        return sender in self.config.controls

    def devices(self) -> list[tuple[str, Presence]]:
        """The online devices that serve this table."""
        return self.roster.serving(self.config.table)

    def phone_gateways(self) -> list[str]:
        return [device for device, presence in self.devices() if presence.phone]


def is_guest(sender: str) -> bool:
    return "/" in sender
