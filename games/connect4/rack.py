"""The geometry of a Connect Four rack, in which a set of cells is an integer's bits.

Bits run up each column in turn. A spare bit on top of each keeps lines from wrapping round.
"""

from typing import NamedTuple

from glowboard.games.lines import bits

THREAT, TIMELY_THREAT = 10, 24


class Discs(NamedTuple):
    """`mine` belongs to the side to move."""

    mine: int = 0
    theirs: int = 0


class Rack:
    def __init__(self, width: int, height: int) -> None:
        self.stride = height + 1
        self.bottom = sum(1 << column * self.stride for column in range(width))
        self.columns = [((1 << height) - 1) << each for each in bits(self.bottom)]
        self.full = sum(self.columns)
        self.middle_first = sorted(range(width), key=lambda column: abs(2 * column + 1 - width))
        # Paired off from the top, each column's cells are an upper and the lower beneath it.
        self.upper = self.bottom * sum(1 << rank for rank in range(height - 1, -1, -2))
        self.lower = self.full ^ self.upper
        self._sideways = [(step, 2 * step, 3 * step) for step in range(height, height + 3)]
        self._steps = (1, *range(height, height + 3))
        # A cell is worth the lines through it. Each plane holds one binary digit of that count.
        self._planes = [0] * 5
        for step in self._steps:
            for start in bits(self.full):
                line = sum(1 << start + each * step for each in range(4))
                carry = line if line & self.full == line else 0
                for digit, plane in enumerate(self._planes):
                    self._planes[digit], carry = plane ^ carry, plane & carry

    def landing(self, position: Discs, column: int) -> int:
        """Where a disc would land, or no cell if the column is full."""
        return ((position.mine | position.theirs) + self.bottom) & self.columns[column]

    def fours(self, discs: int) -> int:
        """Every cell of every line of four."""
        cells = 0
        for step in self._steps:
            pairs = discs & discs >> step
            if starts := pairs & pairs >> 2 * step:
                cells |= starts | starts << step | starts << 2 * step | starts << 3 * step
        return cells

    def threats(self, discs: int) -> int:
        """The cells, free or not, that would complete a line of four."""
        cells = discs << 1 & discs << 2 & discs << 3
        for one, two, three in self._sideways:
            before, after = discs << one, discs >> one
            cells |= before & discs << two & (discs << three | after)
            cells |= after & discs >> two & (discs >> three | before)
        return cells & self.full

    def safe_landings(self, taken: int, danger: int) -> int:
        """The moves after which the other side cannot play one of its threats, `danger`."""
        landings = (taken + self.bottom) & self.full
        if forced := landings & danger:
            landings = 0 if forced & (forced - 1) else forced
        return landings & ~((danger & ~taken) >> 1)

    def score(self, mine: int, theirs: int, chances: int, danger: int) -> int:
        """A guess at the lead of the side to move, given each side's threats.

        As the rack fills, the side that moves at an even count of free cells is left the lower
        cells, and the other side the upper ones. So those are the threats that come off.
        """
        free = self.full ^ mine ^ theirs
        chances, danger = chances & free, danger & free
        # A threat just above one of the other side's comes too late.
        chances, danger = chances & ~(danger << 1), danger & ~(chances << 1)
        my_cells = self.upper if free.bit_count() % 2 else self.lower
        score = THREAT * (chances.bit_count() - danger.bit_count())
        score += TIMELY_THREAT * (
            (chances & my_cells).bit_count() - (danger & ~my_cells).bit_count()
        )
        for digit, plane in enumerate(self._planes):
            score += ((mine & plane).bit_count() - (theirs & plane).bit_count()) << digit
        return score


def as_value(score: int) -> float:
    return score / (abs(score) + 60)
