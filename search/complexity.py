"""How big a game is: counted if it is small, and otherwise estimated from random games."""

from collections import Counter, defaultdict
from functools import cache
from math import comb, factorial, prod
from random import Random
from typing import Any, NamedTuple

from glowboard.games.check.answers import checked
from glowboard.games.game import AnyGame
from glowboard.protocol.errors import Refusal

SAMPLED_MOVES = 30_000
LONGEST_SAMPLE = 5_000
# An exact count may try `FULL_EFFORT` moves if the estimate is at most `SMALL` positions.
# Otherwise it tries `SMALL_EFFORT`, in case the estimate is wrong.
SMALL, FULL_EFFORT, SMALL_EFFORT = 1_000_000, 1_000_000, 20_000


class Complexity(NamedTuple):
    """`games` is the game-tree size, or its leaves. `samples` is 0 if all was counted."""

    branching: float
    positions: int
    games: int
    nodes: int
    samples: int = 0


def analyse(game: AnyGame) -> Complexity:
    if {"chances", "tick_seconds"} & checked(game).defines:
        raise Refusal("not_allowed", "a game with chance, or in real time, cannot be analysed")
    guess = estimate(game, Random(0))
    return count(game, FULL_EFFORT if guess.positions <= SMALL else SMALL_EFFORT) or guess


def count(game: AnyGame, effort: int) -> Complexity | None:
    """Count breadth first, merging paths to the same position. None past `effort` moves."""
    rules = checked(game)
    ways = {rules.start(): 1}
    choices: dict[Any, int] = {}
    games = nodes = 0
    while ways:
        following: dict[Any, int] = defaultdict(int)
        for position, paths in ways.items():
            moves = () if rules.outcome(position) else rules.legal_moves(position)
            reached = [rules.play(position, move) for move in moves]
            if (effort := effort - len(moves)) < 0:
                return None
            choices[position] = len(moves)
            nodes += paths
            games += 0 if moves else paths
            for each in reached:
                following[each] += paths
        ways = following
    unfinished = sum(map(bool, choices.values()))
    return Complexity(sum(choices.values()) / unfinished, len(choices), games, nodes)


def estimate(game: AnyGame, rng: Random) -> Complexity:
    """The tree's size is Knuth's estimate: the mean product of a random game's branching factors.

    Positions are estimated as the ways to lay out each set of pieces seen in those games.
    """
    piece_sets: set[frozenset[tuple[Any, int]]] = set()
    samples = plies = choices = games = nodes = 0
    rules = checked(game)
    while plies < SAMPLED_MOVES:
        position, weight = rules.start(), 1
        for _ in range(LONGEST_SAMPLE):
            nodes += weight
            cells, _ = rules.cells(position, 1)
            piece_sets.add(frozenset(Counter(filter(None, cells)).items()))
            if rules.outcome(position):
                break
            moves = rules.legal_moves(position)
            position = rules.play(position, rng.choice(moves))
            plies, choices, weight = plies + 1, choices + len(moves), weight * len(moves)
        samples, games = samples + 1, games + weight
    layouts = sum(_layouts(game, [number for _, number in pieces]) for pieces in piece_sets)
    nodes //= samples
    return Complexity(choices / plies, min(layouts, nodes), games // samples, nodes, samples)


def _layouts(game: AnyGame, numbers: list[int]) -> int:
    """How many boards hold these numbers of each kind of piece."""
    total = sum(numbers)
    if game.gravity:
        shapes = _stacks(game.width, game.height, total)
    else:
        shapes = comb(game.width * game.height, total)
    return shapes * factorial(total) // prod(map(factorial, numbers))


@cache
def _stacks(columns: int, height: int, pieces: int) -> int:
    """The ways to share pieces among columns."""
    if columns == 0:
        return int(pieces == 0)
    return sum(_stacks(columns - 1, height, pieces - own) for own in range(min(height, pieces) + 1))
