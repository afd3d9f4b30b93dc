"""Solving a Connect Four position exactly, as a win, a draw or a loss."""

from collections.abc import Sequence

from glowboard.games import Budget, Verdict
from glowboard.games.connect4.bitboard import Bitboard, Discs

MAX_TRANSPOSITIONS = 170_000
NODES_PER_CHECK = 256


class Prover:
    """Each search is yes-or-no, so its transposition table stays valid from move to move."""

    def __init__(self, bitboard: Bitboard) -> None:
        self._bitboard = bitboard
        self._transpositions: dict[int, bool] = {}

    def solve(self, position: Discs, order: Sequence[int], budget: Budget) -> Verdict[int]:
        """The first column of `order` that keeps the value. There must be no win in one move."""
        bitboard, transpositions = self._bitboard, self._transpositions
        threats, fours, safe_landings = bitboard.threats, bitboard.fours, bitboard.safe_landings
        full, bottom, upper, lower = bitboard.full, bitboard.bottom, bitboard.upper, bitboard.lower
        columns = [bitboard.columns[column] for column in bitboard.middle_first]
        nodes = 0

        def achieves(mine: int, taken: int, their_threats: int, to_win: bool) -> bool:
            """Whether the side to move can win or, unless `to_win`, at least draw."""
            nonlocal nodes
            nodes += 1
            if nodes == NODES_PER_CHECK:
                nodes = 0
                budget.spend(NODES_PER_CHECK)
            safe = safe_landings(taken, their_threats)
            if not safe:
                return taken == full and not to_win
            theirs, free = taken ^ mine, full ^ taken
            if not safe & (safe - 1):
                return not achieves(theirs, taken | safe, threats(mine | safe), not to_win)
            key = (mine + taken) << 1 | to_win
            if (known := transpositions.get(key)) is not None:
                return known
            # No draw means no win, and a win is also at least a draw.
            if transpositions.get(key ^ 1) is (not to_win):
                return not to_win
            if not free.bit_count() % 2:
                # The other side can answer each lower cell with the upper one on top of it.
                # That often settles the matter with no search at all.
                conceded = free & (lower | taken + bottom)
                claimed = free & upper & ~conceded
                if not fours(mine | conceded & bitboard.beneath(their_threats & claimed)) and (
                    to_win or fours(theirs | claimed)
                ):
                    return False
            replies = []
            for rank, column in enumerate(columns):
                if cell := safe & column:
                    if transpositions.get((theirs + taken + cell) << 1 | (not to_win)) is False:
                        return True
                    my_threats = threats(mine | cell) & free
                    replies.append((-my_threats.bit_count(), rank, cell, my_threats))
            replies.sort()
            result = False
            for _, _, cell, my_threats in replies:
                if not achieves(theirs, taken | cell, my_threats, not to_win):
                    result = True
                    break
            if len(transpositions) >= MAX_TRANSPOSITIONS:
                transpositions.clear()
            transpositions[key] = result
            return result

        mine, theirs = position
        safe = safe_landings(mine | theirs, threats(theirs))
        cells = [(column, cell) for column in order if (cell := safe & bitboard.columns[column])]
        for to_win in (True, False):
            for column, cell in cells:
                if not achieves(theirs, mine | theirs | cell, threats(mine | cell), not to_win):
                    return Verdict(column, int(to_win), exact=True)
        return Verdict(order[0], -1, exact=True)
