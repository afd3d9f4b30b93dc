"""What a device may send to a table, and how the engine reads it."""

import re
from codecs import BOM_UTF8
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from glowboard.protocol.errors import ErrorCode, Refusal
from glowboard.protocol.state import Color, Level, Options, SeatNumber
from glowboard.protocol.text import MAX_NAME_LENGTH, clean_name
from glowboard.protocol.topics import ID_PATTERN, ID_RULE, is_id

MAX_INPUT_BYTES = 16 * 1024
MAX_ID_LENGTH = 64
MAX_MATCH_GAMES = 999

Button = Literal["left", "right", "ok", "menu"]
Kind = Literal["human", "computer"]
# The look-ahead stops Python's `$` from letting a final newline through.
Id = Annotated[str, Meta(pattern=rf"^{ID_PATTERN}$(?!\n)", description=ID_RULE)]
Sender = Annotated[str, Meta(pattern=rf"^{ID_PATTERN}(/{ID_PATTERN})?$(?!\n)")]
RequestId = Annotated[str, Meta(max_length=MAX_ID_LENGTH)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Word = Annotated[str, Meta(max_length=64)]
MatchLength = Annotated[int, Meta(ge=1, le=MAX_MATCH_GAMES)]

BUTTONS: tuple[Button, ...] = get_args(Button)


class Input(Struct, kw_only=True, omit_defaults=True, tag_field="type"):
    """The fields that any input may carry."""

    id: RequestId | None = None
    turn: int | None = None
    guest: Id | None = None


class Press(Input, tag="press"):
    """One of the buttons."""

    button: Button


class Pick(Input, tag="pick"):
    """One of `choices` or of `menu.items`, directly."""

    choice: Word


class Point(Input, tag="point"):
    """Put the cursor on one of `choices`, without picking it."""

    choice: Word


class Move(Input, tag="move"):
    """A whole move."""

    move: Word


class NewPlayer(Struct, omit_defaults=True):
    """One side of a `new_match`."""

    name: Name | None = None
    color: Color | None = None
    kind: Kind | None = None
    level: Level | None = None
    device: Sender | UnsetType | None = UNSET

    def __post_init__(self) -> None:
        self.name = self.name and clean_name(self.name)


class NewMatch(Input, tag="new_match"):
    """Go straight to `playing`."""

    game: Word | None = None
    options: Options | None = None
    games: MatchLength | None = None
    first: SeatNumber | None = None
    moves: tuple[Word, ...] | None = None
    players: tuple[NewPlayer, NewPlayer] | None = None


class Join(Input, tag="join"):
    """Take a seat."""

    seat: SeatNumber
    name: Name | None = None
    color: Color | None = None
    kind: Kind | None = None
    level: Level | None = None

    def __post_init__(self) -> None:
        self.name = self.name and clean_name(self.name)


class Leave(Input, tag="leave"):
    """Give up the sender's seat."""


class Undo(Input, tag="undo"):
    """Take back a move."""


class Resign(Input, tag="resign"):
    """Give up this game."""


class Hint(Input, tag="hint"):
    """Ask an AI for a good move."""


class Suggest(Input, tag="suggest"):
    """An AI's answer to `hint_wanted`."""

    move: Word


class PhoneCode(Input, tag="phone_code"):
    """A gateway's answer to the `phone` menu: where to go, and the code to type there."""

    address: Word
    code: Annotated[str, Meta(pattern=r"^[0-9]{6}$(?!\n)")]


class Sync(Input, tag="sync"):
    """Have the state published again."""


class Stats(Input, tag="stats"):
    """Ask for this table's wins, draws and losses."""


AnyInput = (
    Press
    | Pick
    | Point
    | Move
    | NewMatch
    | Join
    | Leave
    | Undo
    | Resign
    | Hint
    | Suggest
    | PhoneCode
    | Sync
    | Stats
)


class UnreadableInput(Refusal):
    """An invalid payload. `envelope` holds any id and guest found in it, to address the reply."""

    def __init__(self, code: ErrorCode, message: str, envelope: Input) -> None:
        super().__init__(code, message)
        self.envelope = envelope


class _LooseEnvelope(Struct):
    id: object = None
    guest: object = None


# JSON that is too big or too broken to parse may still show its id and guest near an end.
_MAX_PARSED_BYTES = 4 * MAX_INPUT_BYTES
_SEARCHED_BYTES = 512
_ENVELOPE_FIELD = re.compile(r'"(id|guest)"\s*:\s*"([^"\\]*)"')

_BARE_PRESSES = {button.encode(): Press(button) for button in BUTTONS}
_decode = msgspec.json.Decoder(AnyInput).decode


def read_input(payload: bytes) -> AnyInput:
    """Read one input, or raise `UnreadableInput`."""
    if len(payload) > MAX_INPUT_BYTES:
        message = f"an input is at most {MAX_INPUT_BYTES} bytes, not {len(payload)}"
        raise UnreadableInput("too_large", message, _envelope(payload))
    payload = payload.removeprefix(BOM_UTF8).strip()
    if payload.startswith(b"{"):
        try:
            decoded: AnyInput = _decode(payload)
        except RecursionError:
            message = "the JSON is nested too deeply"
            raise UnreadableInput("bad_input", message, _envelope(payload)) from None
        except (msgspec.MsgspecError, UnicodeError) as error:
            raise UnreadableInput("bad_input", str(error)[:200], _envelope(payload)) from None
        return decoded
    if press := _BARE_PRESSES.get(payload.lower()):
        return press
    raise UnreadableInput("bad_input", "send left, right, ok, menu or a JSON object", Input())


def _envelope(payload: bytes) -> Input:
    try:
        loose = msgspec.json.decode(payload[:_MAX_PARSED_BYTES], type=_LooseEnvelope)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        ends = payload[:_SEARCHED_BYTES] + b" " + payload[-_SEARCHED_BYTES:]
        found = _ENVELOPE_FIELD.findall(ends.decode(errors="replace"))
        loose = _LooseEnvelope(**dict(found))
    return Input(
        id=loose.id if isinstance(loose.id, str) and len(loose.id) <= MAX_ID_LENGTH else None,
        guest=loose.guest if isinstance(loose.guest, str) and is_id(loose.guest) else None,
    )
