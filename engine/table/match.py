"""A match and its seats: the part of a table that survives a restart."""

from msgspec import Struct
from msgspec.structs import replace

from glowboard.protocol.inputs import Kind
from glowboard.protocol.state import Color, Level, Options, Phase, Result, SeatNumber

SEATS: tuple[SeatNumber, SeatNumber] = (1, 2)


class Seat(Struct, frozen=True):
    """`assigned` marks a computer seat whose AI the engine chose, and may choose again."""

    name: str
    color: Color
    kind: Kind = "human"
    device: str | None = None
    level: Level | None = None
    score: int = 0
    assigned: bool = False

    @property
    def is_computer(self) -> bool:
        return self.kind == "computer"

    @property
    def is_shared(self) -> bool:
        return self.kind == "human" and self.device is None

    @property
    def is_held_by_person(self) -> bool:
        return self.kind == "human" and self.device is not None


class MatchSetup(Struct, frozen=True):
    """What was chosen in the welcome menu."""

    game: str
    options: Options
    games: int
    first: SeatNumber
    computers: tuple[SeatNumber, ...]
    level: Level


class TableMatch(Struct, frozen=True):
    """A match and its current game. In `setup`, `choosing` is picking a colour."""

    phase: Phase
    seats: tuple[Seat, Seat]
    game: str
    options: Options
    games: int
    first: SeatNumber
    number: int = 1
    draws: int = 0
    moves: tuple[str, ...] = ()
    result: Result | None = None
    choosing: SeatNumber | None = None

    @property
    def is_running(self) -> bool:
        return self.phase in ("playing", "game_over")

    @property
    def leader(self) -> SeatNumber | None:
        one, two = self.seats[0].score, self.seats[1].score
        return None if one == two else 1 if one > two else 2

    def seat(self, number: SeatNumber) -> Seat:
        return self.seats[number - 1]

    def with_seat(self, number: SeatNumber, seat: Seat) -> "TableMatch":
        return replace(self, seats=(seat, self.seats[1]) if number == 1 else (self.seats[0], seat))


class SavedTable(Struct, frozen=True):
    """`configured_setup` is what the settings said when `match_setup` was chosen: new settings win.

    `set_aside` holds unfinished matches whose game is not installed at present.
    """

    turn: int
    match: TableMatch
    match_setup: MatchSetup
    configured_setup: MatchSetup
    set_aside: tuple[TableMatch, ...] = ()
