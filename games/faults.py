"""A game's faults: saying where each lies, and marking the calls that a watchdog should time."""

import faulthandler
import inspect
import os
import re
import signal
import sysconfig
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, NoReturn

from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.text import plain

# A notice holds 200 characters, and the place must fit after the cause.
LONGEST_CAUSE = 110
_HERE = Path(__file__).parent
# The files and the folder from which Glowboard calls a game.
_CALLERS = (
    *(str(_HERE / name) for name in ("checked.py", "library.py", "notation.py")),
    f"{_HERE.with_name('search')}/",
)
# A game's code may call these, but a fault is never theirs.
_HELPERS = (
    __file__,
    str(_HERE / "game.py"),
    str(_HERE.with_name("engine") / "service" / "watchdog.py"),
)
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')


class GameFault(Refusal):
    """A game raised, gave something that devices cannot read, or was stopped."""

    def __init__(self, game: str, detail: str) -> None:
        self.game, self.detail = game, plain(detail)
        super().__init__("game_error", f"{plain(game)} failed: {self.detail}")


class BadAnswer(Exception):
    """What is wrong with something that a game gave. `member` is the method or attribute."""

    def __init__(self, problem: str, member: str = "") -> None:
        super().__init__(problem)
        self.member = member


class Stopped(BaseException):
    """Raised inside a game to end its call. `except Exception` does not catch it."""


class Frame(NamedTuple):
    file: str
    line: int
    function: str


class Watcher:
    """Hears of each call of a plug-in. This one does nothing: see the engine's `Watchdog`."""

    def begin(self, call: "Call") -> None:
        """Raises `GameFault` if the game is disabled."""

    def end(self, call: "Call", error: BaseException | None) -> None:
        """Raises `GameFault` if the call took too long."""


class Call(NamedTuple):
    """A `with` block that does about one move's work in a game. Blocks do not nest.

    name: the game's id, or the path of a file that is being loaded.
    file: where its code is, "" if that is not known yet, or None for a built-in game.
    extra_seconds: time that this call is meant to take.
    """

    name: str
    file: str | None
    is_loading: bool = False
    extra_seconds: float = 0

    def __enter__(self) -> None:
        if self.file is not None:
            Watching.watcher.begin(self)

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if self.file is not None:
            Watching.watcher.end(self, error)


class Watching:
    """Holds the watcher. A process has one, as it has one set of signal handlers."""

    watcher: ClassVar[Watcher] = Watcher()


def call_of(game: type[Any]) -> Call:
    file = None if is_built_in(game.__module__) else _file_of(game)
    return Call(str(getattr(game, "id", game.__name__)), file)


def is_built_in(module: str) -> bool:
    return module.startswith("glowboard.games.")


def is_ctrl_c(error: BaseException) -> bool:
    """Where a process handles SIGINT itself, only a game raises `KeyboardInterrupt`."""
    is_default = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    return isinstance(error, KeyboardInterrupt) and is_default


def explain(error: BaseException, game: type[Any] | None = None, member: str = "") -> str:
    """An error's cause, with the method, the file and the line of the game that it came from."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        place = f"{Path(error.filename).name} line {error.lineno}"
        return f"{type(error).__name__}: {error.msg} ({place})"
    if isinstance(error, BadAnswer):
        member, place = error.member or member, ""
    else:
        place = place_in(frames_of(error), _file_of(game) if game else "", member)
    if not place and game:
        place = definition_of(game, member)
    return f"{_cause(error)} ({place})" if place else _cause(error)


def frames_of(error: BaseException) -> list[Frame]:
    return [
        Frame(frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]


def record_stack_in(file: int) -> None:
    """Have this process write its stack there as it crashes, exits at once, or gets SIGUSR1."""
    os.set_inheritable(file, False)
    faulthandler.enable(file, all_threads=False)
    faulthandler.register(signal.SIGUSR1, file, all_threads=False, chain=True)
    exit_at_once = os._exit

    def recording_exit(status: int) -> NoReturn:
        faulthandler.dump_traceback(file, all_threads=False)
        exit_at_once(status)

    os._exit = recording_exit


def dumped_stacks(text: str) -> list[list[Frame]]:
    """Each thread's stack, from what `faulthandler` wrote."""
    return [
        [Frame(file, int(line), name) for file, line, name in _DUMPED_FRAME.findall(thread)][::-1]
        for thread in text.split("\n\n")
    ]


def games_own(frames: Sequence[Frame]) -> list[Frame]:
    """The frames, outermost first, that lie past our call of a game and outside Python itself."""
    callers = [index for index, frame in enumerate(frames) if frame.file.startswith(_CALLERS)]
    python, packages = sysconfig.get_path("stdlib"), ("site-packages", "dist-packages")
    return [
        frame
        for frame in (frames[callers[-1] + 1 :] if callers else ())
        if not frame.file.startswith(("<", python)) or any(each in frame.file for each in packages)
        if frame.file not in _HELPERS
    ]


def place_in(frames: Sequence[Frame], file: str = "", method: str = "") -> str:
    """The method that was called, and the deepest line in the game's own file."""
    own = games_own(frames)
    if not own:
        return ""
    deepest = ([each for each in own if each.file == (file or own[0].file)] or own)[-1]
    method = method or own[0].function
    place = f"{Path(deepest.file).name} line {deepest.line}"
    return place if method == "<module>" else f"in {method}, {place}"


def definition_of(game: type[Any], member: str) -> str:
    """Where a method or an attribute is defined, or else its class."""
    owner = next((each for each in game.__mro__ if member in vars(each)), game)
    value = vars(owner).get(member)
    if inspect.isfunction(value) and (code := getattr(inspect.unwrap(value), "__code__", None)):
        file, line = code.co_filename, code.co_firstlineno
    else:
        file, line = _file_of(owner), 0
        with suppress(OSError, TypeError, SyntaxError):
            lines, line = inspect.getsourcelines(owner)
            assigns = re.compile(rf"\b{re.escape(member)}\b[^=(]*=").search
            line += next((at for at, text in enumerate(lines) if member and assigns(text)), 0)
    parts = member and f"in {member}", Path(file).name + (f" line {line}" if line else "")
    return ", ".join(filter(None, parts))


def _file_of(game: type[Any]) -> str:
    try:
        return inspect.getfile(game)
    except (TypeError, OSError):
        return ""


def _cause(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    if not isinstance(error, BadAnswer | Stopped | UserError):
        text = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return text if len(text) <= LONGEST_CAUSE else f"{text[: LONGEST_CAUSE - 3]}..."
