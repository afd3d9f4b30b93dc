"""Alpha-beta to a given depth, for Connect Four positions that are too early to solve."""

from glowboard.games import Budget, Verdict
from glowboard.games.connect4.bitboard import Bitboard, Discs, as_value

# A win scores this plus the cells left free, so that a sooner one is worth more.
WIN = 100_000
MAX_TRANSPOSITIONS = 20_000
NODES_PER_CHECK = 128


class Lookahead:
    """One position, searched ever deeper. `order` and `verdict` hold the best found so far."""

    def __init__(self, bitboard: Bitboard, position: Discs, budget: Budget) -> None:
        self._bitboard, self._position, self._budget = bitboard, position, budget
        self._columns = [bitboard.columns[column] for column in bitboard.middle_first]
        self._transpositions: dict[int, tuple[int, int, int, int]] = {}
        self._nodes = 0
        self.depth = 0
        self.free = (bitboard.full ^ position.mine ^ position.theirs).bit_count()
        self.order = [
            column for column in bitboard.middle_first if bitboard.landing(position, column)
        ]
        budget.rng.shuffle(self.order)
        self.order.sort(key=self._ordering_key, reverse=True)
        self.verdict = self._at_a_glance()

    def keep(self, columns: list[int]) -> None:
        """Before searching, drop the other columns, which are known to be no better."""
        self.order = [column for column in self.order if column in columns]
        self.verdict = self._at_a_glance()

    def deepen(self, limit: int) -> None:
        """Search until `limit` moves ahead, or a certain result. Raises `OutOfTime`."""
        bitboard, (mine, theirs) = self._bitboard, self._position
        their_threats = bitboard.threats(theirs)
        safe = bitboard.safe_landings(mine | theirs, their_threats)
        while self.depth < limit and not self.verdict.exact:
            self._budget.spend()
            best = -2 * WIN
            for column in list(self.order):
                if cell := safe & bitboard.columns[column]:
                    child = theirs, mine | cell, their_threats, bitboard.threats(mine | cell)
                    score = -self._search(*child, self.depth, -2 * WIN, -best)
                    if score > best:
                        best = score
                        self.order.remove(column)
                        self.order.insert(0, column)
                        self.verdict = Verdict(column, as_value(score), exact=False)
            self.depth += 1
            if abs(best) >= WIN or self.depth >= self.free:
                self.verdict = Verdict(self.order[0], (best > 0) - (best < 0), exact=True)

    def _at_a_glance(self) -> Verdict[int]:
        """Exact for a win or a loss in one."""
        bitboard, (mine, theirs), column = self._bitboard, self._position, self.order[0]
        wins, _, _, score = self._ordering_key(column)
        if wins or not bitboard.safe_landings(mine | theirs, bitboard.threats(theirs)):
            return Verdict(column, 1 if wins else -1, exact=True)
        return Verdict(column, as_value(score), exact=False)

    def _ordering_key(self, column: int) -> tuple[bool, bool, bool, int]:
        """Whether the move wins, blocks and is safe, and its static score."""
        bitboard, (mine, theirs) = self._bitboard, self._position
        cell, their_threats = bitboard.landing(self._position, column), bitboard.threats(theirs)
        score = -bitboard.score(theirs, mine | cell, their_threats, bitboard.threats(mine | cell))
        return (
            bool(cell & bitboard.threats(mine)),
            bool(cell & their_threats),
            not cell << 1 & their_threats,
            score,
        )

    def _search(
        self,
        mine: int,
        theirs: int,
        my_threats: int,
        their_threats: int,
        depth: int,
        alpha: int,
        beta: int,
    ) -> int:
        """Only safe moves are tried, so the side to move never has a win in one."""
        self._nodes += 1
        if not self._nodes % NODES_PER_CHECK:
            self._budget.spend(NODES_PER_CHECK)
        bitboard, taken = self._bitboard, mine | theirs
        safe = bitboard.safe_landings(taken, their_threats)
        if not safe:
            return 0 if taken == bitboard.full else -WIN - (bitboard.full ^ taken).bit_count()
        if not safe & (safe - 1):  # A forced move costs no depth.
            mine |= safe
            return -self._search(
                theirs, mine, their_threats, bitboard.threats(mine), depth, -beta, -alpha
            )
        if depth <= 0:
            return bitboard.score(mine, theirs, my_threats, their_threats)
        known_depth, low, high, best_cell = self._transpositions.get(mine + taken, (0, 0, 0, 0))
        if known_depth >= depth and (low >= beta or high <= alpha or low == high):
            return low if low >= beta else high
        replies = []
        for rank, column in enumerate(self._columns):
            if cell := safe & column:
                made = bitboard.threats(mine | cell) & ~taken
                replies.append((cell != best_cell, -made.bit_count(), rank, cell, made))
        replies.sort()
        best = -2 * WIN
        for _, _, _, cell, made in replies:
            floor = max(alpha, best)
            score = -self._search(
                theirs, mine | cell, their_threats, made, depth - 1, -beta, -floor
            )
            if score > best:
                best, best_cell = score, cell
                if best >= beta:
                    break
        if len(self._transpositions) >= MAX_TRANSPOSITIONS:
            self._transpositions.clear()
        low, high = best if best > alpha else -2 * WIN, best if best < beta else 2 * WIN
        self._transpositions[mine + taken] = depth, low, high, best_cell
        return best
