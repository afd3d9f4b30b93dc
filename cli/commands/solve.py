"""`glowboard solve`."""

import argparse
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path
from typing import Any

import webencodings
from msgspec import Struct, ValidationError, convert

from glowboard.cli.game_flags import add_game_arguments, chosen_game, whole_number
from glowboard.cli.progress import progress
from glowboard.cli.settings import Settings, load_settings
from glowboard.host.library import Library
from glowboard.host.loader import GameSpec
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.messages import encode
from glowboard.search import ALGORITHMS, Algorithm, solving, tasks
from glowboard.search.depth_first import MAX_DEPTH

USUAL_SECONDS = 10
REFERENCE_SECONDS = 60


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
    ai, library = _search_settings(settings), settings.library
    game, algorithm = chosen_game(arguments, library), arguments.algorithm or ai.algorithm
    job = solving.Job(
        tasks.Setup(algorithm, ai.games, settings.path.parent if settings.path else Path()),
        ai.seed if arguments.seed is None else arguments.seed,
        arguments.seconds or _default_seconds(algorithm, arguments.depth),
        arguments.depth,
        arguments.tree,
        arguments.json or arguments.batch,
    )
    with ExitStack() as ending:
        ending.callback(solving.close)
        for name in ai.games:
            try:
                library.call(
                    tasks.try_solver, library.spec(name, {}), job.setup, seconds=USUAL_SECONDS
                )
            except Refusal as refusal:
                raise UserError(f"devices.ai.games.{name}: {refusal}") from None
        # Load the solver's code now, so that loading does not count in the reported time.
        library.call(tasks.try_solver, game, job.setup, seconds=USUAL_SECONDS)
        if not arguments.batch:
            print(_answer(library, game, job, " ".join(arguments.moves)))
        elif arguments.moves:
            raise UserError("--batch reads its moves from standard input, so give none here")
        else:
            _print_batch(library, game, job)
    return 0


def _answer(library: Library, game: GameSpec, job: solving.Job, moves: str) -> str:
    # A solver that never checks its budget must not count as hung before its time is up.
    seconds = USUAL_SECONDS if job.seconds == inf else job.seconds
    with progress(solving.progress):
        return library.call(solving.answer, game, job, moves, seconds=seconds)


def _print_batch(library: Library, game: GameSpec, job: solving.Job) -> None:
    """Prints an error in place of a bad line's answer, so that answers match lines one to one."""
    faults = []
    for number, line in enumerate(_input_lines(), start=1):
        try:
            answer = _answer(library, game, job, line)
        except Refusal as refusal:
            answer = encode({"error": refusal.message}).decode()
            faults.append(f"line {number}: {refusal.message}")
        print(answer, flush=True)
    if faults:
        raise UserError(faults[0])


def _input_lines() -> Iterator[str]:
    """Yields each line as it arrives, since a program may wait for one answer to ask again."""
    unread, line_ends = "", io.IncrementalNewlineDecoder(None, translate=True)
    for text in webencodings.iter_decode(sys.stdin.buffer, "utf-8")[0]:
        *lines, unread = (unread + line_ends.decode(text)).split("\n")
        yield from lines
    if unread or line_ends.decode("", final=True):
        yield unread


def _search_settings(settings: Settings) -> _SearchSettings:
    """The search settings of the first computer player that has them, or else the defaults."""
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
