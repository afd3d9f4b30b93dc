"""Choosing a Connect Four move by asking the prover about each."""

from glowboard.games import Budget
from glowboard.games.connect4.bitboard import Bitboard, Discs
from glowboard.games.connect4.prover import Prover

# A win with this many more moves of the winner's, after the one to choose, is cheap to find.
QUICK_WIN_MOVES = 3


class Proof:
    """One position, with a safe move and no win in one. Its methods may raise `OutOfTime`.

    `candidates` holds the columns that may yet be the best, and so outlives a search cut short.
    """

    def __init__(
        self, prover: Prover, bitboard: Bitboard, position: Discs, order: list[int], budget: Budget
    ) -> None:
        self._prover, self._position, self._budget = prover, position, budget
        mine, theirs = position
        self._free = (bitboard.full ^ mine ^ theirs).bit_count()
        safe = bitboard.safe_landings(mine | theirs, bitboard.threats(theirs))
        self._after = {
            column: Discs(theirs, mine | cell)
            for column in order
            if (cell := safe & bitboard.columns[column])
        }
        self.candidates = list(self._after)
        self.value: int | None = None
        self.move = self.candidates[0]

    def solve(self) -> None:
        """Find `value`, and a `move` that keeps it."""
        # Out of book, the first move tried may take an age while another wins in a few.
        if not self._prover.reaches_book(self._free) and self._win_soonest(QUICK_WIN_MOVES):
            self.value, self.candidates = 1, [self.move]
            return
        for target in (1, 0):
            attainable = self._prover.known(*self._position, target)
            if attainable is False:
                continue
            for column in sorted(self.candidates, key=lambda each: not self._known(each, target)):
                if (attainable and len(self.candidates) == 1) or self._scores(column, target):
                    self.value, self.move = target, column
                    return
                if attainable or target == 0:
                    self.candidates.remove(column)
        self.value, self.candidates = -1, list(self._after)

    def refine(self) -> None:
        """Make `move` a random one of the fastest wins, the draws or the slowest losses."""
        if len(self.candidates) == 1:
            return
        if self.value == 1:
            self._win_soonest(self._free)
        elif self.value == 0:
            self._vary(self.candidates, 0)
        else:
            self._lose_latest()

    def _win_soonest(self, max_moves: int) -> bool:
        columns = self._shuffled(self.candidates)
        for target in range(self._free - 2, 0, -2)[:max_moves]:
            for column in columns:
                if self._scores(column, target):
                    self.move = column
                    return True
        return False

    def _lose_latest(self) -> None:
        """Short losses are cheap to prove. Wherever time ends, `move` is the likeliest one left."""
        columns, target = list(self.candidates), 2 - self._free
        while len(columns) > 1:
            longer = next((each for each in columns if self._scores(each, target + 2)), None)
            if longer is None:
                break
            self.move, columns, target = longer, columns[columns.index(longer) :], target + 2
        self._vary(columns, target)

    def _vary(self, columns: list[int], target: int) -> None:
        self.move = next(each for each in self._shuffled(columns) if self._scores(each, target))

    def _shuffled(self, columns: list[int]) -> list[int]:
        return self._budget.rng.sample(columns, len(columns))

    def _scores(self, column: int, target: int) -> bool:
        return not self._prover.reaches(*self._after[column], 1 - target, self._budget.spend)

    def _known(self, column: int, target: int) -> bool:
        return self._prover.known(*self._after[column], 1 - target) is False
