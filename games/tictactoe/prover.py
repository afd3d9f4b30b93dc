"""Proves whether a side can force a line within so many moves.

Four facts keep the search small:
- A threat must be answered at once.
- A line that cannot be completed in the moves that are left is ignored.
- A mark never harms its owner, so a cell whose live lines all pass through another need not be
  tried.
- Erdős and Selfridge: if the attacker's lines, at 2 ** marks each, weigh less than one complete
  line, the defender holds by always taking the heaviest cell.
"""

from collections.abc import Iterable, Iterator

from glowboard.games.solver import Budget
from glowboard.games.tictactoe.weights import Cell, Weights

TRANSPOSITION_BYTES = 8 * 2**20


class Prover:
    """`attack` and `defence` are packed weights; `cells` holds every empty cell that matters."""

    def __init__(self, weights: Weights, budget: Budget) -> None:
        self._weights = weights
        self._threats = weights.within[1]
        self._spend = budget.spend
        self._transpositions: dict[tuple[int, int, int, int], bool] = {}
        self._capacity = TRANSPOSITION_BYTES // (300 + weights.within[-1].bit_length() // 3)

    def attacker_wins(
        self, attack: int, defence: int, empty: int, cells: list[Cell], moves: int
    ) -> bool:
        """Whether the attacker, who is to move, completes a line within `moves` moves."""
        self._spend()
        weights = self._weights
        if attack & self._threats:
            return True
        attack &= weights.within[moves]
        shortfall = weights.complete - attack % weights.modulus
        if moves == 1 or 2 * shortfall > weights.complete:
            return False
        defence &= weights.within[moves - 1]
        if threats := defence & self._threats:
            _, bit, lines, others = weights.gap(threats, empty)
            attack += attack & lines
            return self.defender_loses(attack, defence & others, empty ^ bit, cells, moves - 1)

        key = (attack, defence, empty, moves)
        if (known := self._transpositions.get(key)) is not None:
            return known
        wins = False
        cells = self._heaviest_first(attack + defence, empty, cells)
        for _, bit, lines, others in _undominated(attack | defence, cells):
            gain = attack & lines
            if gain % weights.modulus >= shortfall and self.defender_loses(
                attack + gain, defence & others, empty ^ bit, cells, moves - 1
            ):
                wins = True
                break
        if len(self._transpositions) >= self._capacity:
            self._transpositions.clear()
        self._transpositions[key] = wins
        return wins

    def defender_loses(
        self, attack: int, defence: int, empty: int, cells: list[Cell], moves: int
    ) -> bool:
        """Whether, with the defender to move, the attacker completes a line within `moves`."""
        weights = self._weights
        attack &= weights.within[moves]
        if defence & self._threats or attack % weights.modulus < weights.complete:
            return False
        defence &= weights.within[moves]
        if threats := attack & self._threats:
            replies: Iterable[Cell] = [weights.gap(threats, empty)]
        else:
            cells = self._heaviest_first(attack + defence, empty, cells)
            replies = _undominated(attack | defence, cells)
        for _, bit, lines, others in replies:
            raised = defence + (defence & lines)
            if not self.attacker_wins(attack & others, raised, empty ^ bit, cells, moves):
                return False
        return True

    def _heaviest_first(self, packed: int, empty: int, cells: list[Cell]) -> list[Cell]:
        modulus = self._weights.modulus
        live = [cell for cell in cells if empty & cell.bit and packed & cell.lines]
        live.sort(key=lambda cell: (packed & cell.lines) % modulus, reverse=True)
        return live


def _undominated(packed: int, cells: list[Cell]) -> Iterator[Cell]:
    """Skip each cell whose live lines all pass through one earlier cell."""
    earlier: list[int] = []
    for cell in cells:
        lines = packed & cell.lines
        for others in earlier:
            if not lines & others:
                break
        else:
            yield cell
            earlier.append(cell.others)
