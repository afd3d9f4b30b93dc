"""`glowboard solve`."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from random import Random
from typing import Any

from msgspec import Struct, ValidationError, convert

from glowboard.cli.game_flags import (
    add_game_arguments,
    chosen_game,
    safely,
    whole_number,
)
from glowboard.cli.progress import progress
from glowboard.cli.settings import Settings, load_settings
from glowboard.engine.table.game_adapter import set_up
from glowboard.games import Budget
from glowboard.games.checked import checked
from glowboard.games.game import AnyGame
from glowboard.games.library import Library, options_of
from glowboard.games.notation import without_remarks
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.messages import encode
from glowboard.search import ALGORITHMS, Algorithm
from glowboard.search.algorithms import searcher, sound_verdict
from glowboard.search.depth_first import MAX_DEPTH
from glowboard.search.report import Solution, solution_text, tree_lines
from glowboard.search.solvers import Solvers
from glowboard.search.tree import as_message, game_tree, payoff

MAX_TREE_NODES = 20_000
USUAL_SECONDS = 10
REFERENCE_SECONDS = 60
_YEAR_SECONDS = 365 * 24 * 3600  # The watchdog's timers cannot be set to infinity.


class _SearchSettings(Struct):
    """The keys that `solve` borrows from a computer player's section."""

    algorithm: Algorithm
    seed: int | None
    games: dict[str, dict[str, Any]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game_arguments(parser)
    parser.usage = "%(prog)s GAME [MOVE ...] [options]"
    # With "*", argparse would refuse moves that follow a flag.
    moves = parser.add_argument(
        "moves", metavar="MOVE", nargs="+", default=[], help="the moves so far, if any"
    )
    moves.required = False
    parser.add_argument(
        "--algorithm",
        choices=ALGORITHMS,
        metavar="NAME",
        help=f"{', '.join(ALGORITHMS)} (default: the AI's setting, or auto)",
    )
    parser.add_argument(
        "--depth", type=whole_number(1, MAX_DEPTH), metavar="N", help="look at most N moves ahead"
    )
    parser.add_argument(
        "--seconds",
        type=_seconds,
        metavar="S",
        help=f"the time limit (default: {USUAL_SECONDS}; {REFERENCE_SECONDS} for the minimax and "
        "negamax kinds; none with --depth)",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="repeat the choice among equal moves")
    parser.add_argument("--json", action="store_true", help="print JSON")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--batch", action="store_true", help="read one position a line, and print JSON for each"
    )
    mode.add_argument(
        "--tree",
        type=whole_number(0, MAX_DEPTH),
        metavar="DEPTH",
        help="print the game tree to this depth, with each branch's payoff",
    )


def run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments)
    return safely(settings, arguments.game, lambda: _solve(arguments, settings))


def _solve(arguments: argparse.Namespace, settings: Settings) -> int:
    ai, library = _search_settings(settings), settings.library()
    folder = settings.path.parent if settings.path else Path()
    with Solvers(ai.games, folder) as solvers:
        game = chosen_game(arguments, library)
        solvers.check(library)
        solvers.try_out(game)  # loads the solver's code, which is no part of the time reported
        job = _Job(library, game, arguments, ai, solvers)
        if arguments.batch:
            return job.print_batch()
        position = job.position_after(" ".join(arguments.moves))
        if arguments.tree is not None:
            job.print_tree(position)
        elif arguments.json:
            print(encode(job.solve(position)).decode())
        else:
            print(solution_text(game, position, job.solve(position)))
    return 0


class _Job:
    def __init__(
        self,
        library: Library,
        game: AnyGame,
        arguments: argparse.Namespace,
        ai: _SearchSettings,
        solvers: Solvers,
    ) -> None:
        algorithm = arguments.algorithm or ai.algorithm
        self._library, self._game = library, game
        self._arguments = arguments
        self._search = searcher(algorithm, solvers)
        self._seconds = arguments.seconds or _default_seconds(algorithm, arguments.depth)
        self._rng = Random(ai.seed if arguments.seed is None else arguments.seed)

    def position_after(self, moves: str) -> Any:
        game, words = self._game, without_remarks(self._game, moves).split()
        position, _ = set_up(self._library, game.id, options_of(game), 1, words, as_typed=True)
        return position.ply.position

    def solve(self, position: Any) -> Solution:
        game, budget = self._game, self._budget()
        if outcome := game.outcome(position):
            return Solution(None, payoff(outcome, game.to_move(position)), True, 0, 0)
        with self._searching(budget):
            began = time.perf_counter()
            verdict = sound_verdict(self._search, game, position, budget)
            seconds = round(time.perf_counter() - began, 6)
        move = game.move_text(verdict.move)
        return Solution(move, round(verdict.value, 4), verdict.exact, budget.nodes, seconds)

    def print_batch(self) -> int:
        """A bad line is answered in its place, so that the other answers keep theirs."""
        if self._arguments.moves:
            raise UserError("--batch reads its moves from standard input, so give none here")
        faults = []
        for number, line in enumerate(sys.stdin.buffer, start=1):
            try:
                answer: object = self.solve(self.position_after(line.decode(errors="replace")))
            except Refusal as refusal:
                answer = {"error": refusal.message}
                faults.append(f"line {number}: {refusal.message}")
            print(encode(answer).decode(), flush=True)
        if faults:
            raise UserError(faults[0])
        return 0

    def print_tree(self, position: Any) -> None:
        game, depth, budget = self._game, self._arguments.tree, self._budget()
        with self._searching(budget):
            tree = game_tree(self._search, game, position, depth, MAX_TREE_NODES, budget)
        if self._arguments.json:
            print(encode(as_message(game, tree, first=1)).decode())
        else:
            print("\n".join(tree_lines(game, tree)))

    @contextmanager
    def _searching(self, budget: Budget) -> Iterator[None]:
        """A plug-in that hangs is stopped once the search's time is up."""
        call = checked(self._game).call._replace(extra_seconds=min(self._seconds, _YEAR_SECONDS))
        with progress(lambda: f"{budget.nodes:,} positions so far"), call:
            yield

    def _budget(self) -> Budget:
        return Budget(time.monotonic() + self._seconds, self._arguments.depth, self._rng)


def _search_settings(settings: Settings) -> _SearchSettings:
    """Those of the file's first computer player that has them, or else the defaults."""
    for section in settings.devices.values() if settings.sections else ():
        if section.device.role == "ai":
            with suppress(ValidationError):
                return convert(section.settings, _SearchSettings, from_attributes=True)
    return _SearchSettings("auto", None, {})


def _default_seconds(algorithm: Algorithm, depth: int | None) -> float:
    if depth:
        return inf
    return USUAL_SECONDS if algorithm in ("auto", "mcts") else REFERENCE_SECONDS


def _seconds(text: str) -> float:
    try:
        if (seconds := float(text)) > 0:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give a number of seconds above 0, not '{text}'")
