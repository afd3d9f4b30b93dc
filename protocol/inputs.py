"""What a device may send to a table, and how the engine reads it."""

import re
from codecs import BOM_UTF8
from datetime import date
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from glowboard.protocol.cells import MAX_SIDE
from glowboard.protocol.errors import ErrorCode, Refusal
from glowboard.protocol.state import (
    MAX_SEATS,
    Color,
    Level,
    Options,
    Percent,
    SeatNumber,
    Side,
    TimeControl,
)
from glowboard.protocol.text import MAX_NAME_LENGTH, clean_name
from glowboard.protocol.topics import ID_PATTERN, ID_RULE, is_id

MAX_INPUT_BYTES = 16 * 1024
MAX_ID_LENGTH = 64
MAX_SENTENCE_LENGTH = 200
MAX_MATCH_GAMES = 999
MAX_HISTORY_PAGE = 50

Button = Literal["left", "right", "ok", "menu", "up", "down"]
Kind = Literal["human", "computer"]
# The look-ahead stops Python's `$` from letting a final newline through.
Id = Annotated[str, Meta(pattern=rf"^{ID_PATTERN}$(?!\n)", description=ID_RULE)]
Sender = Annotated[str, Meta(pattern=rf"^{ID_PATTERN}(/{ID_PATTERN})?$(?!\n)")]
RequestId = Annotated[str, Meta(max_length=MAX_ID_LENGTH)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Word = Annotated[str, Meta(max_length=64)]
WrittenGame = Annotated[str, Meta(max_length=MAX_INPUT_BYTES)]
Sentence = Annotated[str, Meta(max_length=MAX_SENTENCE_LENGTH)]
MatchLength = Annotated[int, Meta(ge=1, le=MAX_MATCH_GAMES)]

BUTTONS: tuple[Button, ...] = get_args(Button)


class Input(Struct, kw_only=True, omit_defaults=True, tag_field="type"):
    """The fields that any input may carry."""

    id: RequestId | None = None
    turn: int | None = None
    guest: Id | None = None


class Press(Input, tag="press"):
    """One of the buttons. With a `seat`, it acts for that seat alone."""

    button: Button
    seat: SeatNumber | None = None


class Tap(Input, tag="tap"):
    """A touch on a cell. `keys` is a keypad's width and height, by default the board's."""

    cell: Word
    keys: tuple[Side, Side] | None = None
    seat: SeatNumber | None = None


class Pick(Input, tag="pick"):
    """One of `choices` or of `menu.items`, directly."""

    choice: Word


class Point(Input, tag="point"):
    """Put the cursor on one of `choices`, without picking it."""

    choice: Word


class Move(Input, tag="move"):
    """A whole move. A computer that could not search says why in `fault`, for the displays.

    In real time it waits for the next tick of `seat`, by default the sender's first.
    """

    move: Word
    fault: Sentence | None = None
    seat: SeatNumber | None = None


class Sense(Input, tag="sense"):
    """Every cell on which a real piece stands, or null once the board is out of use.

    `size` is the width and height that the list is for, by default the game's.
    """

    occupied: Annotated[tuple[Word, ...], Meta(max_length=MAX_SIDE**2)] | None
    size: tuple[Side, Side] | None = None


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
    """Go straight to `playing`. `first` has the first side; or `begins` makes the next move."""

    game: Word | None = None
    options: Options | None = None
    games: MatchLength | None = None
    first: SeatNumber | None = None
    moves: tuple[Word, ...] | WrittenGame | None = None
    players: Annotated[tuple[NewPlayer, ...], Meta(max_length=MAX_SEATS)] | None = None
    clock: TimeControl | UnsetType | None = UNSET
    tournament: Id | None = None
    pace_seconds: Annotated[float, Meta(ge=0, le=60)] | None = None
    begins: SeatNumber | None = None


class Rematch(Input, tag="rematch"):
    """Play the last match again."""


class Join(Input, tag="join"):
    """Take a seat. With `shared`, a phone keeps its other seats, and a device only names it."""

    seat: SeatNumber
    name: Name | None = None
    color: Color | None = None
    kind: Kind | None = None
    level: Level | None = None
    shared: bool = False

    def __post_init__(self) -> None:
        self.name = self.name and clean_name(self.name)


class Leave(Input, tag="leave"):
    """Give up the sender's seats, or only this one."""

    seat: SeatNumber | None = None


class Stop(Input, tag="stop"):
    """End the match, and return to the welcome."""


class Propose(Input, tag="offer"):
    """Ask the other people for a draw, or to take back a move."""

    what: Literal["draw", "undo"]


class Answer(Input, tag="answer"):
    """Accept or decline the state's `offer`."""

    accept: bool


class Undo(Input, tag="undo"):
    """Take back the sender's last move, or ask the other people to."""


class Resign(Input, tag="resign"):
    """Give up this game. `reason` is a tournament's words for why a seat forfeits."""

    seat: SeatNumber | None = None
    reason: Sentence | None = None


class Adjust(Input, tag="adjust"):
    """Change the table's brightness or sound, or pause computers or a game in real time."""

    brightness: Percent | None = None
    sound: bool | None = None
    paused: bool | None = None


class Hint(Input, tag="hint"):
    """Ask an AI for a good move."""


class Suggest(Input, tag="suggest"):
    """An AI's answer to `hint_wanted`. With a `fault`, the displays show that and no hint."""

    move: Word
    fault: Sentence | None = None


class PhoneCode(Input, tag="phone_code"):
    """A gateway's answer to the `phone` menu: where to go, and the code to type there.

    Without a `code`, `address` says why there is none. Without either, the code is withdrawn.
    """

    address: Word | None = None
    code: Annotated[str, Meta(pattern=r"^[0-9]{6}$(?!\n)")] | None = None


class Sync(Input, tag="sync"):
    """Have the state published again."""


class Moves(Input, tag="moves"):
    """Ask for all the moves of this game, of which a state in real time has only the latest."""


class Stats(Input, tag="stats"):
    """Ask for this table's wins, draws and losses."""


class History(Input, tag="history"):
    """Ask for a page of finished games, newest first. `before` is the last `number` seen.

    `player` is any part of a name.
    """

    player: Word | None = None
    game: Word | None = None
    before: int | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_HISTORY_PAGE)] = 20
    tournament: Id | None = None


