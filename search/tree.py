"""The game tree below a position, with each branch's payoff."""

from dataclasses import dataclass, field
from typing import Any

from glowboard.games import Budget, Outcome
from glowboard.games.game import AnyGame
from glowboard.games.notation import board_of
from glowboard.protocol.messages import TreeNode
from glowboard.protocol.state import SeatNumber
from glowboard.search.algorithms import Search
from glowboard.search.outlook import require_duel

# Above the last level, a search mostly serves to rank the moves, so it gets less of the time.
UPPER_LEVEL_SHARE = 0.25


@dataclass
class Branch:
    """`value` is for the side to move at the root. A `cut` branch lacks some of its children.

    Children come best first for the side that chooses among them. `best` is the move that a
    search of this position chose.
    """

    move: str | None
    position: Any
    words: str | None = None
    value: float = 0
    exact: bool = False
    cut: bool = False
    best: Any = None
    children: list["Branch"] = field(default_factory=list)


def game_tree(
    search: Search, game: AnyGame, position: Any, depth: int, max_nodes: int, budget: Budget
) -> Branch:
    """The tree to `depth`. If it would exceed `max_nodes`, only the best lines are kept."""
    require_duel(game, "a game tree")
    return _Builder(search, game, position, budget).build(depth, max_nodes)


def payoff(outcome: Outcome, side: int) -> int:
    return 0 if outcome.winner is None else 1 if outcome.winner == side else -1


def as_message(game: AnyGame, branch: Branch, first: SeatNumber) -> TreeNode:
    children = tuple(as_message(game, child, first) for child in branch.children)
    board = board_of(game, branch.position, first)
    return TreeNode(
        branch.move, board, branch.value, branch.exact, children, branch.cut, branch.words
    )


class _Builder:
    """Adds a level at a time, and ranks it before choosing what to keep of the next."""

    def __init__(self, search: Search, game: AnyGame, root: Any, budget: Budget) -> None:
        self._search = search
        self._game = game
        self._budget = budget
        self._root_side = game.to_move(root)
        self._root = self._estimated(Branch(None, root))

    def build(self, depth: int, max_nodes: int) -> Branch:
        branches, level = [self._root], [self._root]
        for levels_left in range(depth, 0, -1):
            parents = [each for each in level if not self._game.outcome(each.position)]
            if not parents:
                break
            with self._budget.share(UPPER_LEVEL_SHARE):
                self._search_each(parents)
            # The level above is ranked only now, by these searches.
            for branch in branches:
                self._rank_children(branch)
            unfinished = {id(parent) for parent in parents}
            parents = [each for each in _best_first(self._root) if id(each) in unfinished]
            level = self._add_level(parents, max_nodes - len(branches), is_last=levels_left == 1)
            branches += level
        leaves = [each for each in branches if not each.children]
        # The second round gives the unused time to the positions that are still not exact.
        for _ in range(2):
            self._search_each([leaf for leaf in leaves if not leaf.exact])
            if self._budget.depth or self._budget.seconds_left() < 0.1:
                break
        for branch in reversed(branches):
            if branch.children:
                self._back_up(branch)
        return self._root

    def _add_level(self, parents: list[Branch], room: int, is_last: bool) -> list[Branch]:
        """Give each parent its best move, and then the best parents their other moves."""
        game = self._game
        moves = [list(game.legal_moves(parent.position)) for parent in parents]
        if sum(map(len, moves)) >= room and not is_last:
            room = (room + 1) // 2  # the rest is for the best lines to go deeper
        spare = max(0, room - len(parents))
        for index, (parent, legal) in enumerate(zip(parents, moves, strict=True)):
            others = min(spare, len(legal) - 1)
            spare -= others
            count = others + (index < room)
            parent.cut = count < len(legal)
            if count:
                parent.children = self._best_children(parent, legal, count)
        return [child for parent in parents for child in parent.children]

    def _best_children(self, parent: Branch, moves: list[Any], count: int) -> list[Branch]:
        """`count` children: the search's choice, then the moves that look best without a search."""
        if count == len(moves):
            return [self._child(parent, move) for move in moves]
        moves.sort(key=lambda move: move != parent.best)
        if count == 1 or self._budget.seconds_left() <= 0:
            del moves[count:]
        first, *others = (self._child(parent, move) for move in moves)
        sign = self._sign(parent)
        return [first, *sorted(others, key=lambda child: -sign * child.value)[: count - 1]]

    def _child(self, parent: Branch, move: Any) -> Branch:
        game, position = self._game, parent.position
        words = game.describe_move(position, move)
        return self._estimated(Branch(game.move_text(move), game.play(position, move), words))

    def _estimated(self, branch: Branch) -> Branch:
        """Give the branch a value that needs no search, in case the time runs out."""
        if outcome := self._game.outcome(branch.position):
            branch.value, branch.exact = payoff(outcome, self._root_side), True
        else:
            branch.value = self._sign(branch) * (self._game.evaluate(branch.position) or 0)
        return branch

    def _search_each(self, branches: list[Branch]) -> None:
        budget = self._budget
        for index, branch in enumerate(branches):
            if budget.seconds_left() <= 0 or budget.cancelled():
                return
            with budget.share(1 / (len(branches) - index)):
                verdict = self._search(self._game, branch.position, budget)
                branch.value = self._sign(branch) * verdict.value
                branch.exact, branch.best = verdict.exact, verdict.move

    def _rank_children(self, branch: Branch) -> None:
        if branch.children:
            sign = self._sign(branch)
            branch.children.sort(key=lambda child: (-sign * child.value, not child.exact))

    def _back_up(self, branch: Branch) -> None:
        """Take the best child's value, unless the branch has a proof of its own."""
        self._rank_children(branch)
        if not branch.exact:
            best = branch.children[0]
            all_exact = not branch.cut and all(child.exact for child in branch.children)
            branch.exact = all_exact or (best.exact and best.value == self._sign(branch))
            # A loss in every kept line is no proof, so it must not read as one.
            branch.value = best.value if branch.exact else max(-0.99, min(best.value, 0.99))

    def _sign(self, branch: Branch) -> int:
        """1 where the root's player chooses, and -1 where the other does."""
        return 1 if self._game.to_move(branch.position) == self._root_side else -1


def _best_first(root: Branch) -> list[Branch]:
    """Every branch in depth-first order, so that better lines come first."""
    ordered, waiting = [], [root]
    while waiting:
        ordered.append(branch := waiting.pop())
        waiting += reversed(branch.children)
    return ordered
