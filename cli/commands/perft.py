"""`glowboard perft`."""

import argparse
from collections.abc import Iterator
from typing import Any

from glowboard.cli.game_flags import (
    add_game_arguments,
    chosen_game,
    reporting_game_errors,
    whole_number,
)
from glowboard.cli.progress import progress
from glowboard.cli.settings import load_settings
from glowboard.games.game import AnyGame

MAX_DEPTH = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game_arguments(parser)
    parser.add_argument(
        "depth", metavar="DEPTH", type=whole_number(0, MAX_DEPTH), help="moves in a sequence"
    )


def run(arguments: argparse.Namespace) -> int:
    library = load_settings(arguments).library()
    total = 0
    with reporting_game_errors(arguments.game), progress(lambda: f"{total:,} sequences so far"):
        game = chosen_game(arguments, library)
        for count in _counts(game, game.start(), arguments.depth):
            total += count
    print(total)
    return 0


def _counts(game: AnyGame, position: Any, depth: int) -> Iterator[int]:
    """The number of sequences, in parts. A game that ends sooner adds none."""
    if depth == 0:
        yield 1
    elif game.outcome(position) is None:
        moves = game.legal_moves(position)
        if depth == 1:
            yield len(moves)
        else:
            for move in moves:
                yield from _counts(game, game.play(position, move), depth - 1)