class Replay(Input, tag="replay"):
    """Ask for a finished game's board after `ply` moves: by default the latest game, at its end.

    With a `game`, it is one from elsewhere, whose `moves` are a list or a text as it was published.
    """

    number: int | None = None
    ply: Annotated[int, Meta(ge=0)] | None = None
    export: bool = False
    game: Word | None = None
    options: Options | None = None
    moves: tuple[Word, ...] | WrittenGame | None = None

    def __post_init__(self) -> None:
        if (self.game is None) != (self.moves is None) or (self.game and self.number):
            raise ValueError("a replay takes a number, or else a game and its moves")


class Ranking(Input, tag="ranking"):
    """Ask for the players, best first."""

    game: Word | None = None
    since: date | None = None


# These read the store, and change nothing at the table.
Query = Stats | History | Replay | Ranking

AnyInput = (
    Press
    | Tap
    | Pick
    | Point
    | Move
    | Sense
    | NewMatch
    | Rematch
    | Join
    | Leave
    | Stop
    | Propose
    | Answer
    | Undo
    | Resign
    | Adjust
    | Hint
    | Suggest
    | PhoneCode
    | Sync
    | Moves
    | Query
)


class UnreadableInput(Refusal):
    """An invalid payload. `envelope` holds its id and guest, if it is JSON, for the reply."""

    def __init__(self, code: ErrorCode, message: str, envelope: Input) -> None:
        super().__init__(code, message)
        self.envelope = envelope


class _LooseEnvelope(Struct):
    id: object = None
    guest: object = None


# An input that is a little too large is still parsed, to tell its sender so.
_MAX_PARSED_BYTES = 4 * MAX_INPUT_BYTES

_BARE_PRESSES = {button.encode(): Press(button) for button in BUTTONS}
_BARE_CELL = re.compile(rb"[a-z][1-9][0-9]?")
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
    if _BARE_CELL.fullmatch(payload.lower()):
        return Tap(payload.lower().decode())
    message = f"send {', '.join(BUTTONS)}, a cell such as b2, or a JSON object"
    raise UnreadableInput("bad_input", message, Input())


def _envelope(payload: bytes) -> Input:
    try:
        loose = msgspec.json.decode(payload[:_MAX_PARSED_BYTES], type=_LooseEnvelope)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        return Input()
    return Input(
        id=loose.id if isinstance(loose.id, str) and len(loose.id) <= MAX_ID_LENGTH else None,
        guest=loose.guest if isinstance(loose.guest, str) and is_id(loose.guest) else None,
    )
