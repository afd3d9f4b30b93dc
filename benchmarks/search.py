"""The general search beside easyAI and OpenSpiel, tic-tac-toe's solver, and every algorithm.

All figures are CPU time in one process. Each Glowboard figure is one whole move from an empty
transposition table: set-up, search, and the check for wins and losses in one.

- `peers`: three general searches solve the empty 3×3 board. Glowboard's is `auto` with the game's
  solver turned off. They alternate, and each figure is a median. Glowboard gets a new seed each
  time, since it tries equal moves in a random order.
- `solver`: tic-tac-toe's own solver, as medians. The slowest 4×4 move is taken over games against
  itself and against a random player, with each move timed once.
- `algorithms`: each move of a self-played game.

`python -m benchmarks.search peers` runs one part.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from statistics import median
from typing import Any

from benchmarks import peers
from glowboard.games import Budget, Verdict
from glowboard.games.game import AnyGame
from glowboard.games.tictactoe.rules import Size, TicTacToe
from glowboard.search import ALGORITHMS, Algorithm
from glowboard.search.algorithms import searcher, sound_verdict
from glowboard.search.solvers import Solvers

SAMPLED_GAMES = 300
PEER_ROUNDS = 51
PRUNING: tuple[Algorithm, ...] = ("minimax-ab", "negamax-ab", "auto")
MCTS_DEPTH = 5  # 4,096 playouts


class NoSolvers(Solvers):
    """Leaves every game to the general search."""

    def search(self, game: AnyGame, position: Any, budget: Budget) -> None:
        return None


def milliseconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def cold_move(
    algorithm: Algorithm, game: TicTacToe, position: Any, budget: Budget
) -> tuple[Verdict[int], float]:
    began = time.process_time()
    verdict = sound_verdict(searcher(algorithm, Solvers({})), game, position, budget)
    return verdict, 1000 * (time.process_time() - began)


def draw_proven(size: Size, repeats: int) -> float:
    game = TicTacToe(size)
    runs = [cold_move("auto", game, game.start(), Budget(rng=Random(n))) for n in range(repeats)]
    assert all(verdict.exact and verdict.value == 0 for verdict, _ in runs)
    return median(taken for _, taken in runs)


def sampled_moves(game: TicTacToe) -> Iterator[float]:
    rng = Random(0)
    for number in range(SAMPLED_GAMES):
        position, random_side = game.start(), number % 3
        while not game.outcome(position):
            if game.to_move(position) == random_side:
                move = rng.choice(game.legal_moves(position))
            else:
                verdict, taken = cold_move("auto", game, position, Budget(rng=rng))
                move = verdict.move
                yield taken
            position = game.play(position, move)


def general_search_3x3(seed: int) -> None:
    game, budget = TicTacToe(Size()), Budget(rng=Random(seed))
    verdict = sound_verdict(searcher("auto", NoSolvers({})), game, game.start(), budget)
    assert verdict.exact
    assert verdict.value == 0


def print_peers() -> None:
    names = ("Glowboard, general search", "easyAI, with transposition table", "OpenSpiel")
    rounds = [
        [
            milliseconds(work)
            for work in (partial(general_search_3x3, seed), peers.easyai(3), peers.openspiel_3x3())
        ]
        for seed in range(PEER_ROUNDS)
    ]
    medians = [median(times) for times in zip(*rounds, strict=True)]
    print(f"Solving 3×3, median of {PEER_ROUNDS}, and the time relative to easyAI's")
    for name, taken in zip(names, medians, strict=True):
        print(f"{name:34}{taken:9.1f} ms{taken / medians[1]:7.2f}×")


def print_solver() -> None:
    TicTacToe(Size()).solver({})  # so that no figure includes its import
    rows = {
        "3×3, first move": draw_proven(Size(), 51),
        "4×4, solved": draw_proven(Size(4, 4), 51),
        f"4×4, slowest of {SAMPLED_GAMES} games": max(sampled_moves(TicTacToe(Size(4, 4)))),
        "5×5 k=4, proven a draw": draw_proven(Size(5, 5, 4), 5),
    }
    print("\nTic-tac-toe's own solver")
    for name, taken in rows.items():
        print(f"{name:34}{taken:9.2f} ms")


def self_play(algorithm: Algorithm, game: TicTacToe, depth: int | None) -> Iterator[str]:
    position, rng = game.start(), Random(0)
    while not game.outcome(position):
        budget = Budget(depth=MCTS_DEPTH if algorithm == "mcts" else depth, rng=rng)
        verdict, taken = cold_move(algorithm, game, position, budget)
        position = game.play(position, verdict.move)
        yield f"{taken:,.1f} / {budget.nodes:,}"


def print_turns(
    title: str, size: Size, algorithms: tuple[Algorithm, ...], depth: int | None
) -> None:
    play = partial(self_play, game=TicTacToe(size), depth=depth)
    columns = [[name, *play(name)] for name in algorithms]
    print(f"\n{title}: milliseconds / nodes for each turn of a self-played game")
    for turn in range(max(map(len, columns))):
        cells = (column[turn] if turn < len(column) else "" for column in columns)
        print(f"{turn or 'turn':>4}" + "".join(f"{cell:>21}" for cell in cells))


def print_algorithms() -> None:
    TicTacToe(Size()).solver({})
    print_turns("3×3", Size(), ALGORITHMS, None)
    print_turns("4×4 at depth 8", Size(4, 4), PRUNING, 8)


PARTS = {"peers": print_peers, "solver": print_solver, "algorithms": print_algorithms}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(PARTS):
        sys.exit(f"No part {', '.join(unknown)}: choose from {', '.join(PARTS)}")
    for name in names or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
