"""What passes between a host and its child process.

Requests are pickled. Reports are lines of JSON, which the parent checks: unpickling one would run
the child's code in the parent.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Raw, Struct

from glowboard.games.check.faults import Frame
from glowboard.protocol.errors import ErrorCode

# Each request is preceded by its length, in this many bytes. An empty one cancels the last request.
LENGTH_BYTES = 4
MAX_REPORT_BYTES = 16 * 1024 * 1024


class Request(NamedTuple):
    """If `is_new`, the child must import the function, so timing starts at the first report."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    is_new: bool


class Beat(Struct, tag=True):
    """The function is still making progress."""


class Logged(Struct, tag=True):
    level: int
    text: str


class Yielded(Struct, tag=True):
    value: Raw


class Returned(Struct, tag=True):
    value: Raw


class Refused(Struct, tag=True):
    """A `Refusal`. With a `game` it was a `GameFault`, and with no `code` a `UserError`."""

    text: str
    code: ErrorCode | None = None
    game: str | None = None


class Raised(Struct, tag=True):
    cause: str
    frames: list[Frame]


Report = Beat | Logged | Yielded | Returned | Refused | Raised
