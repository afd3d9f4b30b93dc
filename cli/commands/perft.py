"""`glowboard perft`."""

import argparse
from collections.abc import Iterator
from itertools import islice
from typing import Any

from glowboard.cli.game_flags import add_game_arguments, chosen_game, whole_number
from glowboard.cli.progress import progress
from glowboard.cli.settings import load_settings
from glowboard.games.check.answers import CheckedGame, checked
from glowboard.host.loader import GameSpec

MAX_DEPTH = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game_arguments(parser)
    parser.add_argument(
        "depth", metavar="DEPTH", type=whole_number(0, MAX_DEPTH), help="moves in a sequence"
    )


def run(arguments: argparse.Namespace) -> int:
    library, total = load_settings(arguments).library, 0
    game = chosen_game(arguments, library)
    with progress(lambda: f"{total:,} sequences so far"):
        for part in library.stream(_large_parts, game, arguments.depth):
            total += part
    print(total)
    return 0


def _large_parts(spec: GameSpec, depth: int) -> Iterator[int]:
    rules = checked(spec.create())
    counts = _counts(rules, rules.start(), depth)
    while some := list(islice(counts, 1000)):
        yield sum(some)


def _counts(rules: CheckedGame, position: Any, depth: int) -> Iterator[int]:
    """Yields counts that add up to the number of move sequences, chance moves included.

    A game that ends before `depth` moves is not counted.
    """
    if depth == 0:
        yield 1
        return
    moves = () if rules.outcome(position) else rules.moves(position)
    if depth == 1:
        yield len(moves)
        return
    for move in moves:
        yield from _counts(rules, rules.play(position, move), depth - 1)
