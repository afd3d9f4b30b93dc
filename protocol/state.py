"""The state: a complete, game-neutral picture of one table.

Words that a later release may add to (`kind`, `can`, `reason`) are typed `str`, so that a reader
skips what it does not know instead of rejecting the message.
"""

from collections.abc import Sequence
from functools import cache
from string import ascii_lowercase
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from glowboard.protocol.cells import MAX_SIDE, cell_indices

MAX_CLOCK_SECONDS = 86_400
MAX_SEATS = 6

Phase = Literal["welcome", "setup", "playing", "game_over", "match_over"]
Color = Literal["red", "green", "blue", "yellow", "magenta", "cyan"]
Level = Literal["easy", "medium", "hard", "best"]
SeatNumber = Annotated[int, Meta(ge=1, le=MAX_SEATS)]
Options = dict[str, bool | int | float | str | None]
Rgb = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}$(?!\n)")]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Seconds = Annotated[float, Meta(ge=0.01, le=MAX_CLOCK_SECONDS)]
Percent = Annotated[int, Meta(ge=1, le=100)]

COLORS: tuple[Color, ...] = get_args(Color)
LEVELS: tuple[Level, ...] = get_args(Level)
BACK = "back"
ANY_DEVICE, ANY_GUEST = "*", "*/*"


class Player(Struct, frozen=True):
    """Who sits in a seat. `kind` is `human` or `computer`; the table's own has no `device`.

    `short_name` is for a display with no room for the name. `score` counts games won, and `points`
    is the game's own running score. `piece` is the key in `pieces` that stands for this side.
    One who is `away` has gone offline or left; one who is `idle` is to move, and does not.
    Nobody sits in a seat that is `open`. One who is `out` has lost this game, and the computer that
    is now their `device` plays their pieces on.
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
    points: int | None = None
    piece: str | None = None
    away: bool = False
    idle: bool = False
    open: bool = False
    out: bool = False


class Match(Struct, frozen=True):
    """`first` began the current game. `winner` is set in `match_over`, unless it is a tie.

    With `pace_seconds`, a computer should take that long over a move instead of its usual pause.
    This game `counts` once every person has made a move: until then it can be called off.
    One that is not `ranked` began from a set position or an opening, or is a tournament's.
    """

    games: int
    number: int
    draws: int
    first: SeatNumber
    winner: SeatNumber | None = None
    tournament: str | None = None
    pace_seconds: float | None = None
    counts: bool = True
    ranked: bool = True


class TimeControl(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Either `seconds` for the game, with an `increment` after each move, or `move_seconds`."""

    seconds: Seconds | None = None
    increment: Annotated[float, Meta(ge=0, le=MAX_CLOCK_SECONDS)] = 0
    move_seconds: Seconds | None = None

    def __post_init__(self) -> None:
        if (self.seconds is None) == (self.move_seconds is None):
            raise ValueError("a clock has either seconds or move_seconds")
        if self.increment and self.seconds is None:
            raise ValueError("an increment goes with seconds, not with move_seconds")

    @property
    def allowance(self) -> float:
        """What each player's clock shows at the start."""
        return self.seconds or self.move_seconds or 0


class Clock(Struct, frozen=True):
    """The seconds `left` by seat when this state was published. Count down the one `running`."""

    control: TimeControl
    left: tuple[float, ...]
    running: SeatNumber | None


class Cell(Struct, frozen=True, omit_defaults=True):
    """What stands on a cell. A neutral piece has no seat. `count` is a number to show on it."""

    seat: SeatNumber | None
    piece: str
    count: int | None = None


class Layout(Struct, frozen=True, omit_defaults=True):
    """How a board differs from a plain grid. Rows, columns and cells count from 0 at the top left.

    A cell in a thin row or column is drawn as a line, and in both as a dot. `absent` cells are not
    part of the board. Labels replace the usual letters and numbers; "" leaves one out. `links` are
    lines between two cells. With `offset_rows` the cells are hexagons, and each row lies half a
    cell to the right of the one above. `grounds` gives some cells a colour under their pieces.

    >>> layout = Layout(absent=(0, 2), grounds=((4, "#802020"),))
    """

    thin_rows: tuple[int, ...] = ()
    thin_columns: tuple[int, ...] = ()
    absent: tuple[int, ...] = ()
    column_labels: tuple[str, ...] = ()
    row_labels: tuple[str, ...] = ()
    links: tuple[tuple[int, int], ...] = ()
    offset_rows: bool = False
    grounds: tuple[tuple[int, Rgb], ...] = ()


