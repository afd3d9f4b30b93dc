"""What the file holds for a table.

These types import nothing from the protocol or the table, so a change there cannot change the
file. A change here is a new format, and needs a migration in `database.py`.
"""

from msgspec import Struct, field

Options = dict[str, bool | int | float | str | None]


class SeatRecord(Struct, frozen=True, omit_defaults=True):
    name: str
    color: str
    kind: str = "human"
    device: str | None = None
    level: str | None = None
    score: int = 0
    assigned: bool = False


class ResultRecord(Struct, frozen=True):
    winner: int | None
    reason: str
    line: tuple[str, ...] = ()


class SetupRecord(Struct, frozen=True):
    game: str
    options: Options
    games: int
    first: int
    computers: tuple[int, ...]
    level: str


class MatchRecord(Struct, frozen=True, omit_defaults=True):
    phase: str
    seats: tuple[SeatRecord, SeatRecord]
    game: str
    options: Options
    games: int
    first: int
    number: int = 1
    draws: int = 0
    moves: tuple[str, ...] = ()
    result: ResultRecord | None = None
    choosing: int | None = None


class TableRecord(Struct, frozen=True, omit_defaults=True):
    turn: int
    match: MatchRecord
    match_setup: SetupRecord = field(name="choices")
    configured_setup: SetupRecord = field(name="configured")
    set_aside: tuple[MatchRecord, ...] = field(name="shelved", default=())
