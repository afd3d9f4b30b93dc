"""Monte Carlo tree search (UCT): needs no evaluation, only random games.

Wins, draws and losses that it meets in its tree are backed up as proofs.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from math import inf, log, sqrt
from typing import Any

from glowboard.games import Budget, OutOfTime, Verdict
from glowboard.games.game import AnyGame

EXPLORATION = 0.9
MAX_NODES = 60_000
MAX_PLAYOUT_PLIES = 400
MAX_PLAYOUTS = 1_000_000
PLIES_PER_CHECK = 16
VISITS_TO_KEEP = 8


@dataclass(slots=True)
class Node:
    """`total` sums the results for `side`, who made `move`.

    Once proven, `result` is that side's, and the game ends `plies` later.
    """

    move: Any
    side: int
    visits: int = 0
    total: int = 0
    result: int | None = None
    plies: int = 0
    untried: list[Any] | None = None
    children: list["Node"] = field(default_factory=list)

    def merit(self) -> tuple[int, int, int]:
        """Orders moves: the fastest win, then the most tried, and last the slowest loss."""
        if self.result:
            return self.result, -self.result * self.plies, self.visits
        return 0, self.visits, self.total


@dataclass
class Tree:
    """The well-tried nodes by position, from which a later search of the game can carry on."""

    nodes: dict[Any, Node] = field(default_factory=dict)
    size: int = 0


class MonteCarlo:
    """This search has no depth, so a depth limit is taken to mean 4 ** (depth + 1) playouts."""

    def __init__(self, game: AnyGame, root: Any, budget: Budget, tree: Tree | None = None) -> None:
        self._game = game
        self._root = root
        self._budget = budget
        self._tree = tree or Tree()
        if self._tree.size > MAX_NODES // 2:
            self._tree.nodes, self._tree.size = {}, 0

    def search(self, playouts: int = MAX_PLAYOUTS) -> Verdict[Any]:
        if depth := self._budget.depth:
            playouts = min(4 ** (depth + 1), playouts)
        root = self._tree.nodes.get(self._root) or Node(None, self._game.to_move(self._root))
        with suppress(OutOfTime):
            for _ in range(playouts):
                if root.result is not None:
                    break
                self._iterate(root)
        if not root.children:
            return Verdict(self._budget.rng.choice(self._game.legal_moves(self._root)), 0, False)
        best = max(root.children, key=Node.merit)
        if best.result == -1 and root.untried:
            return Verdict(root.untried[-1], 0, exact=False)
        if root.result is not None and best.result is not None:
            return Verdict(best.move, best.result, exact=True)
        return Verdict(best.move, best.total / (best.visits + 1), exact=False)

    def _iterate(self, node: Node) -> None:
        """Follow the most promising moves, add one, play on at random, and count the result."""
        game, position, path = self._game, self._root, [node]
        self._budget.spend()
        while node.result is None and (node.visits or len(path) == 1):
            if node.visits >= VISITS_TO_KEEP and node.visits < 2 * VISITS_TO_KEEP:
                self._tree.nodes[position] = node
            if (child := self._next(node, position, is_root=len(path) == 1)) is None:
                break
            path.append(node := child)
            position = game.play(position, node.move)
            if not node.visits and (outcome := game.outcome(position)):
                node.result = _result(outcome.winner, node.side)
        self._budget.nodes += len(path) - 1
        if node.result is None:
            winner = self._playout(position)
        else:
            winner = (None, node.side, 1 - node.side)[node.result]
            for parent in reversed(path[:-1]):
                if not _prove(parent):
                    break
        for node in path:
            node.visits += 1
            if winner is not None:
                node.total += 1 if winner == node.side else -1

    def _next(self, node: Node, position: Any, is_root: bool) -> Node | None:
        """An untried move if there is one, else the most promising. None if the tree is full."""
        if node.untried is None or node.untried:
            if self._tree.size >= MAX_NODES and not is_root:
                return None
            if node.untried is None:
                node.untried = list(self._game.legal_moves(position))
                self._budget.rng.shuffle(node.untried)
                self._tree.size += len(node.untried) // 8  # so many moves weigh as much as a node
            self._tree.size += 1
            node.children.append(Node(node.untried.pop(), self._game.to_move(position)))
            return node.children[-1]
        spread = EXPLORATION * sqrt(log(node.visits + 1))
        best, best_score = node.children[0], -inf
        for child in node.children:
            if not child.visits:  # the time ran out in its first playout
                return child
            if child.result:
                score = inf * child.result
            else:
                mean = 0 if child.result == 0 else child.total / child.visits
                score = mean + spread / sqrt(child.visits)
            if score > best_score:
                best, best_score = child, score
        return best

    def _playout(self, position: Any) -> int | None:
        game, random = self._game, self._budget.rng.random
        outcome_of, legal_moves, play = game.outcome, game.legal_moves, game.play
        for _ in range(MAX_PLAYOUT_PLIES // PLIES_PER_CHECK):
            for ply in range(PLIES_PER_CHECK):
                if outcome := outcome_of(position):
                    self._budget.nodes += ply
                    return outcome.winner
                moves = legal_moves(position)
                position = play(position, moves[int(random() * len(moves))])
            self._budget.spend(PLIES_PER_CHECK)
        return None


def _result(winner: int | None, side: int) -> int:
    return 0 if winner is None else 1 if winner == side else -1


def _prove(node: Node) -> bool:
    """Settle a node if one of its moves wins, or all of them are proven."""
    best = max(node.children, key=Node.merit)
    if best.result is None:
        return False
    if best.result < 1 and (node.untried or any(each.result is None for each in node.children)):
        return False
    node.result = best.result if best.side == node.side else -best.result
    node.plies = best.plies + 1
    return True
