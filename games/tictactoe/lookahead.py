"""Ranks moves when a proof takes too long, by deepening over the highest-weighted cells."""

from contextlib import suppress
from math import inf

from glowboard.games.solver import Budget, OutOfTime
from glowboard.games.tictactoe.board import LINE_BASE, balance
from glowboard.games.tictactoe.weights import Cell, Weights

POOL = 48
BEAM = 8
_WIN = 2.0


class Lookahead:
    """Gives estimates only: each position tries `BEAM` of the root's `POOL` heaviest cells."""

    def __init__(self, weights: Weights, budget: Budget) -> None:
        self._weights = weights
        self._budget = budget
        self._pool: list[Cell] = []

    def rank(self, my_marks: int, their_marks: int, moves: list[int]) -> tuple[list[int], float]:
        """The moves from best to worst, equals in the order given, and the value of the best."""
        weights = self._weights
        mine, theirs = weights.of(my_marks, their_marks), weights.of(their_marks, my_marks)
        free = [cell for cell in weights.cells if not (my_marks | their_marks) & cell.bit]
        empty = sum(cell.bit for cell in free)
        self._pool = self._heaviest_first(mine + theirs, free)[:POOL]
        ranked = self._heaviest_first(mine + theirs, [weights.cells[move] for move in moves])
        value = 0.0
        with suppress(OutOfTime):
            for depth in range(min(self._budget.depth or len(free), len(free))):
                best = -inf
                for cell in ranked[: 2 * BEAM]:
                    score = self._after(cell, mine, theirs, empty, depth, best, inf)
                    if score > best:
                        best = value = score
                        ranked.remove(cell)
                        ranked.insert(0, cell)
        return [cell.number for cell in ranked], max(-0.99, min(0.99, value))

    def _after(
        self, cell: Cell, mine: int, theirs: int, empty: int, depth: int, alpha: float, beta: float
    ) -> float:
        mine += (mine & cell.lines) * (LINE_BASE - 1)
        return -self._value(theirs & cell.others, mine, empty ^ cell.bit, depth, -beta, -alpha)

    def _value(
        self, mine: int, theirs: int, empty: int, depth: int, alpha: float, beta: float
    ) -> float:
        self._budget.spend()
        weights = self._weights
        if mine & weights.within[1]:
            return _WIN + empty.bit_count()  # the sooner the better
        if threats := theirs & weights.within[1]:  # a forced move costs no depth
            return self._after(weights.gap(threats, empty), mine, theirs, empty, depth, alpha, beta)
        cells = [cell for cell in self._pool if empty & cell.bit] if depth else []
        if not cells:
            return balance(mine % weights.modulus, theirs % weights.modulus)
        for cell in self._heaviest_first(mine + theirs, cells)[:BEAM]:
            alpha = max(alpha, self._after(cell, mine, theirs, empty, depth - 1, alpha, beta))
            if alpha >= beta:
                break
        return alpha

    def _heaviest_first(self, packed: int, cells: list[Cell]) -> list[Cell]:
        modulus = self._weights.modulus
        return sorted(cells, key=lambda cell: (packed & cell.lines) % modulus, reverse=True)
