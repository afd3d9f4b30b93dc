"""Reading a browser's requests, and checking that it acts only for its own guest."""

import hashlib
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from glowboard.protocol import inputs
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import Ask

MAX_REQUEST_BYTES = 4096
STALE_SECONDS = 2.0

BrowserInput = (
    inputs.Press
    | inputs.Pick
    | inputs.Move
    | inputs.NewMatch
    | inputs.Join
    | inputs.Leave
    | inputs.Undo
    | inputs.Resign
    | inputs.Hint
    | inputs.Stats
)


class _Numbered(Struct):
    id: Annotated[int, Meta(ge=0, lt=2**31)]


class _Request(_Numbered):
    """`at` is the last beat that the page had heard, which dates the tap by our own clock."""

    at: float
    input: BrowserInput | None = None
    ask: Ask | None = None


def guest_id(key: str) -> str:
    """Guest ids are public, so each is the hash of a key that only its browser has."""
    return hashlib.sha256(key.encode()).hexdigest()[:24]


def request_number(text: str) -> int | None:
    """The page's number for a request, which even a refusal must quote."""
    try:
        return msgspec.json.decode(text, type=_Numbered).id
    except (msgspec.MsgspecError, RecursionError):
        return None


def read_request(text: str, device: str, guest: str, now: float) -> BrowserInput | Ask:
    """What to pass on for this guest. Raises `Refusal`."""
    try:
        request = msgspec.json.decode(text, type=_Request)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise Refusal("bad_input", str(error)[:200]) from None
    if now - request.at > STALE_SECONDS:
        raise Refusal("stale_turn", "that tap was held up on the way, so it was dropped")
    if request.ask:
        return request.ask
    if request.input is None:
        raise Refusal("bad_input", "a request holds an input or an ask")
    if request.input.guest not in (None, guest) or _acts_for_another(
        request.input, f"{device}/{guest}"
    ):
        raise Refusal("not_allowed", "a browser speaks only for itself, as a person")
    return replace(request.input, guest=guest)


def _acts_for_another(message: BrowserInput, sender: str) -> bool:
    if isinstance(message, inputs.Join):
        return message.kind == "computer"
    if isinstance(message, inputs.NewMatch):
        return any(
            isinstance(player.device, str) and (player.device != sender or player.kind != "human")
            for player in message.players or ()
        )
    return False
