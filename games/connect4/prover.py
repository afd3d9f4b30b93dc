"""Yes-or-no proofs about Connect Four positions, laid out as in `bitboard.py`.

setup.py compiles a copy of this file with mypyc. So it imports nothing of Glowboard's, and the
search makes no lists or tuples. Compiled, an `i64` is a machine word; interpreted, it is any `int`,
and so serves boards of any size.

A score is for the side to move. A win scores the cells free before the winning move, so a sooner
one scores more. A draw scores 0, and a loss the negative of the other side's win.
"""

from __future__ import annotations

from collections.abc import Callable
from math import isqrt
from typing import TYPE_CHECKING, Final, final

if TYPE_CHECKING:
    from mypy_extensions import i64

# The table keeps a bound in a byte, with this added. The byte's extremes mean no bound.
BIAS: Final = 128
NO_BOUNDS: Final = 255
# Moves are ordered by the threats that they leave, counted up to this.
MAX_THREATS: Final = 4


@final
class Table:
    """Bounds on scores, in a fixed space. A new entry replaces the one in its slot.

    An entry is the lower bound, the upper bound, and the low bytes of the key: enough of them that,
    with the slot, they give the whole key, by the Chinese remainder theorem.
    """

    def __init__(self, key_bits: int, max_bytes: int) -> None:
        size = 3
        while max_bytes // size << 8 * (size - 2) < 2 << key_bits:
            size += 1
        slots = max_bytes // size
        while any(slots % each == 0 for each in range(2, isqrt(slots) + 1)):
            slots -= 1
        self._size: i64 = size
        self._slots: i64 = slots
        self._bytes = bytearray([0, NO_BOUNDS] + [0] * (size - 2)) * slots

    def get(self, key: i64) -> i64:
        """The lower bound's byte, then the upper's."""
        table = self._bytes
        start: i64 = key % self._slots * self._size
        at: i64 = start + 2
        while at < start + self._size:
            byte: i64 = table[at]
            if byte != key & 255:
                return NO_BOUNDS
            key >>= 8
            at += 1
        low: i64 = table[start]
        high: i64 = table[start + 1]
        return low << 8 | high

    def put(self, key: i64, low: i64, high: i64) -> None:
        """Bounds beyond a byte's range are loosened."""
        table = self._bytes
        start: i64 = key % self._slots * self._size
        table[start] = low + BIAS if -BIAS < low < BIAS - 1 else 0
        table[start + 1] = high + BIAS if -BIAS < high < BIAS - 1 else NO_BOUNDS
        at: i64 = start + 2
        while at < start + self._size:
            table[at] = key & 255
            key >>= 8
            at += 1


