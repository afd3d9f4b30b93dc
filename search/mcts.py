"""Monte Carlo tree search (UCT): needs no evaluation, only random games."""

from contextlib import suppress
from dataclasses import dataclass, field
from math import inf, log, sqrt
from typing import Any

from glowboard.games import Budget, OutOfTime, Verdict
from glowboard.games.game import AnyGame

EXPLORATION = 1.4
MAX_NODES = 100_000
MAX_PLAYOUT_PLIES = 400
MAX_PLAYOUTS = 1_000_000


@dataclass(slots=True)
class Node:
    """`total` sums the results for `side`, who made `move`."""

    move: Any
    side: int
    visits: int = 0
    total: int = 0
    children: list["Node"] = field(default_factory=list)

    def uct_score(self, log_parent_visits: float) -> float:
        if not self.visits:
            return inf
        return self.total / self.visits + EXPLORATION * sqrt(log_parent_visits / self.visits)


class MonteCarlo:
    """This search has no depth, so a depth limit is taken to mean 4 ** (depth + 1) playouts."""

    def __init__(self, game: AnyGame, root: Any, budget: Budget) -> None:
        self._game = game
        self._root = root
        self._budget = budget
        self._size = 0
        self._tree = Node(None, game.to_move(root))
        self._expand(self._tree, root)

    def search(self) -> Verdict[Any]:
        depth = self._budget.depth
        with suppress(OutOfTime):
            for _ in range(min(4 ** (depth + 1), MAX_PLAYOUTS) if depth else MAX_PLAYOUTS):
                self._iterate()
        best = max(self._tree.children, key=lambda child: (child.visits, child.total))
        return Verdict(best.move, best.total / (best.visits + 1), exact=False)

    def _iterate(self) -> None:
        """Follow the most promising moves to a leaf, play on at random, and count the result."""
        node, position = self._tree, self._root
        path = [node]
        while node.children:
            log_visits = log(node.visits + 1)
            node = max(node.children, key=lambda child: child.uct_score(log_visits))
            position = self._game.play(position, node.move)
            path.append(node)
            self._budget.spend()
        if node.visits and self._size < MAX_NODES and not self._game.outcome(position):
            self._expand(node, position)
        winner = self._playout(position)
        for node in path:
            node.visits += 1
            if winner is not None:
                node.total += 1 if winner == node.side else -1

    def _expand(self, node: Node, position: Any) -> None:
        side = self._game.to_move(position)
        node.children = [Node(move, side) for move in self._game.legal_moves(position)]
        self._budget.rng.shuffle(node.children)
        self._size += len(node.children)

    def _playout(self, position: Any) -> int | None:
        game, budget = self._game, self._budget
        for _ in range(MAX_PLAYOUT_PLIES):
            if outcome := game.outcome(position):
                return outcome.winner
            position = game.play(position, budget.rng.choice(game.legal_moves(position)))
            budget.spend()
        return None
