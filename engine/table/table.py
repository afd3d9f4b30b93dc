"""A table's whole condition, as one immutable value."""

from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from glowboard.engine.table.game_adapter import GamePosition, Picks
from glowboard.engine.table.match import MatchSetup, SavedTable, TableMatch
from glowboard.protocol.messages import Event
from glowboard.protocol.state import Notice

MenuName = Literal[
    "welcome",
    "game",
    "opponent",
    "level",
    "first",
    "length",
    "color",
    "pause",
    "confirm",
    "wake",
    "phone",
]


class OpenMenu(Struct, frozen=True):
    """`focus` is an item's id, not an index, so it stays put when other items come and go.

    A menu with an `owner` answers only that sender and the table's own controls.
    """

    name: MenuName
    focus: str | None = None
    owner: str | None = None
    closes_at: float | None = None
    phone_code: tuple[str, str] | None = None


class SuggestedMove(NamedTuple):
    words: str
    cells: Picks


class Table(Struct, frozen=True, kw_only=True):
    """The first five fields are stored. Cursor and menu steps change only the rest."""

    turn: int
    match: TableMatch
    match_setup: MatchSetup
    configured_setup: MatchSetup
    set_aside: tuple[TableMatch, ...]

    position: GamePosition
    picked: Picks = ()
    cursor: int = 0
    menu: OpenMenu | None = None
    hint_wanted: bool = False
    hint: SuggestedMove | None = None
    notice: Notice | None = None
    asleep: bool = False
    active_at: float
    turn_at: float
    holders_heard_at: tuple[float, float]

    @property
    def saved(self) -> SavedTable:
        return SavedTable(
            self.turn, self.match, self.match_setup, self.configured_setup, self.set_aside
        )

    def on_next_turn(self, match: TableMatch, position: GamePosition, now: float) -> "Table":
        """The table with a new position, and nothing left over from the old one."""
        return replace(
            self,
            turn=self.turn + 1,
            match=match,
            position=position,
            picked=(),
            cursor=0,
            hint_wanted=False,
            hint=None,
            turn_at=now,
        )


class Step(NamedTuple):
    """A table after an input or a tick. `finished` is its match, if a game has just ended."""

    table: Table
    events: tuple[Event, ...] = ()
    finished: TableMatch | None = None
