"""A match and its seats: the part of a table that survives a restart."""

from msgspec import Struct
from msgspec.structs import replace

from glowboard.protocol.inputs import Kind
from glowboard.protocol.state import Color, Level, Options, Phase, Result, SeatNumber, TimeControl

SEATS: tuple[SeatNumber, SeatNumber] = (1, 2)


class Seat(Struct, frozen=True):
    """A player in a seat.

    device: holds the seat, so that no one else may play it.
    assigned: a computer seat whose AI the engine chose, and may choose again.
    named: the name was chosen, rather than taken from the settings.
    played_by: the first sender to move for this player in this match.
    left: the player has given up the seat, but the match is still theirs.
    took_over_from: the player who began this game here, if it was someone else.
    seconds_left: on the player's clock, when the table's turn began.
    """

    name: str
    color: Color
    kind: Kind = "human"
    device: str | None = None
    level: Level | None = None
    score: int = 0
    assigned: bool = False
    named: bool = False
    played_by: str | None = None
    left: bool = False
    took_over_from: "Seat | None" = None
    seconds_left: float = 0.0

    @property
    def is_computer(self) -> bool:
        return self.kind == "computer"

    @property
    def is_shared(self) -> bool:
        return self.kind == "human" and self.device is None

    @property
    def is_held_by_person(self) -> bool:
        return self.kind == "human" and self.device is not None

    @property
    def sender(self) -> str | None:
        """Whose inputs come from this player, if that is known."""
        return self.device or self.played_by

    @property
    def is_untried_successor(self) -> bool:
        """Has taken over this game from someone else, and has not yet moved."""
        return self.took_over_from is not None and self.played_by is None

    def vacated(self) -> "Seat":
        """The seat once its player has left. An untried successor hands it back."""
        player = self.took_over_from if self.took_over_from and not self.played_by else self
        return replace(
            player,
            color=self.color,
            score=self.score,
            seconds_left=self.seconds_left,
            device=None,
            assigned=False,
            played_by=player.sender,
            left=True,
        )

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
    """The match that the welcome offers. `level` is for a computer that is chosen next."""

    game: str
    options: Options
    games: int
    first: SeatNumber
    players: tuple[SeatChoice, SeatChoice]
    level: Level
    clock: TimeControl | None = None


class TableMatch(Struct, frozen=True):
    """A match and its current game.

    choosing: the seat that is picking a colour, in `setup`.
    times: with a clock, what the mover had left before each move, for undo.
    organizer: the sender who runs this match as part of a `tournament`.
    board_digest: of the board after `moves`, to tell whether a replay of them leads to it again.
    """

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
    clock: TimeControl | None = None
    times: tuple[float, ...] = ()
    paused: bool = False
    tournament: str | None = None
    organizer: str | None = None
    pace_seconds: float | None = None
    board_digest: int | None = None

    @property
    def is_running(self) -> bool:
        return self.phase in ("playing", "game_over")

    @property
    def has_results(self) -> bool:
        return self.number > 1 or self.result is not None

    @property
    def is_between_computers(self) -> bool:
        return self.seats[0].kind == self.seats[1].kind == "computer"

    @property
    def leader(self) -> SeatNumber | None:
        one, two = self.seats[0].score, self.seats[1].score
        return None if one == two else 1 if one > two else 2

    def seat(self, number: SeatNumber) -> Seat:
        return self.seats[number - 1]

    def with_seat(self, number: SeatNumber, seat: Seat) -> "TableMatch":
        return replace(self, seats=(seat, self.seats[1]) if number == 1 else (self.seats[0], seat))

    def changing_seat(self, number: SeatNumber, **fields: object) -> "TableMatch":
        return self.with_seat(number, replace(self.seat(number), **fields))


class Preferences(Struct, frozen=True):
    """What a table keeps from match to match. `brightness` is a percentage of the settings'."""

    brightness: int = 100
    sound: bool = True
    recent_names: tuple[str, ...] = ()


class SavedTable(Struct, frozen=True):
    """`configured_setup` is what the settings said when `match_setup` was made: new settings win.

    `set_aside` holds unfinished matches whose game cannot be played at present.
    """

    turn: int
    match: TableMatch
    match_setup: MatchSetup
    configured_setup: MatchSetup
    set_aside: tuple[TableMatch, ...] = ()
    preferences: Preferences = Preferences()
