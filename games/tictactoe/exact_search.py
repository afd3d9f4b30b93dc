"""Turns proofs into a move: the fastest win, else a draw, else the slowest loss."""

from collections import deque
from itertools import count

from glowboard.games.solver import Budget, Verdict
from glowboard.games.tictactoe.prover import Prover
from glowboard.games.tictactoe.weights import Cell, Weights

TRY_DRAW_AFTER = 3


class ExactSearch:
    """Takes the first of equally good `moves`. `move` is usable even if time runs out."""

    def __init__(
        self, weights: Weights, my_marks: int, their_marks: int, moves: list[int], budget: Budget
    ) -> None:
        self._weights = weights
        self._prover = Prover(weights, budget)
        self._mine = weights.of(my_marks, their_marks)
        self._theirs = weights.of(their_marks, my_marks)
        self._free = [cell for cell in weights.cells if not (my_marks | their_marks) & cell.bit]
        self._moves = [weights.cells[move] for move in moves]
        self._unrefuted = deque(self._moves)
        self.move = moves[0]

    def solve(self, depth: int | None) -> Verdict[int] | None:
        """Look one move further each round, up to `depth` plies. None if that proves nothing.

        A draw takes every round to prove, so after round `TRY_DRAW_AFTER` it is tested directly.
        """
        plies = min(depth or len(self._free), len(self._free))
        to_the_end = plies == len(self._free)
        for moves in count(1):
            if 2 * moves - 1 > plies:
                break
            if (win := self._winning_move(moves)) is not None:
                return Verdict(win, 1, exact=True)
            if 2 * moves <= plies and not self._find_defence(moves):
                return Verdict(self.move, -1, exact=True)
            if moves == TRY_DRAW_AFTER and to_the_end and self._is_drawn():
                break
        return Verdict(self.move, 0, exact=True) if to_the_end else None

    def _is_drawn(self) -> bool:
        move, unrefuted = self.move, self._unrefuted.copy()
        if self._winning_move((len(self._free) + 1) // 2) is None and self._find_defence(
            max(1, len(self._free) // 2)
        ):
            return True
        self.move, self._unrefuted = move, unrefuted
        return False

    def _winning_move(self, moves: int) -> int | None:
        empty, cells = self._live_cells(moves)
        for number, bit, lines, others in self._moves:
            if self._mine & lines & self._weights.within[1]:
                return number
            mine, theirs = self._mine + (self._mine & lines), self._theirs & others
            if (
                moves > 1
                and empty & bit
                and self._prover.defender_loses(mine, theirs, empty ^ bit, cells, moves - 1)
            ):
                return number
        return None

    def _find_defence(self, moves: int) -> bool:
        """Set `move` to the first that does not lose within `moves` moves, if there is one."""
        empty, cells = self._live_cells(moves)
        while self._unrefuted:
            number, bit, lines, others = self._unrefuted[0]
            mine, theirs = self._mine + (self._mine & lines), self._theirs & others
            if not self._prover.attacker_wins(theirs, mine, empty & ~bit, cells, moves):
                self.move = number
                return True
            self._unrefuted.popleft()
        return False

    def _live_cells(self, moves: int) -> tuple[int, list[Cell]]:
        """The empty cells of the lines that either side could complete in so many moves."""
        live = (self._mine | self._theirs) & self._weights.within[moves]
        cells = [cell for cell in self._free if live & cell.lines]
        return sum(cell.bit for cell in cells), cells
