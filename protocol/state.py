"""The state: a complete, game-neutral picture of one table.

Words that a later release may add to (`kind`, `can`, `reason`) are typed `str`, so that a reader
skips what it does not know instead of rejecting the message.
"""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from glowboard.protocol.cells import MAX_SIDE

Phase = Literal["welcome", "setup", "playing", "game_over", "match_over"]
Color = Literal["red", "green", "blue", "yellow", "magenta", "cyan"]
Level = Literal["easy", "medium", "hard", "best"]
SeatNumber = Literal[1, 2]
Options = dict[str, bool | int | float | str | None]
Rgb = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}$(?!\n)")]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]

COLORS: tuple[Color, ...] = get_args(Color)
LEVELS: tuple[Level, ...] = get_args(Level)
BACK = "back"


class Player(Struct, frozen=True):
    """Who sits in a seat. `kind` is `human` or `computer`; a shared seat has no `device`.

    `short_name` is for a display with no room for the name.
    """

    seat: SeatNumber
    name: str
    color: Color
    side: str
    score: int
    kind: str
    device: str | None
    level: str | None
    short_name: str | None = None


class Match(Struct, frozen=True):
    """`first` began the current game. `winner` is set in `match_over`, unless it is a tie."""

    games: int
    number: int
    draws: int
    first: SeatNumber
    winner: SeatNumber | None = None


class Cell(Struct, frozen=True):
    """What stands on a cell. A neutral piece has no seat."""

    seat: SeatNumber | None
    piece: str


class Board(Struct, frozen=True):
    """Cells in reading order. With `gravity`, pieces fall down their column."""

    width: Side
    height: Side
    cells: tuple[Cell | None, ...]
    checkered: bool = False
    facing: bool = False
    gravity: bool = False

    def __post_init__(self) -> None:
        if len(self.cells) != self.width * self.height:
            raise ValueError(f"a {self.width}x{self.height} board has {len(self.cells)} cells")


class Piece(Struct, frozen=True, omit_defaults=True):
    """How to show a piece: a word, a character, and bitmaps whose rows are `#` and `.`.

    `rgb` replaces the player's colour. A `minor` piece is drawn dimmer where no glyph fits.
    """

    name: str
    symbol: str
    glyphs: tuple[tuple[str, ...], ...] = ()
    rgb: Rgb | None = None
    minor: bool = False


class Highlight(Struct, frozen=True, omit_defaults=True):
    """A marked cell. `kind` is `last_move`, `win`, `hint` or `check`."""

    cell: str
    kind: str
    seat: SeatNumber | None = None
    rgb: Rgb | None = None


class Result(Struct, frozen=True):
    """How a game ended. `line` holds every cell of every completed line."""

    winner: SeatNumber | None
    reason: str
    line: tuple[str, ...] = ()


class Menu(Struct, frozen=True):
    """A list that the presses steer.

    `details` is empty, or holds a few words for each item, such as its present value. `kind` is
    `welcome`, `option`, `color` (which `seat` is choosing), `pause`, `confirm`, `wake` or `phone`.
    `id` and `ids` name the menu and its items for programs: words may change, ids do not.
    One with an `owner` answers only that sender and the table's own controls.
    """

    title: str
    items: tuple[str, ...]
    index: int
    kind: str = "option"
    details: tuple[str, ...] = ()
    seat: SeatNumber | None = None
    owner: str | None = None
    id: str = ""
    ids: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        count = len(self.items)
        if not 0 <= self.index < count or {len(self.details), len(self.ids)} - {0, count}:
            raise ValueError("a menu's index, details and ids must fit its items")


class Notice(Struct, frozen=True):
    """Trouble that displays should show. `kind` is `computer_away`, `storage` or `game`."""

    kind: str
    text: str


class State(Struct, frozen=True, kw_only=True):
    """Everything that a device needs to show the table."""

    v: int = 1
    table: str
    engine: str
    seq: int
    turn: int
    phase: Phase
    game: str
    title: str = ""
    options: Options
    players: tuple[Player, Player]
    match: Match
    moves: tuple[str, ...]
    last_move: str | None = None
    to_move: SeatNumber | None
    legal: tuple[str, ...]
    board: Board
    pieces: dict[str, Piece]
    cursor: str | None
    picked: tuple[str, ...]
    choices: tuple[str, ...]
    highlights: tuple[Highlight, ...]
    can: tuple[str, ...]
    hint_wanted: bool
    hint: str | None = None
    result: Result | None
    menu: Menu | None
    asleep: bool
    notice: Notice | None = None
    status: str
    status_id: str = ""

    def player(self, seat: SeatNumber) -> Player:
        return self.players[seat - 1]


def other_seat(seat: SeatNumber) -> SeatNumber:
    return 2 if seat == 1 else 1
