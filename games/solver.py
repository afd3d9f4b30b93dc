"""What a game's own search is given, and what it answers."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf
from random import Random
from typing import Generic, TypeVar

Position = TypeVar("Position")
Move = TypeVar("Move")


class OutOfTime(Exception):
    """Raised by `Budget.spend`, to unwind a search.

    >>> try:
    ...     Budget(deadline=time.monotonic()).spend()
    ... except OutOfTime:
    ...     print("answer with the best so far")
    answer with the best so far
    """


@dataclass
class Budget:
    """The limits of one search, and the count of what it has used.

    If `is_counted`, the clock advances with `nodes`, and a search must always give the same answer.

    >>> budget = Budget(deadline=time.monotonic() + 1)
    >>> budget.spend(100)
    >>> budget.nodes
    100
    """

    deadline: float = inf
    depth: int | None = None
    rng: Random = field(default_factory=Random)
    cancelled: Callable[[], bool] = lambda: False
    clock: Callable[[], float] = time.monotonic
    nodes: int = 0
    is_counted: bool = False

    def spend(self, nodes: int = 1) -> None:
        """Count positions visited. Call it every few milliseconds, so that a search can stop."""
        self.nodes += nodes
        if self.clock() >= self.deadline or self.cancelled():
            raise OutOfTime

    def seconds_left(self) -> float:
        """The time until the deadline, which is negative once it has passed."""
        return self.deadline - self.clock()

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Give a block a fraction of the time that is left. `OutOfTime` ends only the block."""
        deadline = self.deadline
        self.deadline = min(deadline, self.clock() + fraction * self.seconds_left())
        try:
            yield
        except OutOfTime:
            pass
        finally:
            self.deadline = deadline


def counted_budget(seconds: float, speed: float, rng: Random) -> Budget:
    """A budget whose clock runs a second per `speed` positions, and so alike on any machine."""
    budget = Budget(seconds, rng=rng, is_counted=True)
    budget.clock = lambda: budget.nodes / speed
    return budget


@dataclass(frozen=True)
class Verdict(Generic[Move]):
    """`value` is for the side to move: 1, 0 or -1 if `exact`, else an estimate between them.

    >>> a_proven_win = Verdict(move=4, value=1, exact=True)
    """

    move: Move
    value: float
    exact: bool


class Solver(ABC, Generic[Position, Move]):
    """A search that knows one game. It may keep a bounded cache between calls.

    `speed` is roughly its positions a second. A review uses it to turn seconds into positions.

    >>> class FirstMove(Solver):
    ...     def __init__(self, game):
    ...         self.game = game
    ...
    ...     def search(self, position, budget):
    ...         return Verdict(self.game.legal_moves(position)[0], value=0, exact=False)
    """

    speed: float | None = None

    @abstractmethod
    def search(self, position: Position, budget: Budget) -> Verdict[Move]:
        """The best move found in an unfinished position. Never lets `OutOfTime` escape."""

    def missing(self) -> Sequence[str]:
        """For `glowboard doctor`: a sentence on each thing that the solver lacks."""
        return ()

    def close(self) -> None:
        """Release what the solver holds, such as a process."""
