"""A bot as a player: its host, and what it is asked for each turn."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

from glowboard.bots import output, runner
from glowboard.bots.runner import DEFAULT_MEMORY_MIB, Mistake
from glowboard.devices.common.turns import Turn, TurnTaker, pause_for, seconds_in_tick
from glowboard.host.confinement import Confinement, Way
from glowboard.host.faults import Fault, OurFault
from glowboard.host.loader import GameSpec, Source
from glowboard.host.process import Host, wait
from glowboard.protocol.broker import PASSWORD_VARIABLE
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Move, Resign
from glowboard.protocol.state import Level, State

PAUSE_SECONDS = 0.6
WATCHED_PAUSE_SECONDS = 1.0
UNTIMED_SECONDS = 1.0
LOAD_SECONDS = 20
_SHARE_OF_MOVE_TIME = 0.6
_MOVES_TO_PLAN_FOR = 30
_SECRETS = (PASSWORD_VARIABLE, "GLOWBOARD_BROKER")


class Contest(NamedTuple):
    """A tournament's terms. A bot's file is confined in this `way`, and may also read `game_code`.

    What the bot prints is kept in the folder `output`.
    """

    game: GameSpec
    move_seconds: float
    way: Way | None = None
    game_code: tuple[Path, ...] = ()
    output: Path | None = None


class Setup(NamedTuple):
    """What plays: a `file`, or else a built-in `level`."""

    name: str
    games: Mapping[str, Source]
    file: Path | None = None
    level: Level = "best"
    memory_mib: int = DEFAULT_MEMORY_MIB
    contest: Contest | None = None


def seconds_for_move(state: State) -> float:
    """How long the player to move can safely take, allowing for the trip to the engine."""
    if state.clock is None or state.to_move is None:
        return min(UNTIMED_SECONDS, seconds_in_tick(state))
    left, control = state.clock.left[state.to_move - 1], state.clock.control
    share = inf if control.move_seconds else left / _MOVES_TO_PLAN_FOR + control.increment
    return min(share, _SHARE_OF_MOVE_TIME * left)


def pause_before_move(state: State) -> float:
    """Long enough for people to follow the game, but never so long as to lose on time."""
    is_watched = all(player.kind == "computer" for player in state.players)
    pause = pause_for(state, WATCHED_PAUSE_SECONDS if is_watched else PAUSE_SECONDS)
    return min(pause, seconds_for_move(state)) if state.clock else pause


class Player:
    """Call `step` after `turns.follow`, and whenever `host` needs polling.

    A bot resigns after a mistake. If it fails to load, `load_fault` says why until `reload`.
    `say` is called with a warning if the bot was still thinking when its turn ended.
    `longest_seconds` is the bot's slowest answer so far, or None before its first.
    """

    def __init__(self, setup: Setup, sender: str, say: Callable[[str], object] = bool) -> None:
        self.turns = TurnTaker(sender, self._choose)
        self.load_fault: Mistake | None = None
        self.longest_seconds: float | None = None
        self._setup, self._say = setup, say
        self._file = setup.file and setup.file.absolute()
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._confinement: Confinement | None = None
        self._printed: int | None = None
        self.host = self._new_host()
        self._is_loaded = self._is_loading = False
        self._wanted: tuple[Turn, State] | None = None
        self._asked_at: float | None = None

    @property
    def is_ready(self) -> bool:
        return self._is_loaded or self.load_fault is not None

    def step(self, now: float) -> None:
        if self.host.is_busy:
            self._hear(now)
        if self.host.is_busy:
            return
        if not self.load_fault and not (self._is_loaded and self.host.has_child):
            self._load()
        elif self._wanted and self.load_fault:
            self._answer(self.load_fault)
        elif self._wanted:
            self._ask(*self._wanted, now)

    def reload(self) -> None:
        self.turns.end_turn()
        self.host.close()
        self._is_loaded, self.load_fault = False, None

    def close(self) -> None:
        self.host.close()
        if self._printed is not None:
            os.close(self._printed)
            self._printed = None
        if self._folder:
            self._folder.cleanup()

    def _choose(self, turn: Turn, state: State, now: float) -> Callable[[], None]:
        turn.send_at, self._wanted = now + pause_before_move(state), (turn, state)
        return self._stop_choosing

    def _stop_choosing(self) -> None:
        # In real time a late bot only misses a tick.
        if self._wanted and self._asked_at is not None and not self._wanted[1].real_time:
            self.host.interrupt()
        self._wanted = self._asked_at = None

    def _new_host(self) -> Host:
        contest, environment = self._setup.contest, os.environ.copy()
        for name in _SECRETS:
            environment.pop(name, None)
        if contest is None:
            return Host(stdout=None, env=environment)
        if self._file and contest.output:
            name = self._setup.name.replace("/", " - ")
            self._printed = output.keep_in(contest.output / f"{name}.txt")
        printed = subprocess.DEVNULL if self._printed is None else self._printed
        quiet = {"stdout": printed, "stderr": printed}
        if not (self._file and contest.way):
            return Host(strict=True, launcher=(), env=environment, **quiet)
        # The bot gets copies of the Python files beside it, since their folder may be a home.
        self._folder = tempfile.TemporaryDirectory(prefix="glowboard-", ignore_cleanup_errors=True)
        code, scratch = Path(self._folder.name, "code"), Path(self._folder.name, "scratch")
        for folder in (code, scratch):
            folder.mkdir()
        for each in {self._file, *self._file.parent.glob("*.py")}:
            with suppress(OSError):  # If the bot needs this file, its own error will say so.
                shutil.copyfile(each, code / each.name)
        self._file = code / self._file.name
        self._confinement = own = Confinement(contest.way, (code, *contest.game_code), scratch)
        return Host(True, own.launcher(), env=own.environment(), cwd=scratch, **quiet)

    def _load(self) -> None:
        setup, self._is_loaded, self._is_loading = self._setup, False, True
        game = setup.contest.game if setup.contest else None
        if self._file:
            games = [GameSpec(source, name, {}) for name, source in setup.games.items()]
            arguments = self._file, setup.memory_mib, self._confinement, games
            self.host.ask(LOAD_SECONDS, runner.load_file, *arguments)
        else:
            seconds = inf if game and game.source.is_trusted else LOAD_SECONDS
            self.host.ask(seconds, runner.load_level, game, setup.level)

    def _ask(self, turn: Turn, state: State, now: float) -> None:
        setup, self._asked_at = self._setup, now
        if state.game not in setup.games:
            self._answer(Mistake(f"does not play {state.game}"))
            return
        spec = GameSpec(setup.games[state.game], state.game, state.options)
        limit = setup.contest.move_seconds if setup.contest else inf
        question = spec, state.moves, seconds_for_move(state)
        if self._file:
            self.host.ask(limit, runner.ask_file, *question, turn.question.side)
        else:
            self.host.ask(limit, runner.ask_level, *question, setup.level)

    def _hear(self, now: float) -> None:
        """Collect the host's answer. An `OurFault` is raised, since the bot is not to blame."""
        try:
            if (heard := self.host.poll()) is None:
                return
            answer: str | Mistake | None = heard.value
        except Fault as fault:
            answer = self._mistake_of(fault)
        except OurFault:
            raise
        except Refusal as refusal:
            answer = Mistake(f"cannot play: {refusal.message}")
        if self._is_loading:
            assert not isinstance(answer, str)
            self._is_loading, self._is_loaded, self.load_fault = False, answer is None, answer
        elif self._asked_at is not None and answer:
            self.longest_seconds = max(self.longest_seconds or 0, now - self._asked_at)
            self._answer(answer)
        elif answer is None:  # The bot has no move in this tick.
            self._wanted = None if self._asked_at is not None else self._wanted
        elif isinstance(answer, Mistake) and answer.place:
            self._say(f"{self._setup.name} was still thinking when its turn ended ({answer.place})")
        if self.load_fault or (isinstance(answer, Mistake) and answer.fatal):
            self.host.close()

    def _mistake_of(self, fault: Fault) -> Mistake:
        place = runner.place_of(fault.frames, self._file) if self._file else ""
        if fault.how != "hung":
            return Mistake(f"failed: {fault.cause}", place, fatal=True)
        what = f"took over {LOAD_SECONDS} s to load" if self._is_loading else "ran out of time"
        return Mistake(what, place)

    def _answer(self, answer: str | Mistake) -> None:
        assert self._wanted
        (turn, state), self._wanted, self._asked_at = self._wanted, None, None
        if isinstance(answer, str) and answer not in state.legal and not state.real_time:
            self.host.close()  # The bot may have altered its copy of the rules, so restart it.
            answer = Mistake(runner.illegal(answer))
        if isinstance(answer, str):
            turn.answer = Move(answer)
        else:
            turn.answer = Resign(
                turn.question.seat or state.to_move, answer.words(self._setup.name)
            )


def load_faults(setups: Sequence[Setup]) -> dict[str, Mistake]:
    """Load each bot, a few at a time. Returns the fault of each bot that fails, by name."""
    faults, at_once = dict[str, Mistake](), 2 * (os.cpu_count() or 1)
    for start in range(0, len(setups), at_once):
        with ExitStack() as loading:
            some = setups[start : start + at_once]
            players = {each.name: loading.enter_context(closing(Player(each, ""))) for each in some}
            while waiting := [each for each in players.values() if not each.is_ready]:
                wait([each.host for each in waiting], 0.02)
                for player in waiting:
                    player.step(time.monotonic())
        faults |= {name: each.load_fault for name, each in players.items() if each.load_fault}
    return faults
