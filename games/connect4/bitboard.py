"""The geometry of a Connect Four board, in which a set of cells is an integer's bits.

Bits run up each column in turn. A spare bit on top of each keeps lines from wrapping round.
"""

from typing import NamedTuple

from glowboard.games.lines import bits

# Weights fitted to solved 7×6 positions. One line through one disc is worth 1.
LEADER_THREAT, FOLLOWER_THREAT, TIMELY_THREAT, OPEN_LINE = 3, 9, 24, 3
TEMPO, HANDICAP = 12, 14


class Discs(NamedTuple):
    """`mine` belongs to the side to move."""

    mine: int = 0
    theirs: int = 0


class Bitboard:
    def __init__(self, width: int, height: int) -> None:
        self.stride = height + 1
        self.bottom = sum(1 << column * self.stride for column in range(width))
        self.columns = [((1 << height) - 1) << each for each in bits(self.bottom)]
        self.full = sum(self.columns)
        self.middle_first = sorted(range(width), key=lambda column: abs(2 * column + 1 - width))
        # Counting down from the top of each column, cells alternate between `upper` and `lower`.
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

    def safe_landings(self, taken: int, their_threats: int) -> int:
        """The moves after which the other side cannot win at once."""
        landings = (taken + self.bottom) & self.full
        if forced := landings & their_threats:
            landings = 0 if forced & (forced - 1) else forced
        return landings & ~((their_threats & ~taken) >> 1)

    def beneath(self, cells: int) -> int:
        """In each column, what lies under the lowest of these cells: all of it, if it has none."""
        cells |= self.full + self.bottom
        return (cells - self.bottom) & ~cells

    def score(self, mine: int, theirs: int, my_threats: int, their_threats: int) -> int:
        """An estimate of the lead of the side to move, given each side's threats."""
        free = self.full ^ mine ^ theirs
        if free.bit_count() % 2:
            return TEMPO - self._lead(theirs, mine, their_threats & free, my_threats & free)
        return TEMPO + self._lead(mine, theirs, my_threats & free, their_threats & free)

    def _lead(self, leader: int, follower: int, my_threats: int, their_threats: int) -> int:
        """The leader moves when an even number of cells is free.

        The follower can always play on top of the leader's disc. So the leader can count only on
        lower cells, beneath any upper threat of the follower's.
        """
        # A threat just above one of the other side's comes too late.
        my_threats, their_threats = (
            my_threats & ~(their_threats << 1),
            their_threats & ~(my_threats << 1),
        )
        reachable = self.lower & ~follower & self.beneath(their_threats & self.upper)
        score = LEADER_THREAT * my_threats.bit_count() - FOLLOWER_THREAT * their_threats.bit_count()
        if my_threats & reachable:
            score += TIMELY_THREAT
        room = leader | reachable
        for one, two, three in self._sideways:
            pairs = room & room >> one
            begun = leader | leader >> one | leader >> two | leader >> three
            score += OPEN_LINE * (pairs & pairs >> two & begun).bit_count()
        for digit, plane in enumerate(self._planes):
            score += ((leader & plane).bit_count() - (follower & plane).bit_count()) << digit
        return score - HANDICAP


def as_value(score: int) -> float:
    return score / (abs(score) + 40)
