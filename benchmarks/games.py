"""The chess search, against the reference positions and their time limit.

Each position gets a new solver with empty tables and a real deadline, and is timed on the wall
clock from the solver's making to its answer. It must prove the mate. It then has to mate a bare
king from seeded positions within the fifty-move rule, with a fifth of its usual second for each
move. Stockfish defends if it is installed.
"""

import time
from contextlib import closing
from functools import partial
from random import Random
from typing import Any

from benchmarks.rig import report
from glowboard.games import Budget, Solver, Verdict
from glowboard.games.game import AnyGame
from tests.support.machine import DATA
from tests.support.reference import (
    bare_king_ending,
    chess_from,
    chess_mates,
    play_out,
)

MATE_SECONDS = 1.0
ATTACK_SECONDS, DEFENCE_SECONDS, ENDINGS = 0.2, 0.05, 5


def timed(
    game: AnyGame, settings: dict[str, Any], position: Any, seconds: float
) -> tuple[Verdict[Any], float]:
    began = time.monotonic()
    solver = game.solver(settings)
    assert solver
    return solver.search(position, Budget(began + seconds, rng=Random(0))), time.monotonic() - began


def report_answers(what: str, answers: list[tuple[bool, float]]) -> None:
    right, slowest = sum(good for good, _ in answers), max(seconds for _, seconds in answers)
    report(f"{what}: right", f"{right} of {len(answers)}")
    report(f"{what}: slowest", f"{slowest:.3f} s")


def mates() -> None:
    answers = []
    for fen, solutions in chess_mates():
        game = chess_from(fen)
        verdict, seconds = timed(game, {"uci": False}, game.start(), MATE_SECONDS)
        answers.append((verdict.exact and verdict.move in solutions, seconds))
    report_answers("Chess mates in one and two", answers)


def move_within(solver: Solver[Any, Any], seconds: float, position: Any) -> Any:
    return solver.search(position, Budget(time.monotonic() + seconds, rng=Random(0))).move


def bare_king(name: str, piece: str) -> None:
    attack = partial(move_within, chess_from().solver({"uci": False}), ATTACK_SECONDS)
    with closing(chess_from().solver({})) as defender:
        sides = [attack, partial(move_within, defender, DEFENCE_SECONDS)]
        games = [play_out(chess_from(bare_king_ending(piece, n)), sides) for n in range(ENDINGS)]
    won = sum(outcome.winner == 0 for outcome, _ in games)
    longest = max((len(moves) + 1) // 2 for _, moves in games)
    report(f"King and {name} against king: mates", f"{won} of {ENDINGS}")
    report(f"King and {name} against king: most moves", str(longest))


def main() -> None:
    if DATA.is_dir():
        mates()
    else:
        print("Skipped the reference positions: GLOWBOARD_TEST_DATA names no folder")
    bare_king("queen", "Q")
    bare_king("rook", "R")


if __name__ == "__main__":
    main()
