"""Every message but the state and the inputs, and how any message is written and read."""

from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from glowboard.protocol.inputs import RequestId
from glowboard.protocol.state import Board, Match, Options, Player, Result, SeatNumber

MAX_MESSAGE_BYTES = 2 * 1024 * 1024
MAX_TREE_NODES = 200
MAX_PANEL_SIDE = 128

T = TypeVar("T")
PanelSide = Annotated[int, Meta(ge=1, le=MAX_PANEL_SIDE)]


class StatsRow(Struct, frozen=True):
    """One player's results in one game. A computer's name carries its level."""

    name: str
    game: str
    wins: int
    draws: int
    losses: int


class Reply(Struct, frozen=True, omit_defaults=True):
    """The answer to an input that had an `id` or was refused."""

    id: str | None
    ok: bool
    seq: int | None = None
    error: str | None = None
    message: str | None = None
    guest: str | None = None
    stats: tuple[StatsRow, ...] | None = None


class Event(Struct, frozen=True, omit_defaults=True):
    """For automations: `match_started`, `moved`, `game_over` or `match_over`."""

    type: str
    turn: int
    game: str
    seat: SeatNumber | None = None
    move: str | None = None
    winner: SeatNumber | UnsetType | None = UNSET
    result: Result | None = None
    match: Match | None = None
    players: tuple[Player, Player] | None = None


class Presence(Struct, frozen=True, omit_defaults=True):
    """Whether a device or an engine is there, and what it offers.

    A gateway lists its `guests`, gives its `url`, and sets `phone` if it answers the Phone menu.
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


class Preset(Struct, frozen=True):
    """A way to play a game that the menu offers."""

    title: str
    options: Options


class GameInfo(Struct, frozen=True):
    """`options` is the JSON Schema of a flat object. `games` is the usual match length, if any."""

    id: str
    title: str
    options: dict[str, Any]
    presets: tuple[Preset, ...]
    games: int | None = None


class Catalog(Struct, frozen=True):
    """What one engine serves."""

    tables: tuple[str, ...]
    games: tuple[GameInfo, ...]


class PixelMirror(Struct, frozen=True, tag_field="kind", tag="pixels"):
    """A grid or matrix as a person sees it: three bytes a pixel, in reading order."""

    width: PanelSide
    height: PanelSide
    rgb: bytes

    def __post_init__(self) -> None:
        if len(self.rgb) != 3 * self.width * self.height:
            raise ValueError("rgb must hold three bytes a pixel")


class TextMirror(Struct, frozen=True, tag_field="kind", tag="text"):
    """The lines of an LCD."""

    lines: tuple[str, ...]


Mirror = PixelMirror | TextMirror


class Ask(Struct, frozen=True):
    """A request for the game tree below the position."""

    id: RequestId | None = None
    turn: int | None = None
    depth: Annotated[int, Meta(ge=0)] = 2


class TreeNode(Struct, frozen=True):
    """`value` is for the side to move at the root: 1, 0 or -1 if `exact`, else an estimate."""

    move: str | None
    board: Board
    value: float
    exact: bool
    children: tuple["TreeNode", ...] = ()


class Analysis(Struct, frozen=True, omit_defaults=True):
    """An AI's answer to an `Ask`. Without a `tree`, `error` says why."""

    id: str | None
    turn: int
    tree: TreeNode | None
    error: str | None = None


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
