"""Connect Four's solver: a shallow search, a proof if time allows, else a deep estimate."""

from contextlib import suppress
from math import inf

from glowboard.games import Budget, OutOfTime, Solver, Verdict
from glowboard.games.connect4.bitboard import Bitboard, Discs
from glowboard.games.connect4.lookahead import Lookahead
from glowboard.games.connect4.prover import Prover

SHALLOW_DEPTH = 6
# With more free cells than the first, no proof is tried; than the second, it gets less time.
MAX_PROVABLE_CELLS, EASILY_PROVABLE_CELLS = 34, 26


class ConnectFourSolver(Solver[Discs, int]):
    def __init__(self, bitboard: Bitboard) -> None:
        self._bitboard = bitboard
        self._prover = Prover(bitboard)

    def search(self, position: Discs, budget: Budget) -> Verdict[int]:
        lookahead = Lookahead(self._bitboard, position, budget)
        with suppress(OutOfTime):
            if budget.depth is None:
                lookahead.deepen(SHALLOW_DEPTH)
                provable = lookahead.free <= MAX_PROVABLE_CELLS or budget.deadline == inf
                if provable and not lookahead.verdict.exact:
                    with budget.share(0.5 if lookahead.free > EASILY_PROVABLE_CELLS else 0.9):
                        return self._prover.solve(position, lookahead.order, budget)
            lookahead.deepen(lookahead.free if budget.depth is None else budget.depth)
        return lookahead.verdict
