"""Solving a Connect Four position exactly, as a win, a draw or a loss."""

from collections.abc import Sequence

from glowboard.games import Budget, Verdict
from glowboard.games.connect4.bitboard import Discs, Rack

TABLE_LIMIT = 170_000
NODES_PER_CHECK = 256


class Prover:
    """Asks only yes-or-no questions, so its table holds facts that stay true from move to move."""

    def __init__(self, rack: Rack) -> None:
        self._rack = rack
        self.table: dict[int, bool] = {}

    def solve(self, position: Discs, order: Sequence[int], budget: Budget) -> Verdict[int]:
        """The first column of `order` that keeps the value. There must be no win in one move."""
        rack, table = self._rack, self.table
        threats, fours, safe_landings = rack.threats, rack.fours, rack.safe_landings
        full, bottom, upper, lower = rack.full, rack.bottom, rack.upper, rack.lower
        columns = [rack.columns[column] for column in rack.middle_first]
        nodes = 0

        def achieves(mine: int, taken: int, danger: int, to_win: bool) -> bool:
            """Whether the side to move can win or, unless `to_win`, at least draw."""
            nonlocal nodes
            nodes += 1
            if nodes == NODES_PER_CHECK:
                nodes = 0
                budget.spend(NODES_PER_CHECK)
            safe = safe_landings(taken, danger)
            if not safe:
                return taken == full and not to_win
            theirs, free = taken ^ mine, full ^ taken
            if not safe & (safe - 1):
                return not achieves(theirs, taken | safe, threats(mine | safe), not to_win)
            key = (mine + taken) << 1 | to_win
            if (known := table.get(key)) is not None:
                return known
            if table.get(key ^ 1) is (not to_win):  # No draw means no win, and a win will do.
                return not to_win
            if not free.bit_count() % 2:
                # The other side can answer each lower cell with the upper one on top of it.
                # That often settles the matter with no search at all.
                conceded = free & (lower | taken + bottom)
                claimed = free & upper & ~conceded
                if not fours(mine | conceded & rack.beneath(danger & claimed)) and (
                    to_win or fours(theirs | claimed)
                ):
                    return False
            replies = []
            for rank, column in enumerate(columns):
                if cell := safe & column:
                    if table.get((theirs + taken + cell) << 1 | (not to_win)) is False:
                        return True
                    chances = threats(mine | cell) & free
                    replies.append((-chances.bit_count(), rank, cell, chances))
            replies.sort()
            result = False
            for _, _, cell, chances in replies:
                if not achieves(theirs, taken | cell, chances, not to_win):
                    result = True
                    break
            if len(table) >= TABLE_LIMIT:
                table.clear()
            table[key] = result
            return result

        mine, theirs = position
        safe = safe_landings(mine | theirs, threats(theirs))
        cells = [(column, cell) for column in order if (cell := safe & rack.columns[column])]
        for to_win in (True, False):
            for column, cell in cells:
                if not achieves(theirs, mine | theirs | cell, threats(mine | cell), not to_win):
                    return Verdict(column, int(to_win), exact=True)
        return Verdict(order[0], -1, exact=True)
