"""Reading a browser's requests, and checking that it acts only for its own guest."""

import hashlib
from collections.abc import Container
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from glowboard.protocol import inputs
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import Ask
from glowboard.protocol.topics import DEFAULT_TABLE

MAX_REQUEST_BYTES = inputs.MAX_INPUT_BYTES
# As long as a page waits in silence before it reconnects (link.js).
STALE_SECONDS = 4.5

BrowserInput = (
    inputs.Press
    | inputs.Tap
    | inputs.Pick
    | inputs.Point
    | inputs.Move
    | inputs.Sense
    | inputs.NewMatch
    | inputs.Rematch
    | inputs.Join
    | inputs.Leave
    | inputs.Stop
    | inputs.Propose
    | inputs.Answer
    | inputs.Undo
    | inputs.Resign
    | inputs.Hint
    | inputs.Adjust
    | inputs.Query
)


class _Numbered(Struct):
    id: Annotated[int, Meta(ge=0, lt=2**31)]


class _Request(_Numbered):
    """`at` is the time of the last heartbeat that the page heard, on this process's clock."""

    at: float
    input: BrowserInput | None = None
    ask: Ask | None = None


def guest_id(key: str, table: str = DEFAULT_TABLE) -> str:
    """Guest ids are public, so each is the hash of a key that only its browser has.

    A browser has a different id at each table, so a page at one table holds no seat at another.
    """
    secret = key if table == DEFAULT_TABLE else f"{table}/{key}"
    return hashlib.sha256(secret.encode()).hexdigest()[:24]


def request_number(text: str) -> int | None:
    """The page's number for a request, which even a refusal must quote."""
    try:
        return msgspec.json.decode(text, type=_Numbered).id
    except (msgspec.MsgspecError, RecursionError):
        return None


def read_request(
    text: str, device: str, guest: str, now: float, computers: Container[str] = ()
) -> BrowserInput | Ask:
    """The input or ask to forward. A guest may seat any of the `computers`. Raises `Refusal`."""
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
        request.input, f"{device}/{guest}", computers
    ):
        raise Refusal("not_allowed", "a browser speaks only for itself, as a person")
    return replace(request.input, guest=guest)


def _acts_for_another(message: BrowserInput, sender: str, computers: Container[str]) -> bool:
    if isinstance(message, inputs.Join):
        return message.kind == "computer"
    if isinstance(message, inputs.NewMatch):
        allowed: dict[str | None, Container[str]] = {"human": [sender], "computer": computers}
        return any(
            isinstance(player.device, str) and player.device not in allowed.get(player.kind, ())
            for player in message.players or ()
        )
    return False
