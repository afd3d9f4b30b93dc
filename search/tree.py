"""The game tree below a position, with each branch's payoff."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from glowboard.games import Budget, Outcome
from glowboard.games.game import AnyGame
from glowboard.games.notation import board_of
from glowboard.protocol.messages import TreeNode
from glowboard.protocol.state import SeatNumber
from glowboard.search.algorithms import Search


@dataclass
class Branch:
    """`value` is for the side to move at the root. A `cut` branch lacks some of its children."""

    move: str | None
    position: Any
    value: float = 0
    exact: bool = False
    cut: bool = False
    children: list["Branch"] = field(default_factory=list)


def game_tree(
    search: Search, game: AnyGame, position: Any, depth: int, max_nodes: int, budget: Budget
) -> Branch:
    """Where there are too many nodes, those nearest the root are kept."""
    branches = _expand(game, position, depth, max_nodes)
    root_side = game.to_move(position)
    unsearched = []
    for branch in branches:
        if outcome := game.outcome(branch.position):
            branch.value, branch.exact = payoff(outcome, root_side), True
        elif branch.cut or not branch.children:
            estimate = game.evaluate(branch.position) or 0  # in case the time runs out
            branch.value = estimate if game.to_move(branch.position) == root_side else -estimate
            unsearched.append(branch)
    # The second round gives the unused time to the positions that are still not exact.
    for _ in range(2):
        _search_leaves(search, game, root_side, unsearched, budget)
        unsearched = [branch for branch in unsearched if not branch.exact]
        if budget.depth or budget.seconds_left() < 0.1:
            break
    for branch in reversed(branches):
        if branch.children and not branch.cut:
            _back_up(branch, 1 if game.to_move(branch.position) == root_side else -1)
    return branches[0]


def payoff(outcome: Outcome, side: int) -> int:
    return 0 if outcome.winner is None else 1 if outcome.winner == side else -1


def as_message(game: AnyGame, branch: Branch, first: SeatNumber) -> TreeNode:
    children = tuple(as_message(game, child, first) for child in branch.children)
    board = board_of(game, branch.position, first)
    return TreeNode(branch.move, board, branch.value, branch.exact, children)


def _expand(game: AnyGame, position: Any, depth: int, max_nodes: int) -> list[Branch]:
    """Every branch that is kept, each before its children."""
    branches = [Branch(None, position)]
    waiting = deque([(branches[0], depth)])
    while waiting:
        branch, plies = waiting.popleft()
        if plies and not game.outcome(branch.position):
            moves, room = game.legal_moves(branch.position), max_nodes - len(branches)
            branch.cut = len(moves) > room
            branch.children = [
                Branch(game.move_text(move), game.play(branch.position, move))
                for move in list(moves)[:room]
            ]
            branches += branch.children
            waiting += [(child, plies - 1) for child in branch.children]
    return branches


def _search_leaves(
    search: Search, game: AnyGame, root_side: int, branches: list[Branch], budget: Budget
) -> None:
    for index, branch in enumerate(branches):
        if budget.seconds_left() <= 0 or budget.cancelled():
            return
        with budget.share(1 / (len(branches) - index)):
            verdict = search(game, branch.position, budget)
            mine = game.to_move(branch.position) == root_side
            branch.value, branch.exact = verdict.value if mine else -verdict.value, verdict.exact


def _back_up(branch: Branch, sign: int) -> None:
    """`sign` is 1 where the root's player chooses, and -1 where the other does."""
    best = max(branch.children, key=lambda child: (sign * child.value, child.exact))
    branch.value = best.value
    branch.exact = all(child.exact for child in branch.children) or (
        best.exact and best.value == sign
    )
