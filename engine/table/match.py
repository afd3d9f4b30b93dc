"""A match and its seats: the part of a table that survives a restart."""

from msgspec import Struct
from msgspec.structs import replace

from glowboard.protocol.inputs import Kind
from glowboard.protocol.state import (
    Color,
    Level,
    Options,
    Phase,
    Result,
    SeatNumber,
    TimeControl,
    places_by,
    winner_of,
)

# The owner of the seats that the table's buttons, and any device with no seat of its own, play.
TABLE = "*"


class Seat(Struct, frozen=True):
    """A player in a seat. A person's seat with no `device` is the table's, or else nobody's.

    device: owns the seat, so that no one else may play it.
    occupied: with no device, someone at the table is playing it in this match.
    freed: the table's controls have let its player carry on from another device.
    left: its player has gone for good, and stays only on this match's scoreboard.
    walked_out: its player left before the match was over.
    assigned: a computer seat whose AI the engine chose, and may choose again.
    named: the name was chosen, rather than taken from the settings.
    seconds_left: on the player's clock, when the table's turn began.
    place: the player's final place, once they have dropped out of this game.
    stand_in: the AI that moves for them after that.
    steered: in real time, its player has made a move of their own in this game.
    """

    name: str
    color: Color
    kind: Kind = "human"
    device: str | None = None
    level: Level | None = None
    score: int = 0
    assigned: bool = False
    named: bool = False
    occupied: bool = False
    freed: bool = False
    left: bool = False
    seconds_left: float = 0.0
    place: int | None = None
    stand_in: str | None = None
    steered: bool = False
    walked_out: bool = False

    @property
    def is_computer(self) -> bool:
        return self.kind == "computer"

    @property
    def owner(self) -> str | None:
        return self.device or (TABLE if self.occupied else None)

    @property
    def is_held_by_person(self) -> bool:
        return self.kind == "human" and self.device is not None

    @property
    def recorded_name(self) -> str:
        """The name that results go under. A computer's levels count as separate players."""
        has_levels = self.is_computer and (not self.named or self.level != "best")
        return f"{self.name} ({self.level})" if has_levels else self.name


class SeatChoice(Struct, frozen=True):
    """Who is to play a seat that no person holds. A computer with a `device` is a bot."""

    kind: Kind = "human"
    name: str | None = None
    level: Level | None = None
    device: str | None = None


class MatchSetup(Struct, frozen=True):
    """The match that the welcome offers. `level` is for a computer that is chosen next.

    `players` need not fit the game: any further seat is like the last, but unnamed. `colors`
    are those of the settings, so that a change to them is noticed.
    """

    game: str
    options: Options
    games: int
    first: SeatNumber
    players: tuple[SeatChoice, ...]
    level: Level
    clock: TimeControl | None = None
    colors: tuple[Color, ...] = ()


class TableMatch(Struct, frozen=True):
    """A match and its current game.

    first: the seat that has the first side in this game.
    opening: how many of `moves` were set up, and so are nobody's own.
    ranked: whether this game will count in the ranking, if everyone makes a move in it.
    points: by seat, the game's own score when it ended.
    choosing: the seat that is picking a colour, in `setup`.
    times: with a clock, what the mover had left before each move, for undo.
    organizer: the sender who runs this match as part of a `tournament`.
    board_digest: of the board after `moves`, to tell whether a replay of them leads to it again.
    """

    phase: Phase
    seats: tuple[Seat, ...]
    game: str
    options: Options
    games: int
    first: SeatNumber
    number: int = 1
    draws: int = 0
    moves: tuple[str, ...] = ()
    result: Result | None = None
    choosing: SeatNumber | None = None
    clock: TimeControl | None = None
    times: tuple[float, ...] = ()
    paused: bool = False
    tournament: str | None = None
    organizer: str | None = None
    pace_seconds: float | None = None
    board_digest: int | None = None
    opening: int = 0
    ranked: bool = True
    points: tuple[int, ...] | None = None

    @property
    def is_running(self) -> bool:
        return self.phase in ("playing", "game_over")

    @property
    def has_results(self) -> bool:
        return self.number > 1 or self.result is not None

    @property
    def is_between_computers(self) -> bool:
        return all(seat.is_computer for seat in self.seats)

    @property
    def numbers(self) -> range:
        return range(1, len(self.seats) + 1)

    @property
    def leader(self) -> SeatNumber | None:
        """Nobody wins a match that they have walked out of."""
        return winner_of(places_by([(seat.walked_out, -seat.score) for seat in self.seats]))

    def seat(self, number: SeatNumber) -> Seat:
        return self.seats[number - 1]

    def with_seat(self, number: SeatNumber, seat: Seat) -> "TableMatch":
        return replace(self, seats=(*self.seats[: number - 1], seat, *self.seats[number:]))

    def changing_seat(self, number: SeatNumber, **fields: object) -> "TableMatch":
        return self.with_seat(number, replace(self.seat(number), **fields))


class Preferences(Struct, frozen=True):
    """Kept from match to match. `brightness` is a percentage of each display's own setting."""

    brightness: int = 100
    sound: bool = True
    recent_names: tuple[str, ...] = ()


class SavedTable(Struct, frozen=True):
    """The part of a table that is stored.

    `configured_setup` is what the settings said when `match_setup` was chosen. If the settings
    have changed since, they replace `match_setup`.
    `set_aside` holds unfinished matches whose game cannot be played at present.
    """

    turn: int
    match: TableMatch
    match_setup: MatchSetup
    configured_setup: MatchSetup
    set_aside: tuple[TableMatch, ...] = ()
    preferences: Preferences = Preferences()
