"""Alpha-beta to a given depth, for Connect Four positions that are too early to solve."""

from glowboard.games import Budget, Verdict
from glowboard.games.connect4.bitboard import Discs, Rack, as_value

# A win scores this plus the cells left free, so that a sooner one is worth more.
WIN = 100_000
TABLE_LIMIT = 60_000
NODES_PER_CHECK = 128


class Lookahead:
    """One position, searched ever deeper. `order` and `verdict` hold the best found so far."""

    def __init__(self, rack: Rack, position: Discs, budget: Budget) -> None:
        self._rack, self._position, self._budget = rack, position, budget
        self._columns = [rack.columns[column] for column in rack.middle_first]
        self._table: dict[int, tuple[int, int, int, int]] = {}
        self._nodes = 0
        self.depth = 0
        self.free = (rack.full ^ position.mine ^ position.theirs).bit_count()
        self.order = [column for column in rack.middle_first if rack.landing(position, column)]
        budget.rng.shuffle(self.order)
        self.order.sort(key=self._promise, reverse=True)
        wins, _, _, score = self._promise(self.order[0])
        self.verdict = Verdict(self.order[0], 1 if wins else as_value(score), exact=wins)

    def deepen(self, limit: int) -> None:
        """Search until `limit` moves ahead, or a certain result. Raises `OutOfTime`."""
        rack, (mine, theirs) = self._rack, self._position
        danger = rack.threats(theirs)
        safe = rack.safe_landings(mine | theirs, danger)
        if not safe and not self.verdict.exact:
            self.verdict = Verdict(self.order[0], -1, exact=True)
        while self.depth < limit and not self.verdict.exact:
            self._budget.spend()
            best = -2 * WIN
            for column in list(self.order):
                if cell := safe & rack.columns[column]:
                    child = theirs, mine | cell, danger, rack.threats(mine | cell)
                    score = -self._search(*child, self.depth, -2 * WIN, -best)
                    if score > best:
                        best = score
                        self.order.remove(column)
                        self.order.insert(0, column)
                        self.verdict = Verdict(column, as_value(score), exact=False)
            self.depth += 1
            if abs(best) >= WIN or self.depth >= self.free:
                self.verdict = Verdict(self.order[0], (best > 0) - (best < 0), exact=True)

    def _promise(self, column: int) -> tuple[bool, bool, bool, int]:
        """Whether the move wins, blocks and is safe, and its score at a glance."""
        rack, (mine, theirs) = self._rack, self._position
        cell, danger = rack.landing(self._position, column), rack.threats(theirs)
        score = -rack.score(theirs, mine | cell, danger, rack.threats(mine | cell))
        return bool(cell & rack.threats(mine)), bool(cell & danger), not cell << 1 & danger, score

    def _search(
        self, mine: int, theirs: int, chances: int, danger: int, depth: int, alpha: int, beta: int
    ) -> int:
        """Only safe moves are tried, so the side to move never has a win in one."""
        self._nodes += 1
        if not self._nodes % NODES_PER_CHECK:
            self._budget.spend(NODES_PER_CHECK)
        rack, taken = self._rack, mine | theirs
        safe = rack.safe_landings(taken, danger)
        if not safe:
            return 0 if taken == rack.full else -WIN - (rack.full ^ taken).bit_count()
        if not safe & (safe - 1):  # A forced move costs no depth.
            mine |= safe
            return -self._search(theirs, mine, danger, rack.threats(mine), depth, -beta, -alpha)
        if depth <= 0:
            return rack.score(mine, theirs, chances, danger)
        known_depth, low, high, favourite = self._table.get(mine + taken, (0, 0, 0, 0))
        if known_depth >= depth and (low >= beta or high <= alpha or low == high):
            return low if low >= beta else high
        replies = []
        for rank, column in enumerate(self._columns):
            if cell := safe & column:
                made = rack.threats(mine | cell) & ~taken
                replies.append((cell != favourite, -made.bit_count(), rank, cell, made))
        replies.sort()
        best = -2 * WIN
        for _, _, _, cell, made in replies:
            floor = max(alpha, best)
            score = -self._search(theirs, mine | cell, danger, made, depth - 1, -beta, -floor)
            if score > best:
                best, favourite = score, cell
                if best >= beta:
                    break
        if len(self._table) >= TABLE_LIMIT:
            self._table.clear()
        low, high = best if best > alpha else -2 * WIN, best if best < beta else 2 * WIN
        self._table[mine + taken] = depth, low, high, favourite
        return best
