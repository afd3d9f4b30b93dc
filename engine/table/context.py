"""What a table may know of the world outside it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from glowboard.engine.table.match import TableMatch
from glowboard.engine.table.settings import TableConfig
from glowboard.host import referee
from glowboard.host.library import Library
from glowboard.host.picture import Effect, Picture
from glowboard.host.referee import Queues
from glowboard.protocol.messages import Presence
from glowboard.protocol.roster import Roster
from glowboard.protocol.state import Options, SeatNumber

T = TypeVar("T")


class Context(Struct, frozen=True):
    """`now` is in monotonic seconds, so a wall clock that jumps changes nothing.

    `ask` runs a game's code, in place of `library.call`. In the engine it raises until a plug-in
    has answered, and the engine then gives the table the same input again.
    All chance comes from `secret`, which nobody outside the engine knows.
    """

    config: TableConfig
    library: Library
    roster: Roster
    now: float
    can_shut_down: bool = False
    ask: Callable[..., Any] | None = None
    secret: str = ""

    def picture(self, match: TableMatch) -> Picture:
        """The position after a match's moves. Raises `Refusal` if one of them is not legal."""
        return self._ask(referee.look, match.game, match.options, match.first, match.moves)

    def advance(
        self,
        match: TableMatch,
        turn: int,
        more: tuple[str, ...] = (),
        queues: Queues | None = None,
    ) -> tuple[Picture, Queues]:
        """The position after `more` moves, then a tick if there are `queues`, and then chance."""
        seed = f"{self.secret} {self.config.table} {turn}"
        question = match.first, match.moves, more, queues, seed
        return self._ask(referee.advance, match.game, match.options, *question)

    def effects(self, match: TableMatch) -> dict[str, Effect]:
        """What each move that is legal now would do to real pieces."""
        return self._ask(referee.effects, match.game, match.options, match.moves)

    def opening(
        self, game: str, options: Options, first: SeatNumber, typed: Sequence[str] = ()
    ) -> Picture:
        """The position from which a new match starts. Its game must be on offer."""
        self.library.find(game)
        return self._ask(referee.look, game, options, first, tuple(typed), True)

    def why_not(self, match: TableMatch, picks: tuple[str, ...]) -> str:
        return self._ask(referee.why_not, match.game, match.options, match.moves, picks)

    def is_control(self, sender: str) -> bool:
        return sender in self.config.controls

    def devices(self) -> list[tuple[str, Presence]]:
        """The online devices that serve this table."""
        return self.roster.serving(self.config.table)

    def phone_gateways(self) -> list[str]:
        return [device for device, presence in self.devices() if presence.phone]

    def _ask(self, function: Callable[..., T], game: str, options: Options, *rest: object) -> T:
        ask, spec = self.ask or self.library.call, self.library.spec(game, options)
        answer: T = ask(function, spec, self.config.table, *rest)
        return answer


def is_guest(sender: str) -> bool:
    return "/" in sender
