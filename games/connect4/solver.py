"""Connect Four's own search: a glance for quick wins, a proof if time allows, else a deep guess."""

from contextlib import suppress
from math import inf

from glowboard.games import Budget, OutOfTime, Solver, Verdict
from glowboard.games.connect4.bitboard import Discs, Rack
from glowboard.games.connect4.lookahead import Lookahead
from glowboard.games.connect4.proof import Prover

GLANCE_DEPTH = 6
# With more free cells than these, a proof of a few seconds is hopeless, or doubtful.
HOPELESS, DOUBTFUL = 34, 26


class ConnectFourSolver(Solver[Discs, int]):
    def __init__(self, rack: Rack) -> None:
        self._rack = rack
        self._prover = Prover(rack)

    def search(self, position: Discs, budget: Budget) -> Verdict[int]:
        lookahead = Lookahead(self._rack, position, budget)
        with suppress(OutOfTime):
            if budget.depth is None:
                lookahead.deepen(GLANCE_DEPTH)
                hopeful = lookahead.free <= HOPELESS or budget.deadline == inf
                if hopeful and not lookahead.verdict.exact:
                    with budget.share(0.5 if lookahead.free > DOUBTFUL else 0.9):
                        return self._prover.solve(position, lookahead.order, budget)
            lookahead.deepen(lookahead.free if budget.depth is None else budget.depth)
        return lookahead.verdict
