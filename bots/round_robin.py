"""Which games a tournament has, and which are left."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from glowboard.protocol.state import Result

Pairing = tuple[str, str]  # the first of these names begins
# `next_pairing` looks at only this many games, so that a long tournament does not slow it down.
_LOOK_AHEAD = 256


class Played(NamedTuple):
    """A finished game. The first name had seat 1, and began."""

    names: Pairing
    result: Result


def pairings(names: Sequence[str], games: int) -> list[Pairing]:
    """Everyone meets everyone `games` times, in rounds, and the two take turns to begin."""
    pairs = sorted(combinations(range(len(names)), 2), key=lambda pair: sum(pair) % len(names))
    return [
        (names[one], names[two]) if (number + one + two) % 2 else (names[two], names[one])
        for number in range(games)
        for one, two in pairs
    ]


def remaining(planned: Iterable[Pairing], played: Iterable[Played]) -> list[Pairing]:
    done = Counter(each.names for each in played)
    left = []
    for pairing in planned:
        done[pairing] -= 1
        if done[pairing] < 0:
            left.append(pairing)
    return left


def next_pairing(
    left: Iterable[Pairing], running: Collection[Pairing], quick: Container[str], cores: int
) -> Pairing | None:
    """The first pairing that can begin now. A game takes a core, unless both bots are `quick`."""

    def takes_a_core(pairing: Pairing) -> bool:
        return not all(name in quick for name in pairing)

    busy = {name for pairing in running for name in pairing}
    has_core = sum(map(takes_a_core, running)) < cores
    free = (pairing for pairing in islice(left, _LOOK_AHEAD) if busy.isdisjoint(pairing))
    return next((pairing for pairing in free if has_core or not takes_a_core(pairing)), None)
