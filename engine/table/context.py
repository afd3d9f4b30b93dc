"""What a table may know of the world outside it."""

from typing import NamedTuple

from glowboard.engine.table.settings import TableConfig
from glowboard.games.library import Library
from glowboard.protocol.messages import Presence
from glowboard.protocol.roster import Roster


class Context(NamedTuple):
    """`now` is in monotonic seconds, so a wall clock that jumps changes nothing."""

    config: TableConfig
    library: Library
    roster: Roster
    now: float

    def is_control(self, sender: str) -> bool:
        return sender in self.config.controls

    def ais(self, game: str) -> dict[str, Presence]:
        """The online AIs that offer the game at this table."""
        return {
            device: presence
            for device, presence in self.roster.serving(self.config.table)
            if presence.role == "ai" and game in presence.games
        }

    def find_ai(self, game: str, level: str | None = None) -> str | None:
        """One of them, by preference one that offers the level."""
        ais = self.ais(game)
        return min(ais, key=lambda device: level not in ais[device].levels, default=None)

    def phone_gateways(self) -> list[str]:
        serving = self.roster.serving(self.config.table)
        return [device for device, presence in serving if presence.phone]
