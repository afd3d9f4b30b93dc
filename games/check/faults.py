"""A game's faults, and the file and line at which each lies."""

import inspect
import re
import sysconfig
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.text import plain

# A notice holds 200 characters, and the file and line must fit after the cause.
LONGEST_CAUSE = 110
_ROOT = Path(__file__).parents[2]
# Glowboard's own code. The built-in games are left out, so that they are blamed as plug-ins are.
_OURS = tuple(
    f"{_ROOT}/{part}"
    for part in (
        *("bots/", "cli/", "config/", "devices/", "engine/", "host/", "protocol/", "search/"),
        *("games/check/", "games/game.py", "games/notation.py", "games/solver.py"),
    )
)


class GameFault(Refusal):
    """A game raised, broke a rule of the interface, hung or crashed."""

    def __init__(self, game: str, detail: str) -> None:
        self.game, self.detail = game, plain(detail)
        super().__init__("game_error", f"{plain(game)} failed: {self.detail}")


class BadAnswer(Exception):
    """What is wrong with something that a game gave. `member` is the method or attribute."""

    def __init__(self, problem: str, member: str = "") -> None:
        super().__init__(problem)
        self.member = member


class Frame(NamedTuple):
    file: str
    line: int
    function: str


def require(kept: object, rule: str, member: str = "") -> None:
    if not kept:
        raise BadAnswer(rule, member)


def fault_of(error: BaseException, game: type[Any], member: str = "") -> BaseException:
    """What to raise for an error that came out of a game."""
    if isinstance(error, Refusal | KeyboardInterrupt):
        return error
    fault = GameFault(str(getattr(game, "id", game.__name__)), explain(error, game, member))
    fault.__cause__ = error
    return fault


@contextmanager
def blaming(game: type[Any], member: str = "") -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # a game may call sys.exit
        raise fault_of(error, game, member)  # noqa: B904


def explain(error: BaseException, game: type[Any] | None = None, member: str = "") -> str:
    """An error's cause, with the method, the file and the line of the game that it came from."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        place = f"{Path(error.filename).name} line {error.lineno}"
        return f"{type(error).__name__}: {error.msg} ({place})"
    if isinstance(error, BadAnswer):
        member, place = error.member or member, ""
    else:
        place = place_in(frames_of(error), file_of(game) if game else "", member)
    if not place and game:
        place = definition_of(game, member)
    return f"{cause_of(error)} ({place})" if place else cause_of(error)


def cause_of(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    if not isinstance(error, BadAnswer | UserError):
        text = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return plain(text if len(text) <= LONGEST_CAUSE else f"{text[: LONGEST_CAUSE - 3]}...")


def frames_of(error: BaseException) -> list[Frame]:
    """The frames of the error's traceback, outermost first."""
    return [
        Frame(frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]


def theirs(frames: Sequence[Frame]) -> list[Frame]:
    """The frames that are neither Glowboard's nor Python's own."""
    python, packages = sysconfig.get_path("stdlib"), ("site-packages", "dist-packages")
    return [
        frame
        for frame in frames
        if not frame.file.startswith(("<", python)) or any(each in frame.file for each in packages)
        if not frame.file.startswith(_OURS)
    ]


def place_in(frames: Sequence[Frame], file: str = "", method: str = "") -> str:
    """The method that was called, and the deepest line in the game's own file."""
    own = theirs(frames)
    if not own:
        return ""
    deepest = ([each for each in own if each.file == (file or own[0].file)] or own)[-1]
    method = method or own[0].function
    place = f"{Path(deepest.file).name} line {deepest.line}"
    return place if method == "<module>" else f"in {method}, {place}"


def definition_of(game: type[Any], member: str) -> str:
    """Where a method or an attribute is defined, or else its class."""
    owner = next((each for each in game.__mro__ if member in vars(each)), game)
    if file_of(owner).startswith(_OURS):  # The game sets the member in `__init__`.
        owner = game
    value = vars(owner).get(member)
    if inspect.isfunction(value) and (code := getattr(inspect.unwrap(value), "__code__", None)):
        file, line = code.co_filename, code.co_firstlineno
    else:
        file, line = file_of(owner), 0
        with suppress(OSError, TypeError, SyntaxError):
            lines, line = inspect.getsourcelines(owner)
            assigns = re.compile(rf"\b{re.escape(member)}\b[^=(]*=").search
            line += next((at for at, text in enumerate(lines) if member and assigns(text)), 0)
    parts = member and f"in {member}", Path(file).name + (f" line {line}" if line else "")
    return ", ".join(filter(None, parts))


def file_of(game: type[Any]) -> str:
    try:
        return inspect.getfile(game)
    except (TypeError, OSError):
        return ""
