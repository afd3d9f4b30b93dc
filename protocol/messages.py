"""Every message but the state and the inputs, and how any message is written and read."""

from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from glowboard.protocol.inputs import Name, RequestId, Word
from glowboard.protocol.state import (
    LEVELS,
    BestScore,
    Board,
    Color,
    Highlight,
    Match,
    Options,
    Piece,
    Player,
    Result,
    SeatNumber,
    Side,
)

MAX_MESSAGE_BYTES = 2 * 1024 * 1024
MAX_TREE_NODES = 200
MAX_REVIEW_MOVES = 1000
MAX_PANEL_SIDE = 128
# What a game may need of a computer, beyond two players who take turns.
NEEDS = ("players", "chance", "real_time")

T = TypeVar("T")
PanelSide = Annotated[int, Meta(ge=1, le=MAX_PANEL_SIDE)]


class StatsRow(Struct, frozen=True):
    """One player's results in one game. A computer's name carries its level."""

    name: str
    game: str
    wins: int
    draws: int
    losses: int


class GameSummary(Struct, frozen=True):
    """A finished game of one to six. `names`, `colors`, `points` and the result go by seat.

    The seat `first` began. `points` are the game's own final score, if it keeps one.
    """

    number: int
    table: str
    finished_at: str
    game: str
    title: str
    options: Options
    names: tuple[str, ...]
    colors: tuple[Color, ...]
    first: SeatNumber
    result: Result
    plies: int
    tournament: str | None = None
    ranked: bool = True
    points: tuple[int, ...] | None = None


class HistoryPage(Struct, frozen=True):
    """`more` is true if there are older games. `tournaments` are the table's, the latest first."""

    games: tuple[GameSummary, ...]
    more: bool
    tournaments: tuple[str, ...] = ()


class ReplayStep(Struct, frozen=True):
    """A finished game after `ply` of its moves. `move_list` has all of them as people write them.

    `sides` go by side, and `points` by seat.
    `export` is the game as text in `export_format`, if the game has one and it was asked for.
    A game from elsewhere has the number 0 and its sides for names, and may be `unfinished`.
    """

    summary: GameSummary
    moves: tuple[str, ...]
    move_list: tuple[str, ...]
    ply: int
    sides: tuple[str, ...]
    board: Board
    pieces: dict[str, Piece]
    highlights: tuple[Highlight, ...]
    points: tuple[int, ...] | None = None
    game_status: str | None = None
    export_format: str | None = None
    export: str | None = None


class Standing(Struct, frozen=True, omit_defaults=True):
    """One player's line in a ranking or a tournament. A win is 1 point, and a draw a half.

    In a tournament, those who cannot be told apart share a `place`.
    """

    name: str
    points: float
    wins: int
    draws: int
    losses: int
    rating: int
    place: int | None = None


class BestScores(Struct, frozen=True):
    """Each player's highest score at a game for one, with these options. The best comes first."""

    game: str
    title: str
    options: Options
    scores: tuple[BestScore, ...]


class RankingPage(Struct, frozen=True):
    """Best first. While `pending`, ratings are being worked out: ask again in a moment.

    Games for one are not rated, and have their `best` scores instead.
    """

    standings: tuple[Standing, ...]
    pending: bool = False
    best: tuple[BestScores, ...] = ()


class Reply(Struct, frozen=True, omit_defaults=True):
    """The answer to an input that had an `id` or was refused."""

    id: str | None
    ok: bool
    seq: int | None = None
    error: str | None = None
    message: str | None = None
    guest: str | None = None
    stats: tuple[StatsRow, ...] | None = None
    history: HistoryPage | None = None
    replay: ReplayStep | None = None
    ranking: RankingPage | None = None
    moves: tuple[str, ...] | None = None


class Event(Struct, frozen=True, omit_defaults=True):
    """For automations: `match_started`, `moved`, `game_over`, `match_over` or `refused`."""

    type: str
    turn: int
    game: str
    seat: SeatNumber | None = None
    move: str | None = None
    winner: SeatNumber | UnsetType | None = UNSET
    result: Result | None = None
    match: Match | None = None
    players: tuple[Player, ...] | None = None


class Presence(Struct, frozen=True, omit_defaults=True):
    """Whether a device or an engine is there, and what it offers.

    A gateway lists its `guests`, gives its `url`, and sets `phone` if it answers the Phone menu.
    A bot gives its `name`. A controller that has only a key under each cell gives their width and
    height as `keys`, and a display gives the `largest_board` that it can show and the `most_seats`
    that it can tell apart. A computer lists what it `handles` beyond two players taking turns.
    A controller that has up and down, as well as left and right, sets `arrows`.
    The organizer of a tournament publishes its `standings`, and as `progress` the games played and
    the games in all.
    A board that `senses` real pieces gives its width and height.
    """

    online: bool
    role: str | None = None
    tables: tuple[str, ...] = ()
    games: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    guests: tuple[str, ...] = ()
    url: str | None = None
    phone: bool = False
    heartbeat: Annotated[float, Meta(gt=0)] | None = None
    instance: str | None = None
    uptime: float | None = None
    name: Name | None = None
    keys: tuple[Side, Side] | None = None
    largest_board: tuple[int, int] | None = None
    standings: tuple[Standing, ...] = ()
    most_seats: int | None = None
    handles: tuple[str, ...] = ()
    arrows: bool = False
    progress: tuple[int, int] | None = None
    senses: tuple[Side, Side] | None = None

    @property
    def is_own_ai(self) -> bool:
        """Glowboard's own AI, of any release, has an instance and every level, and no name."""
        has_levels = all(level in self.levels for level in LEVELS)
        return has_levels and bool(self.instance) and not self.name


