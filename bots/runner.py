"""What runs in a bot's host: loading its file, and asking it for moves."""

import inspect
import io
import reprlib
import resource
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from random import random
from typing import Any

from msgspec import Struct

from glowboard.games.check.faults import Frame, frames_of
from glowboard.games.game import AnyGame
from glowboard.games.notation import find_move
from glowboard.host.confinement import Confinement
from glowboard.host.loader import GameSpec, run_file
from glowboard.host.referee import line_of
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Level
from glowboard.protocol.text import plain

DEFAULT_MEMORY_MIB = 512
LEVEL_SECONDS = 1.0
_WARM_UP_SECONDS = 0.02
_RESERVE_BYTES = 4 * 1024 * 1024


class Mistake(Struct, frozen=True):
    """`what` follows the bot's name in a sentence. After a `fatal` mistake the host restarts."""

    what: str
    place: str = ""
    fatal: bool = False

    def words(self, name: str) -> str:
        what, place = plain(self.what)[:120], plain(self.place)[-48:]
        return f"{name} {what}" + (f" ({place})" if place else "")


class BrokenRule(Exception):
    """The message follows the bot's name in a sentence."""


class BotFile:
    """A bot's file, run in this process."""

    def __init__(self, file: Path) -> None:
        module = run_file(f"glowboard_bot_{len(sys.modules)}", str(file), file.read_bytes())
        if not callable(choose := getattr(module, "choose", None)):
            raise BrokenRule("has no function choose(game, position)")
        self._choose = choose
        self._takes_seconds = "seconds" in inspect.signature(choose).parameters
        self.new_game: Callable[[AnyGame], object] = getattr(module, "new_game", id)
        self.line: int = getattr(getattr(choose, "__code__", None), "co_firstlineno", 1)

    def move(self, game: AnyGame, position: Any, seconds: float) -> Any:
        choice = self._choose(
            game, position, **({"seconds": seconds} if self._takes_seconds else {})
        )
        for move in game.legal_moves(position):
            if move == choice:
                return move
        if isinstance(choice, str):
            with suppress(Refusal):
                return find_move(game, position, choice)
        raise BrokenRule(
            "returned no move: is a `return` missing?" if choice is None else illegal(choice)
        )


class _Bot:
    """The bot that this process has loaded. `moves` is the move list of its last question."""

    file: Path
    memory_mib: int
    own: BotFile | None = None
    moves: tuple[str, ...] | None = None
    # Freed when memory runs out, so that there is room to say so.
    reserve = b""


def load_file(
    file: Path, memory_mib: int, confinement: Confinement | None, games: Sequence[GameSpec]
) -> Mistake | None:
    """The games are loaded first, so that they take none of the bot's time for a move."""
    for game in games:
        game.load()
    _Bot.file, _Bot.memory_mib, _Bot.reserve = file, memory_mib, bytes(_RESERVE_BYTES)
    if confinement:
        confinement.enter()
    # Limit data, not address space: libraries such as numpy reserve far more than they use.
    with suppress(ValueError, OSError):  # a lower limit is in force, or the system has none
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * 2**20,) * 2)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # The bot may be killed at any moment.
    try:
        _Bot.own = BotFile(file)
    except BaseException as error:  # a bot may call sys.exit
        return _mistake(error)
    return None


def ask_file(
    spec: GameSpec, moves: tuple[str, ...], seconds: float, side: int | None
) -> str | Mistake | None:
    """In real time the bot moves for `side`. Returns None if that side has no move in this tick."""
    line = line_of(spec, "bot", moves)
    game, position = line.rules.game, line.position
    if side is not None and (position := line.at_turn_of(side)) is None:
        return None
    before, _Bot.moves = _Bot.moves, moves
    try:
        assert _Bot.own
        if before is None or moves[: len(before)] != before or (moves == before and side is None):
            _Bot.own.new_game(game)
        move = _Bot.own.move(game, position, seconds)
        return game.move_text(move)
    except BaseException as error:
        return _mistake(error)


def load_level(spec: GameSpec, level: Level) -> Mistake | None:
    """The first search loads the game's solver, which must not cost time on the clock."""
    line = line_of(spec, "bot", ())
    line.go_on(None, "")
    ask_level(spec, tuple(line.moves), _WARM_UP_SECONDS, level)
    return None


def ask_level(spec: GameSpec, moves: tuple[str, ...], seconds: float, level: Level) -> str:
    from glowboard.search import tasks  # imported late, to save memory in a file bot's host

    allowance = tasks.Allowance(time.monotonic(), min(seconds, LEVEL_SECONDS))
    return tasks.choose(spec, tasks.Setup(), allowance, moves, level, random())


def illegal(choice: object) -> str:
    return f"chose {reprlib.repr(choice)}, which is not a legal move"


def place_of(frames: Sequence[Frame], file: Path) -> str:
    """The innermost file and line that are in the bot's own folder."""
    own = [each for each in frames if Path(each.file).parent == file.parent]
    return f"{Path(own[-1].file).name}, line {own[-1].line}" if own else ""


def _mistake(error: BaseException) -> Mistake:
    _Bot.reserve = b"" if isinstance(error, MemoryError) else _Bot.reserve
    frames = [Frame(str(_Bot.file), _Bot.own.line if _Bot.own else 1, "choose"), *frames_of(error)]
    if isinstance(error, SyntaxError):
        frames.append(Frame(error.filename or "", error.lineno or 1, ""))
    return Mistake(
        plain(_what_happened(error)), plain(place_of(frames, _Bot.file)), not _Bot.reserve
    )


def _what_happened(error: BaseException) -> str:
    match error:
        case BrokenRule():
            return str(error)
        case MemoryError():
            return f"used more than {_Bot.memory_mib} MiB of memory"
        case KeyboardInterrupt():
            return "was still thinking"
        case SystemExit():
            return "called exit"
        case SyntaxError():
            return f"has a syntax error: {error.msg}"
    return f"raised {traceback.format_exception_only(error)[0].strip()}"