@final
class Prover:
    """Scores do not depend on where a search began, so the table stays valid from move to move.

    `books` maps a count of free cells to a function from `mine` and `taken` to bounds on the score.
    """

    def __init__(
        self,
        width: int,
        height: int,
        table_bytes: int,
        nodes_per_check: int,
        books: dict[int, Callable[[int, int], tuple[int, int]]],
    ) -> None:
        stride = height + 1
        bottom = sum(1 << column * stride for column in range(width))
        middle_last = sorted(range(width), key=lambda column: -abs(2 * column + 1 - width))
        self._width: i64 = width
        self._height: i64 = height
        self._column: i64 = (1 << height) - 1
        self._bottom: i64 = bottom
        self._full: i64 = bottom * ((1 << height) - 1)
        self._upper: i64 = bottom * sum(1 << rank for rank in range(height - 1, -1, -2))
        self._shifts = [column * stride for column in middle_last] * (MAX_THREATS + 1)
        self._table = Table(width * stride, table_bytes)
        self._books = books
        self._fewest_in_books: i64 = min(books, default=width * height + 1)
        self._nodes_per_check: i64 = nodes_per_check
        self._nodes: i64 = 0
        self._spend: Callable[[int], None] = lambda nodes: None

    def reaches(self, mine: int, theirs: int, target: int, spend: Callable[[int], None]) -> bool:
        """Whether the side to move, which must have no win in one, can score `target` or more.

        `spend` is told of the positions visited, and may raise to stop the search.
        """
        taken = mine | theirs
        self._spend, self._nodes = spend, 0
        result = self._reaches(mine, taken, self._threats(theirs), self._free(taken), target)
        spend(self._nodes)
        return result

    def reaches_book(self, free: int) -> bool:
        """Whether every line from a position with this many free cells ends in a book."""
        return free > self._fewest_in_books

    def known(self, mine: int, theirs: int, target: int) -> bool | None:
        """What `reaches` would say, if the table or a book holds the answer."""
        taken = mine | theirs
        bounds = self._table.get(mine + taken)
        low: int = (bounds >> 8) - BIAS
        high: int = (bounds & 255) - BIAS
        if book := self._books.get(self._free(taken)):
            book_low, book_high = book(mine, taken)
            low, high = max(low, book_low), min(high, book_high)
        if -BIAS < target < BIAS and not low < target <= high:
            return target <= low
        return None

    def _reaches(self, mine: i64, taken: i64, their_threats: i64, free: i64, target: i64) -> bool:
        self._nodes += 1
        if self._nodes >= self._nodes_per_check:
            self._nodes = 0
            self._spend(self._nodes_per_check)
        empty = self._full ^ taken
        landings = (taken + self._bottom) & empty
        # Only moves that stop a win in one are tried, so no position below has one.
        safe = landings
        if forced := landings & their_threats:
            safe = 0 if forced & (forced - 1) else forced
        safe &= ~((their_threats & empty) >> 1)
        if not safe:
            return target <= (1 - free if free else 0)
        # Now neither side can win with its next move.
        if target > 0 and target > free - 2:
            return False
        if target <= 0 and target <= 3 - free:
            return True
        theirs = taken ^ mine
        if not safe & (safe - 1) and free < self._fewest_in_books:
            threats = self._threats(mine | safe)
            if self._held_below(theirs, taken | safe, threats, free - 1, 1 - target):
                return True
            return not self._reaches(theirs, taken | safe, threats, free - 1, 1 - target)

        table, key = self._table, mine + taken
        low: i64 = -free
        high: i64 = free
        bounds = table.get(key)
        if bounds != NO_BOUNDS:
            if bounds >> 8:
                low = (bounds >> 8) - BIAS
            if bounds & 255 != NO_BOUNDS:
                high = (bounds & 255) - BIAS
        elif free >= self._fewest_in_books and free in self._books:
            low, high = self._books[free](mine, taken)
            table.put(key, low, high)
        if target <= low or target > high:
            return target <= low

        # One bit for each move, higher for more threats and then for a more central column.
        moves: i64 = 0
        one: i64 = 1
        rank: i64 = 0
        while rank < self._width:
            shift: i64 = self._shifts[rank]
            if cell := safe & self._column << shift:
                reply_high = table.get(theirs + taken + cell) & 255
                if reply_high != NO_BOUNDS and BIAS - reply_high >= target:
                    return True
                threats = self._threats(mine | cell) & empty
                if self._held_below(theirs, taken | cell, threats, free - 1, 1 - target):
                    table.put(key, target, high)
                    return True
                place = rank
                while threats and place < MAX_THREATS * self._width:
                    threats &= threats - 1
                    place += self._width
                moves |= one << place
            rank += 1
        while moves:
            place = int(moves).bit_length() - 1
            moves ^= one << place
            shift = self._shifts[place]
            cell = safe & self._column << shift
            threats = self._threats(mine | cell)
            if not self._reaches(theirs, taken | cell, threats, free - 1, 1 - target):
                table.put(key, target, high)
                return True
        table.put(key, low, target - 1)
        return False

    def _held_below(
        self, mine: i64, taken: i64, their_threats: i64, free: i64, target: i64
    ) -> bool:
        """Whether the other side keeps the score below `target` just by following.

        Counting down from the top of each column, cells alternate between upper and lower. It can
        answer a lower cell with the upper one on top, and an upper cell that is open now with
        another. That often settles the matter with no search at all.
        """
        if target < 0:
            return False
        empty = self._full ^ taken
        landings = taken + self._bottom
        claimed = empty & self._upper & ~landings
        conceded = (empty ^ claimed) & self._beneath(their_threats & claimed)
        if not free & 1:
            if self._has_four(mine | conceded):
                return False
            return target > 0 or self._has_four(taken ^ mine | claimed)
        # With an odd count free, following needs a threat on a lower cell. In that column it takes
        # the lower cells instead, and wins there once all else is full.
        threats = their_threats & empty & ~self._upper & ~landings
        shift: i64 = 0
        while threats >> shift:
            column = self._column << shift
            if threats & column:
                given = empty & column & (self._upper | landings) & self._beneath(threats)
                if not self._has_four(mine | conceded & ~column | given):
                    return True
            shift += self._height + 1
        return False

    def _beneath(self, cells: i64) -> i64:
        """In each column, what lies under the lowest of these cells: all of it, if it has none."""
        cells |= self._full + self._bottom
        return (cells - self._bottom) & ~cells

    def _free(self, taken: int) -> int:
        return int(self._full ^ taken).bit_count()

    def _threats(self, discs: i64) -> i64:
        """The cells that would complete a line of four, and some that are off the board."""
        cells = discs << 1 & discs << 2 & discs << 3
        step = self._height
        while step < self._height + 3:
            before, after = discs << step, discs >> step
            pairs = discs & before
            cells |= pairs << step & (pairs << 2 * step | after)
            pairs >>= 2 * step
            cells |= pairs & (pairs >> step | before)
            step += 1
        return cells

    def _has_four(self, discs: i64) -> bool:
        return self._threats(discs) & discs != 0