class Preset(Struct, frozen=True):
    """A way to play a game that the menu offers. The engine fills in `seats` and `needs`.

    `needs` lists what a computer must handle to play it.

    >>> presets = Preset("Chomp", {}), Preset("Long Chomp", {"width": 8})
    """

    title: str
    options: Options
    seats: int = 2
    needs: tuple[str, ...] = ()


class GameInfo(Struct, frozen=True):
    """`options` is the JSON Schema of a flat object. `games` is the usual match length, if any."""

    id: str
    title: str
    options: dict[str, Any]
    presets: tuple[Preset, ...]
    games: int | None = None
    rules: str = ""


class Catalog(Struct, frozen=True, omit_defaults=True):
    """What one engine serves. `renames` rises whenever a player is renamed or forgotten."""

    tables: tuple[str, ...]
    games: tuple[GameInfo, ...]
    renames: int = 0


class PixelMirror(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag="pixels"):
    """A grid or matrix as a person sees it: three bytes a pixel, in reading order.

    While it shows a board, `cells` has the pixels `[x, y, w, h]` of each cell, in reading order.
    """

    width: PanelSide
    height: PanelSide
    rgb: bytes
    cells: tuple[tuple[int, int, int, int], ...] = ()

    def __post_init__(self) -> None:
        if len(self.rgb) != 3 * self.width * self.height:
            raise ValueError("rgb must hold three bytes a pixel")


class TextMirror(Struct, frozen=True, tag_field="kind", tag="text"):
    """The lines of an LCD."""

    lines: tuple[str, ...]


Mirror = PixelMirror | TextMirror


class GameToReview(Struct, frozen=True):
    game: Word
    options: Options
    moves: Annotated[tuple[Word, ...], Meta(max_length=MAX_REVIEW_MOVES)]


class Ask(Struct, frozen=True):
    """A request for the game tree below the position, or for the `review` of a finished game."""

    id: RequestId | None = None
    turn: int | None = None
    depth: Annotated[int, Meta(ge=0)] = 2
    review: GameToReview | None = None


class TreeNode(Struct, frozen=True):
    """`value` is for the side to move at the root: 1, 0 or -1 if `exact`, else an estimate.

    A node that is `cut` lacks some of its children. `words` is the move as people say it.
    """

    move: str | None
    board: Board
    value: float
    exact: bool
    children: tuple["TreeNode", ...] = ()
    cut: bool = False
    words: str | None = None


class Mistake(Struct, frozen=True):
    """The move at index `ply` lowered its side's chances by `drop`, from 0 to 2, against `better`.

    It `lost` a `win`, a `draw` or only `chances`. It is proven if `exact`, and otherwise an
    estimate. `cells` are those that `better` touches.
    """

    ply: int
    side: int
    lost: str
    exact: bool
    better: str
    better_words: str
    cells: tuple[str, ...]
    drop: float = 0


class Review(Struct, frozen=True):
    """Sent again as the work goes on, until `done` moves are all `total` of them.

    `proven` counts the moves whose verdict, mistake or not, is a proof. `chances` has each
    position's worth to side 0, from -1 to 1, once it is judged.
    """

    done: int
    total: int
    proven: int
    mistakes: tuple[Mistake, ...]
    chances: tuple[float | None, ...] = ()


class Analysis(Struct, frozen=True, omit_defaults=True):
    """An AI's answer to an `Ask`. Without a `tree` or a `review`, `error` says why."""

    id: str | None
    turn: int
    tree: TreeNode | None
    error: str | None = None
    review: Review | None = None


encode = msgspec.json.Encoder().encode


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


def decode(payload: bytes, kind: type[T]) -> T | None:
    """Read a message from the network; None if it is invalid or too large."""
    message: T | None = _decode(payload, kind)
    return message


def decode_mirror(payload: bytes) -> Mirror | None:
    mirror: Mirror | None = _decode(payload, Mirror)
    return mirror


def decode_presence(payload: bytes) -> Presence | None:
    """Others write these by hand, so a field of the wrong type is skipped and the rest kept."""
    if presence := decode(payload, Presence):
        return presence
    loose = decode(payload, dict) or {}
    kept = {}
    for field in msgspec.structs.fields(Presence):
        with suppress(KeyError, msgspec.ValidationError):
            kept[field.name] = msgspec.convert(loose[field.name], field.type)
    return Presence(**kept) if "online" in kept else None


def _decode(payload: bytes, kind: Any) -> Any:
    if len(payload) > MAX_MESSAGE_BYTES:
        return None
    try:
        return _decoder(kind).decode(payload)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        return None
