"""The search beside easyAI and OpenSpiel, and the algorithms beside each other.

All figures are CPU time in one process. Each Glowboard figure is one whole move by a new solver:
it builds its tables, searches, and checks for wins and losses in one. Only imports come before.
Short runs are repeated and the median is taken, for Glowboard with a new seed each time, since it
tries equal moves in a random order. The slowest 4×4 move is taken over games of `best` against
itself and against a random player, with each move timed once.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from statistics import median
from typing import Any

from benchmarks import peers
from glowboard.games import Budget, Verdict
from glowboard.games.tictactoe.rules import Size, TicTacToe
from glowboard.search import ALGORITHMS, Algorithm
from glowboard.search.algorithms import searcher, sound_verdict
from glowboard.search.solvers import Solvers

SAMPLED_GAMES = 300
PRUNING: tuple[Algorithm, ...] = ("minimax-ab", "negamax-ab", "auto")
MCTS_DEPTH = 5  # 4,096 playouts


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


def print_peers() -> None:
    openspiel = median(milliseconds(peers.openspiel_3x3()) for _ in range(9))
    easy_3x3, easy_4x4 = (
        median(map(milliseconds, map(peers.easyai, [side] * repeats)))
        for side, repeats in ((3, 9), (4, 3))
    )
    print(f"OpenSpiel 3×3: {openspiel:.1f} ms. easyAI 3×3: {easy_3x3:.1f} ms, ", end="")
    print(f"4×4: {easy_4x4:,.0f} ms\n")
    slowest = max(sampled_moves(TicTacToe(Size(4, 4))))
    rows = [
        ("3×3, first move", draw_proven(Size(), 51), min(openspiel, easy_3x3), "faster peer", 15),
        ("4×4, solved", draw_proven(Size(4, 4), 51), easy_4x4, "easyAI 4×4", 1000),
        (f"4×4, slowest of {SAMPLED_GAMES} games", slowest, easy_4x4, "easyAI 4×4", 50),
        ("5×5 k=4, proven a draw", draw_proven(Size(5, 5, 4), 5), easy_4x4, "easyAI 4×4", 4),
    ]
    print(f"{'':28}{'ms':>9}{'faster':>10}{'target':>9}  than")
    for name, ours, theirs, peer, target in rows:
        missed = "" if theirs / ours >= target else "  MISSED"
        print(f"{name:28}{ours:9.2f}{theirs / ours:9,.0f}×{target:8,}×  {peer}{missed}")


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


def main() -> None:
    TicTacToe(Size()).solver({})
    print_peers()
    print_turns("3×3", Size(), ALGORITHMS, None)
    print_turns("4×4 at depth 8", Size(4, 4), PRUNING, 8)


if __name__ == "__main__":
    main()