class BoardRegion(Struct, frozen=True, omit_defaults=True):
    """A rectangle of cells with a divider round it, perhaps owned by a `seat` or tinted."""

    left: Annotated[int, Meta(ge=0)]
    top: Annotated[int, Meta(ge=0)]
    width: Side
    height: Side
    seat: SeatNumber | None = None
    rgb: Rgb | None = None


class Board(Struct, frozen=True):
    """Cells in reading order. With `gravity`, pieces fall down their column."""

    width: Side
    height: Side
    cells: tuple[Cell | None, ...]
    checkered: bool = False
    facing: bool = False
    gravity: bool = False
    layout: Layout | None = None
    regions: tuple[BoardRegion, ...] = ()

    def __post_init__(self) -> None:
        if len(self.cells) != self.width * self.height:
            raise ValueError(f"a {self.width}x{self.height} board has {len(self.cells)} cells")
        for region in self.regions:
            if region.left + region.width > self.width or region.top + region.height > self.height:
                raise ValueError("a region must lie within the board")
        if layout := self.layout:
            for indices, count in (
                (layout.thin_rows, self.height),
                (layout.thin_columns, self.width),
                (layout.absent, len(self.cells)),
                ([cell for link in layout.links for cell in link], len(self.cells)),
                ([cell for cell, _ in layout.grounds], len(self.cells)),
            ):
                if indices and not 0 <= min(indices) <= max(indices) < count:
                    raise ValueError("a layout's rows, columns and cells must be on the board")
            columns, rows = len(layout.column_labels), len(layout.row_labels)
            if columns not in (0, self.width) or rows not in (0, self.height):
                raise ValueError("a layout labels every column or none, and every row or none")

    def labels(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """What to write beside the columns, from the left, and the rows, from the top."""
        layout = self.layout or Layout()
        return (
            layout.column_labels or tuple(ascii_lowercase[: self.width]),
            layout.row_labels or tuple(str(rank) for rank in range(self.height, 0, -1)),
        )

    def label(self, pick: str) -> str:
        """A cell as the board labels it. A word is its own label."""
        index = cell_indices(self.width, self.height).get(pick)
        if index is None or self.layout is None:
            return pick
        columns, rows = self.labels()
        return columns[index % self.width] + rows[index // self.width] or pick


class Piece(Struct, frozen=True, omit_defaults=True):
    """How to show a piece: a word, a character, and bitmaps whose rows are `#` and `.`.

    `rgb` replaces the player's colour. A `minor` piece is drawn dimmer where no glyph fits.

    >>> pieces = {"x": Piece("cross", "X", glyphs=(("#.#", ".#.", "#.#"),))}
    """

    name: str
    symbol: str
    glyphs: tuple[tuple[str, ...], ...] = ()
    rgb: Rgb | None = None
    minor: bool = False


class Highlight(Struct, frozen=True, omit_defaults=True):
    """A marked cell. `kind` is `last_move`, `win`, `hint`, or a word of the game's own.

    One of the game's own has a `look` (`fill`, `ring` or `dot`), an `rgb`, and perhaps `text`.
    So have those for real pieces: `clear`, `fill`, `swap`, and `reach` for where one may go.
    """

    cell: str
    kind: str
    seat: SeatNumber | None = None
    rgb: Rgb | None = None
    look: str | None = None
    text: str | None = None


class Result(Struct, frozen=True):
    """How a game ended. `line` holds every cell of every completed line.

    `reason` is for programs. `text` says it in words, unless the board speaks for itself.
    `places` go by seat: 1 is first, and those who tie share a place.
    """

    winner: SeatNumber | None
    reason: str
    line: tuple[str, ...] = ()
    text: str | None = None
    places: tuple[int, ...] = ()


class Menu(Struct, frozen=True):
    """A list that the presses steer.

    `details` is empty, or holds a few words for each item, such as its present value. `kind` is
    `welcome`, `option`, `color` (which `seat` is choosing), `pause`, `confirm`, `wake`, `phone` or
    `look` (whose items are cells).
    `id` and `ids` name the menu and its items for programs: words may change, ids do not.
    `owner` opened it in a match. The items in `controls_only` are for the table's own controls.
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
    controls_only: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        count = len(self.items)
        if not 0 <= self.index < count or {len(self.details), len(self.ids)} - {0, count}:
            raise ValueError("a menu's index, details and ids must fit its items")


class Notice(Struct, frozen=True):
    """Something that displays should show.

    `kind` is `called_off`, `declined`, `out`, `refused`, `computer_away`, `storage`, `game`,
    `shutdown` or `shutdown_failed`.
    """

    kind: str
    text: str


class Offer(Struct, frozen=True):
    """A `seat` asks for a `draw` or an `undo`. The `waiting` seats have yet to agree."""

    what: str
    seat: SeatNumber
    waiting: tuple[SeatNumber, ...]


class Rights(Struct, frozen=True, omit_defaults=True):
    """What one sender may do now.

    It `owns` its seats, `plays` those that it may move for, and `joins` those that it may sit at.
    `resigns` is the seat that its `resign` gives up, and `forfeits` one whose game it may claim.
    `on_resign`, `on_claim`, `on_leave` and `on_stop` say what each would bring the sender: a
    `win`, a `draw`, a `loss`, or no result. A new match is like `stop`.
    If it `asks_undo`, an undo needs other people's consent.
    """

    can: tuple[str, ...] = ()
    plays: tuple[SeatNumber, ...] = ()
    joins: tuple[SeatNumber, ...] = ()
    resigns: SeatNumber | None = None
    forfeits: SeatNumber | None = None
    owns: tuple[SeatNumber, ...] = ()
    on_resign: str | None = None
    on_claim: str | None = None
    on_leave: str | None = None
    on_stop: str | None = None
    asks_undo: bool = False


class RealTime(Struct, frozen=True):
    """The state's `moves` are only the latest, and `before` counts the earlier ones.

    The next tick is `tick_seconds` after this one. Before play goes on, `countdown` is 3, 2, 1.
    """

    before: int
    tick_seconds: float | None
    countdown: int = 0


class RealPieces(Struct, frozen=True):
    """The cells that the `device` under a real board last said are `occupied`."""

    device: str
    occupied: tuple[str, ...]


class PhoneHint(Struct, frozen=True):
    """A hint for the `sender` alone, since another person could see the table's displays."""

    sender: str
    words: str
    cells: tuple[str, ...]


class BestScore(Struct, frozen=True):
    name: str
    score: int


class State(Struct, frozen=True, kw_only=True):
    """Everything that a device needs to show the table.

    `roll` holds the dice that have fallen since the last player's move. `buttons` gives the move
    that each arrow makes at once. `best` is the table of scores, when a game for one has ended.
    """

    v: int = 1
    table: str
    engine: str
    seq: int
    turn: int
    phase: Phase
    game: str
    title: str = ""
    options: Options
    players: tuple[Player, ...]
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
    phone_hint: PhoneHint | None = None
    result: Result | None
    menu: Menu | None
    asleep: bool
    notice: Notice | None = None
    status: str
    status_id: str = ""
    game_status: str | None = None
    recent_moves: tuple[str, ...] = ()
    clock: Clock | None = None
    paused: bool = False
    rights: dict[str, Rights] = {}
    brightness: Percent = 100
    sound: bool = True
    offer: Offer | None = None
    roll: tuple[int, ...] = ()
    buttons: dict[str, str] = {}
    real_time: RealTime | None = None
    best: tuple[BestScore, ...] = ()
    sensed: RealPieces | None = None

    def __post_init__(self) -> None:
        seats = (
            self.to_move,
            self.match.first,
            self.match.winner,
            self.result.winner if self.result else None,
            self.menu.seat if self.menu else None,
            self.offer.seat if self.offer else None,
            self.clock.running if self.clock else None,
        )
        if max(filter(None, seats)) > len(self.players):
            raise ValueError("it names a seat that has no player")

    def player(self, seat: SeatNumber) -> Player:
        return self.players[seat - 1]


@cache
def turn_order(first: SeatNumber, seats: int) -> tuple[SeatNumber, ...]:
    """The seat of each side, when side 0 is at `first`."""
    return tuple((first - 1 + side) % seats + 1 for side in range(seats))


def places_by(ranks: Sequence[Any]) -> tuple[int, ...]:
    """Places from anything that sorts best first. After two who share first place comes third."""
    return tuple(1 + sum(other < rank for other in ranks) for rank in ranks)


def winner_of(places: Sequence[int]) -> SeatNumber | None:
    return places.index(1) + 1 if places.count(1) == 1 else None
