"""A table's whole condition, as one immutable value."""

from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from glowboard.engine.table.game_adapter import Picks, Situation
from glowboard.engine.table.match import Choices, Match, Record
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
    """`focus` is a label, not an index, so it stays put when other items come and go.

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
    match: Match
    choices: Choices
    configured: Choices
    shelved: tuple[Match, ...]

    situation: Situation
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
    def record(self) -> Record:
        return Record(self.turn, self.match, self.choices, self.configured, self.shelved)

    def on_next_turn(self, match: Match, situation: Situation, now: float) -> "Table":
        """The table with a new position, and nothing left over from the old one."""
        return replace(
            self,
            turn=self.turn + 1,
            match=match,
            situation=situation,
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
    finished: Match | None = None
