"""Running other people's games in a child process, so that no command hangs or dies with one."""

import os
import pickle
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NoReturn, TypeVar

from glowboard.engine.service.disabled_games import DisabledGames, Entry, faults_of
from glowboard.engine.service.watchdog import Watchdog
from glowboard.engine.service.watchdog import log as watchdog_log
from glowboard.engine.table.game_adapter import set_up
from glowboard.games.faults import GameFault
from glowboard.games.library import Library, describe
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.state import Options

Answer = TypeVar("Answer")

# A quick look plays this many games with each set of options, each of at most so many moves.
QUICK_GAMES, QUICK_MOVES = 3, 100


class ChildDied(UserError):
    """`entries` says why, by the id or the file of the game that did it."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        causes = [f"{name} failed: {entry.fault}" for name, entry in entries.items()]
        super().__init__("; ".join(causes) or "a game ended the process")
        self.entries = entries


def in_child(
    work: Callable[[DisabledGames], Answer], seconds: float, adds_up: bool = False
) -> Answer:
    """Do `work` under the engine's watchdog. It is given the games that get disabled meanwhile."""
    with tempfile.TemporaryDirectory(prefix="glowboard-") as name:
        folder, parent = Path(name), os.getpid()
        sys.stdout.flush()
        if (child := os.fork()) == 0:
            _work_and_exit(work, DisabledGames(folder, seconds), adds_up, parent)
        try:
            os.waitpid(child, 0)
        except BaseException:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            raise
        try:
            answer, error = pickle.loads((folder / "answer").read_bytes())
        except (OSError, EOFError):
            disabled = DisabledGames(folder, seconds)
            watchdog_log.disabled = True
            Watchdog(disabled, adds_up).blame_last_death(is_certain=True)
            watchdog_log.disabled = False
            raise ChildDied(disabled.entries) from None
    if error is not None:
        raise error
    return answer  # type: ignore[no-any-return]


def unsafe_to_load(
    files: Sequence[Path], known: Mapping[str, Entry], seconds: float
) -> dict[str, Entry]:
    """The games and files that hang or end the process as they load. `known` ones are not tried."""
    entries = dict(known)

    def load(disabled: DisabledGames) -> dict[str, Entry]:
        _silence()
        library = Library(files, disabled=faults_of(entries))
        for name in library.plug_ins():
            library.is_available(name)
        return disabled.entries

    while True:
        try:
            return entries | in_child(load, seconds)
        except ChildDied as death:
            if death.entries.keys() <= entries.keys():
                raise
            entries |= death.entries


def fault_in_play(
    library: Library, game_id: str, options: Sequence[Options], seconds: float
) -> str | None:
    """What would stop the engine in a few random games with each preset and these options."""

    def play(_disabled: object) -> None:
        _silence()
        presets = [preset.options for preset in describe(library.find(game_id)).presets]
        for each in (*presets, *(each for each in options if each not in presets)):
            for seed in range(QUICK_GAMES):
                _play_at_random(library, game_id, each, Random(seed))

    try:
        in_child(play, seconds, adds_up=True)
    except UserError as error:
        return str(error)
    return None


def _play_at_random(library: Library, game_id: str, options: Options, rng: Random) -> None:
    position, _ = set_up(library, game_id, options, 1)
    moves: list[str] = []
    while not position.result and len(moves) < QUICK_MOVES:
        moves.append(rng.choice(list(position.moves)))
        position = position.after(moves[-1])
    try:
        is_repeated = set_up(library, game_id, options, 1, moves)[0].board == position.board
    except GameFault:
        raise
    except Refusal:
        is_repeated = False
    if not is_repeated:
        raise UserError(f"{game_id} seems to use chance, so its matches cannot survive a restart")


def _work_and_exit(
    work: Callable[[DisabledGames], Any], disabled: DisabledGames, adds_up: bool, parent: int
) -> NoReturn:
    try:
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, lambda *_: None)  # The parent ends the child.
        watchdog_log.disabled = True  # The parent reports, and no game is disabled for good.
        outcome: tuple[Any, Exception | None]
        try:
            with Watchdog(disabled, adds_up, is_stopping=lambda: os.getppid() != parent):
                outcome = work(disabled), None
        except (UserError, Refusal) as error:
            outcome = None, UserError(str(error))
        except BrokenPipeError as error:  # as after `| head`
            outcome = None, error
        (disabled.folder / "answer").write_bytes(pickle.dumps(outcome))
        with suppress(OSError):
            sys.stdout.flush()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _silence() -> None:
    """The parent loads the games too, and what they print should appear once."""
    quiet = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(quiet, descriptor)
