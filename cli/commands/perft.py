"""`glowboard perft`."""

import argparse
from collections.abc import Iterator
from typing import Any

from glowboard.cli.game_flags import (
    add_game_arguments,
    chosen_game,
    safely,
    whole_number,
)
from glowboard.cli.progress import progress
from glowboard.cli.settings import load_settings
from glowboard.games.checked import CheckedGame, checked

MAX_DEPTH = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game_arguments(parser)
    parser.add_argument(
        "depth", metavar="DEPTH", type=whole_number(0, MAX_DEPTH), help="moves in a sequence"
    )


def run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments)
    game = chosen_game(arguments, settings.library())

    def count() -> int:
        rules, total = checked(game), 0
        with progress(lambda: f"{total:,} sequences so far"):
            with rules.call:
                start = rules.start()
            for part in _counts(rules, start, arguments.depth):
                total += part
        return total

    print(safely(settings, game.id, count))
    return 0


def _counts(rules: CheckedGame, position: Any, depth: int) -> Iterator[int]:
    """The number of sequences, in parts. A game that ends sooner adds none."""
    if depth == 0:
        yield 1
        return
    with rules.call:
        moves = () if rules.outcome(position) else rules.legal_moves(position)
        following = [rules.play(position, move) for move in moves] if depth > 1 else []
    if depth == 1:
        yield len(moves)
    for each in following:
        yield from _counts(rules, each, depth - 1)
