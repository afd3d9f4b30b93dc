"""The searches that a host is asked for: a move, a tree or a review."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from math import inf
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from glowboard.games import Budget
from glowboard.games.game import AnyGame
from glowboard.games.notation import replay
from glowboard.host.child import beat
from glowboard.host.loader import GameSpec
from glowboard.host.referee import line_of
from glowboard.protocol.messages import (
    MAX_MESSAGE_BYTES,
    MAX_TREE_NODES,
    Review,
    TreeNode,
    encode,
)
from glowboard.protocol.state import SeatNumber
from glowboard.search import Algorithm
from glowboard.search.algorithms import Search, searcher
from glowboard.search.levels import STRENGTHS, choose_move
from glowboard.search.review import Effort, review
from glowboard.search.solvers import Solvers
from glowboard.search.tree import as_message, game_tree

REPORT_SECONDS = 0.25
MIN_TIME_SHARE = 0.25  # the least share of its time that a search gets, if its host starts slowly
# How long a search may go on past its deadline, as while a chess engine loads.
MAX_OVERTIME_SECONDS = 90.0
# A tree may fill half of the largest message, which leaves room for the answer's other fields.
_MAX_TREE_BYTES = MAX_MESSAGE_BYTES // 2


class Setup(NamedTuple):
    """`games` holds the solvers' settings by game id."""

    algorithm: Algorithm = "auto"
    games: dict[str, dict[str, Any]] = {}  # noqa: RUF012 (it is never changed)
    settings_folder: Path = Path()


class Allowance(NamedTuple):
    """A search's time: `seconds` from `begun` (monotonic), extended after a slow start."""

    begun: float
    seconds: float

    def budget(self) -> Budget:
        at_least = time.monotonic() + MIN_TIME_SHARE * self.seconds
        return budget_until(max(self.begun + self.seconds, at_least))


class _Clock:
    """The monotonic clock, less any time that the process was suspended during this search."""

    def __init__(self) -> None:
        self.begin(0)

    def begin(self, deadline: float) -> None:
        self._lost, self._read_at, self._deadline = 0.0, time.monotonic(), deadline

    def read(self) -> float:
        self._read_at = time.monotonic()
        return self._read_at - self._lost

    def on_thaw(self, *_signal: object) -> None:
        before, self._read_at = self._read_at, time.monotonic()
        self._lost += self._read_at - before

    def beat(self) -> bool:
        """Send a heartbeat to the parent process, and return whether the search is cancelled.

        Far past its deadline a search is cancelled and sends none, so a stuck host gets killed.
        """
        return self.read() > self._deadline + MAX_OVERTIME_SECONDS or beat()


_clock = _Clock()
_searches: list[tuple[Setup, Solvers, Search]] = []


def warm_up() -> None:
    """Does nothing. Calling it makes a host import this module, and so the searches."""


def choose(
    spec: GameSpec, setup: Setup, time: Allowance, moves: tuple[str, ...], level: str, seed: float
) -> str:
    game = game_of(spec)
    return game.move_text(_chosen(game, replay(game, moves), setup, time, level, seed))


def steer(
    spec: GameSpec,
    setup: Setup,
    time: Allowance,
    moves: tuple[str, ...],
    level: str,
    seed: float,
    table: str,
    side: int,
) -> str | None:
    """A side's move for the next tick. None if it has no move to make, or chooses the idle move."""
    game, position = game_of(spec), line_of(spec, table, moves).at_turn_of(side)
    if position is None:
        return None
    move = _chosen(game, position, setup, time, level, seed)
    is_idle = game.tick_seconds(position) is not None and move == game.idle_move(position)
    return None if is_idle else game.move_text(move)


def _chosen(
    game: AnyGame, position: Any, setup: Setup, time: Allowance, level: str, seed: float
) -> Any:
    budget = time.budget()
    budget.rng = Random(seed)
    strength = STRENGTHS.get(level, STRENGTHS["best"])
    return choose_move(search_for(setup), strength, game, position, budget)


def tree(
    spec: GameSpec,
    setup: Setup,
    time: Allowance,
    moves: tuple[str, ...],
    depth: int,
    first: SeatNumber,
) -> TreeNode:
    """The game tree, cut down until it fits in a message. Every node holds a whole board."""
    game, nodes = game_of(spec), MAX_TREE_NODES
    position, budget = replay(game, moves), time.budget()
    while True:
        branches = game_tree(search_for(setup), game, position, depth, nodes, budget)
        message = as_message(game, branches, first)
        if (size := len(encode(message))) <= _MAX_TREE_BYTES or nodes == 1:
            return message
        nodes, budget = max(1, nodes * _MAX_TREE_BYTES // size - 1), time.budget()


def review_game(
    spec: GameSpec, setup: Setup, allowance: Allowance, moves: tuple[str, ...], seconds_each: float
) -> Iterator[Review]:
    """Yields the review so far. Counted time and fresh solvers make the result repeatable."""
    line = line_of(spec, "review", moves)
    line.picture(1)  # checks the game's answers, which a search does not
    game, send_at = game_of(spec), 0.0
    close_solvers()
    with Solvers(setup.games, setup.settings_folder) as solvers:
        cancelled = budget_until(inf).cancelled
        effort = Effort(allowance.seconds, seconds_each, solvers.speed(game), cancelled)
        for so_far in review(searcher(setup.algorithm, solvers), game, line.moves, effort):
            if so_far.done == so_far.total or time.monotonic() >= send_at:
                send_at = time.monotonic() + REPORT_SECONDS
                yield so_far


def try_solver(spec: GameSpec, setup: Setup, thorough: bool = False) -> tuple[str, ...]:
    """Raises `UserError` for bad solver settings. If `thorough`, returns what the solver lacks."""
    return Solvers(setup.games, setup.settings_folder).try_out(spec.create(), thorough)


def search_for(setup: Setup) -> Search:
    """The search for `setup`. It is reused between calls, so that solvers keep their caches."""
    if not _searches or _searches[0][0] != setup:
        close_solvers()
        solvers = Solvers(setup.games, setup.settings_folder)
        _searches.append((setup, solvers, searcher(setup.algorithm, solvers)))
    return _searches[0][2]


def close_solvers() -> None:
    while _searches:
        _searches.pop()[1].close()


def budget_until(deadline: float) -> Budget:
    _clock.begin(deadline)
    with suppress(ValueError):  # Only the main thread may set a signal handler.
        signal.signal(signal.SIGCONT, _clock.on_thaw)
    return Budget(deadline, cancelled=_clock.beat, clock=_clock.read)


def game_of(spec: GameSpec) -> AnyGame:
    """Create the game. A plug-in's `play` sends a heartbeat, so a slow game does not seem hung."""
    game = spec.create()
    if not spec.source.is_trusted:
        vars(game)["play"] = _beating(type(game).play).__get__(game)
    return game


@lru_cache
def _beating(play: Callable[..., Any]) -> Callable[..., Any]:
    def beating(game: AnyGame, position: Any, move: Any) -> Any:
        _clock.beat()
        return play(game, position, move)

    return beating
