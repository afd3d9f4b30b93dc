"""The process in which a bot chooses its moves. It may hang or die, and be killed.

A `Setup` and then `Question`s come in, and reports go out, each a line of JSON.
"""

import codecs
import inspect
import io
import reprlib
import resource
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec
from msgspec import Struct

from glowboard.games import Budget
from glowboard.games.child_process import connect_to_parent
from glowboard.games.game import AnyGame
from glowboard.games.library import Library
from glowboard.games.notation import find_move
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import encode
from glowboard.protocol.state import Level, Options
from glowboard.protocol.text import plain

DEFAULT_MEMORY_MIB = 512
LEVEL_SECONDS = 1.0
_WARM_UP_SECONDS = 0.02
_RESERVE_BYTES = 4 * 1024 * 1024

Choose = Callable[[AnyGame, Any, float], Any]


class Setup(Struct, frozen=True):
    """What plays: a `file`, or else a built-in `level`. With no `games`, it offers them all."""

    file: str | None = None
    level: Level = "best"
    games: tuple[str, ...] = ()
    options: Options | None = None
    game_files: tuple[str, ...] = ()
    memory_mib: int = DEFAULT_MEMORY_MIB
    may_print: bool = True


class Question(Struct, frozen=True):
    game: str
    options: Options
    moves: tuple[str, ...]
    seconds: float


class Loaded(Struct, frozen=True, tag=True):
    games: tuple[str, ...]


class Chosen(Struct, frozen=True, tag=True):
    move: str


class Mistake(Struct, frozen=True, tag=True):
    """`what` follows the bot's name in a sentence. After a `fatal` one the process is no use."""

    what: str
    place: str = ""
    fatal: bool = False

    def words(self, name: str) -> str:
        return f"{name} {self.what}" + (f" ({self.place})" if self.place else "")


Report = Loaded | Chosen | Mistake


def illegal(choice: object) -> str:
    return f"chose {reprlib.repr(choice)}, which is not a legal move"


class _BrokenRule(BaseException):
    """Not an `Exception`, so that a bot's own `except` lets it through."""


class _NoPrinting(io.StringIO):
    def write(self, _text: str) -> int:
        raise _BrokenRule("printed, which a tournament does not allow")


