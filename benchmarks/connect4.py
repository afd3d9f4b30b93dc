"""Connect Four's solver beside bitbully, a solver in C++. All times are CPU time.

    python -m benchmarks.connect4 [full]

Each reference position is solved with empty tables, whose making is not timed, and the 12-move
book. "Proof" ends when Glowboard has the value and a move that keeps it. "Move" is the whole search
of `best` at its default second. bitbully's `mtdf` gives the value with its distance and no move, so
it is compared with Glowboard's prover at that same job too.

Then `best` plays bitbully. As second player, bitbully takes turns between games of slowest losses
and games of any move that does not lose at once. As first player it is perfect but for one move
that throws the win away, and `best` must then score all that the mistake allows.

Emptying bitbully's table is slow, so only `full` takes every position, and plays 100 games a side.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median

from bitbully import BitBully, Board

from benchmarks.rig import report
from glowboard.games import Budget
from glowboard.games.connect4.bitboard import Discs
from glowboard.games.connect4.lookahead import Lookahead
from glowboard.games.connect4.proof import Proof
from glowboard.games.connect4.solver import ConnectFourSolver
from glowboard.games.notation import replay
from tests.support.connect4 import GAME, reference_positions
from tests.support.machine import DATA

SECONDS, QUICK_SECONDS = 1.0, 0.1


def default_budget(rng: Random) -> Budget:
    return Budget(time.process_time() + SECONDS, rng=rng, clock=time.process_time)


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def new_solver() -> ConnectFourSolver:
    solver = ConnectFourSolver(GAME.bitboard)
    assert solver.prover
    return solver


def prove(solver: ConnectFourSolver, position: Discs) -> None:
    budget = Budget(rng=Random(0))
    lookahead = Lookahead(GAME.bitboard, position, budget)
    if not lookahead.verdict.exact:
        Proof(solver.prover, GAME.bitboard, position, lookahead.order, budget).solve()


def find_score(solver: ConnectFourSolver, position: Discs) -> None:
    """The value with its distance, by asking outwards from a draw."""
    if not Lookahead(GAME.bitboard, position, Budget()).verdict.exact:
        reaches = partial(solver.prover.reaches, *position, spend=Budget().spend)
        if reaches(target := 1):
            while reaches(target := target + 2):
                pass
        elif not reaches(target := 0):
            while not reaches(target := target - 2):
                pass


def positions(name: str, step: int, peer: BitBully) -> None:
    rows, right, moves_seconds = reference_positions(name)[::step], 0, []
    proof = score = peer_score = 0.0
    for moves, value, keeping in rows:
        position, board = replay(GAME, moves), Board([int(move) - 1 for move in moves])
        solver, budget = new_solver(), default_budget(Random(0))
        verdict = solver.search(position, budget)
        moves_seconds.append(SECONDS - budget.seconds_left())
        right += (
            verdict.exact and verdict.value == value and GAME.move_text(verdict.move) in keeping
        )
        proof += cpu_seconds(partial(prove, new_solver(), position))
        score += cpu_seconds(partial(find_score, new_solver(), position))
        peer.reset_transposition_table()
        peer_score += cpu_seconds(partial(peer.mtdf, board))
    quick = sum(seconds < QUICK_SECONDS for seconds in moves_seconds)
    print(name)
    report("Proved and kept", f"{right} of {len(rows)}")
    report(f"Moves in under {QUICK_SECONDS} s", f"{quick} of {len(rows)}")
    report("Move: median, slowest", f"{median(moves_seconds):.3f}, {max(moves_seconds):.3f} s")
    report("bitbully's mtdf, in all", f"{peer_score:.2f} s")
    totals = {"Value with distance": score, "Proof": proof, "Move": sum(moves_seconds)}
    for what, seconds in totals.items():
        report(f"{what}, in all", f"{seconds:.2f} s, {seconds / peer_score:.2f}×")


def interpreted(step: int) -> None:
    rows, proved, kept = reference_positions("connect4_openings.txt")[::step], 0, 0
    for moves, value, keeping in rows:
        solver = ConnectFourSolver(GAME.bitboard, use_compiled=False)
        verdict = solver.search(replay(GAME, moves), default_budget(Random(0)))
        proved += verdict.exact and verdict.value == value
        kept += GAME.move_text(verdict.move) in keeping
    print("connect4_openings.txt, interpreted")
    report("Proved, kept", f"{proved}, {kept} of {len(rows)}")


def sign(score: int) -> int:
    return (score > 0) - (score < 0)


def games(count: int, side: int, peer: BitBully) -> None:
    """bitbully judges every move of Glowboard's as well."""
    solver, won, lost, choices, kept, best = new_solver(), 0, 0, 0, 0, 0
    allowed, distinct, judged = 0, set(), {}
    for seed in range(count):
        rng, position, moves = Random(seed), GAME.start(), []
        errs_from = rng.randrange(0, 24, 2) if side else None
        while not (outcome := GAME.outcome(position)):
            if position not in judged:
                judged[position] = peer.score_all_moves(Board(moves))
            scores = judged[position]
            top = max(scores.values())
            options = [move for move in scores if scores[move] == top]
            if GAME.to_move(position) == side:
                options = [solver.search(position, default_budget(rng)).move]
                choices += 1
                kept += sign(scores[options[0]]) == sign(top)
                best += scores[options[0]] == top
            elif errs_from is not None and len(moves) >= errs_from:
                if mistakes := [move for move in scores if scores[move] <= 0]:
                    options, errs_from = [rng.choice(mistakes)], None
                    allowed += scores[options[0]] < 0
            elif not side and seed % 2:
                options = Board(moves).legal_moves(non_losing=True) or options
            moves.append(rng.choice(options))
            position = GAME.play(position, moves[-1])
        won += outcome.winner == side
        lost += outcome.winner == 1 - side
        distinct.add(position)
    print("Moving second, with one mistake to punish" if side else "Moving first")
    report("Won, drawn, lost", f"{won}-{count - won - lost}-{lost}")
    if side:
        report("Mistakes that allowed a win", str(allowed))
    report("Different final positions", str(len(distinct)))
    report("Moves that kept the value", f"{kept} of {choices}")
    report("Moves that kept the distance too", f"{best} of {choices}")


def main(full: bool) -> None:
    step, count = (1, 100) if full else (7, 10)
    for sentence in new_solver().missing():
        print(f"Connect Four: {sentence}")
    peer = BitBully()
    if DATA.is_dir():
        positions("connect4_openings.txt", step, peer)
        positions("connect4.txt", step, peer)
        interpreted(step)
    else:
        print("Skipped the reference positions: GLOWBOARD_TEST_DATA names no folder")
    games(count, 0, peer)
    games(count, 1, peer)


if __name__ == "__main__":
    main(sys.argv[1:] == ["full"])