class Runner:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._file = Path(setup.file).absolute() if setup.file else None
        self._choose_line = 1
        self._last: tuple[AnyGame, tuple[str, ...], Any] | None = None
        # Freed when memory runs out, so that there is room to say so.
        self._reserve = bytes(_RESERVE_BYTES)

    def attempt(self, work: Callable[..., Report], *arguments: object) -> Report:
        try:
            with _interruptible():
                return work(*arguments)
        except MemoryError as error:
            self._reserve = b""
            what = f"used more than {self._setup.memory_mib} MiB of memory"
            return Mistake(what, self._place(error), fatal=True)
        except BaseException as error:  # a bot may call sys.exit
            return Mistake(plain(_what_happened(error))[:120], self._place(error))

    def load(self) -> Loaded:
        setup = self._setup
        self._library = library = Library(map(Path, setup.game_files))
        games = [library.find(each) for each in setup.games] or library.available()
        if self._file:
            _limit_memory(setup.memory_mib)
            self._choose = self._load_file(self._file)
        else:
            self._choose = _built_in(setup.level)
            # The first search loads the game's solver, which must not cost time on the clock.
            game = library.create(games[0].id, setup.options or {})
            self._choose(game, game.start(), _WARM_UP_SECONDS)
        return Loaded(tuple(game.id for game in games))

    def answer(self, question: Question) -> Chosen:
        game = self._library.create(question.game, question.options)
        position = self._position(game, question.moves)
        with redirect_stdout(sys.stdout if self._setup.may_print else _NoPrinting()):
            choice = self._choose(game, position, question.seconds)
        for move in game.legal_moves(position):
            if move == choice:
                return Chosen(game.move_text(move))
        if isinstance(choice, str):
            with suppress(Refusal):
                return Chosen(game.move_text(find_move(game, position, choice)))
        if choice is None:
            raise _BrokenRule("returned no move: is a `return` missing?")
        raise _BrokenRule(illegal(choice))

    def _load_file(self, path: Path) -> Choose:
        # Last, so that a bot can import its own modules but one called random.py hides nothing.
        sys.path.append(str(path.parent))
        module = sys.modules["glowboard_bot"] = ModuleType("glowboard_bot")
        module.__file__ = str(path)
        exec(compile(_source(path.read_bytes()), path, "exec"), vars(module))
        choose = getattr(module, "choose", None)
        if not callable(choose):
            raise _BrokenRule("has no function choose(game, position)")
        with suppress(AttributeError):
            self._choose_line = choose.__code__.co_firstlineno
        if "seconds" in inspect.signature(choose).parameters:
            return lambda game, position, seconds: choose(game, position, seconds=seconds)
        return lambda game, position, _seconds: choose(game, position)

    def _position(self, game: AnyGame, moves: tuple[str, ...]) -> Any:
        """Go on from the last position where possible: a long game is slow to replay."""
        done, position = 0, game.start()
        if self._last and self._last[0] is game and moves[: len(self._last[1])] == self._last[1]:
            done, position = len(self._last[1]), self._last[2]
        for text in moves[done:]:
            position = game.play(position, find_move(game, position, text))
        self._last = game, moves, position
        return position

    def _place(self, error: BaseException) -> str:
        """The innermost line of the bot's own, or else the first line of its `choose`."""
        if self._file is None:
            return ""
        lines = [
            (Path(frame.f_code.co_filename), line)
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError) and error.filename:
            lines.append((Path(error.filename), error.lineno or 1))
        own = [each for each in lines if each[0].parent == self._file.parent]
        file, line = own[-1] if own else (self._file, self._choose_line)
        return f"{plain(file.name)[-36:]}, line {line}"


def _what_happened(error: BaseException) -> str:
    match error:
        case _BrokenRule():
            return str(error)
        case KeyboardInterrupt():
            return "was still thinking"
        case SystemExit():
            return "called exit"
        case Refusal():
            return f"cannot play: {error.message}"
        case SyntaxError():
            return f"has a syntax error: {error.msg}"
    return f"raised {traceback.format_exception_only(error)[0].strip()}"


def _source(saved: bytes) -> str:
    """Python's own encodings, and the two others in which Windows editors save."""
    if saved.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return saved.decode("utf-16")
    try:
        return decode_source(saved)
    except (UnicodeError, SyntaxError):
        return saved.decode("cp1252", errors="replace")


def _built_in(level: Level) -> Choose:
    from glowboard.search.algorithms import searcher
    from glowboard.search.levels import STRENGTHS, choose_move
    from glowboard.search.solvers import Solvers

    search = searcher("auto", Solvers({}))

    def choose(game: AnyGame, position: Any, seconds: float) -> Any:
        budget = Budget(time.monotonic() + min(seconds, LEVEL_SECONDS))
        return choose_move(search, STRENGTHS[level], game, position, budget)

    return choose


def _limit_memory(mib: int) -> None:
    """Of data, not of addresses: libraries such as numpy reserve far more than they use."""
    with suppress(ValueError, OSError):  # a lower limit is in force, or the system has none
        resource.setrlimit(resource.RLIMIT_DATA, (mib * 2**20, mib * 2**20))


@contextmanager
def _interruptible() -> Iterator[None]:
    """The parent sends SIGINT to stop a bot's thinking. One that comes too late is ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def main(*descriptors: int) -> None:
    incoming, outgoing = connect_to_parent(*descriptors)

    def send(report: Report) -> None:
        outgoing.write(encode(report) + b"\n")
        outgoing.flush()

    runner = Runner(msgspec.json.decode(incoming.readline(), type=Setup))
    send(runner.attempt(runner.load))
    for line in incoming:
        send(runner.attempt(runner.answer, msgspec.json.decode(line, type=Question)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
