"""The work of `glowboard solve`, which for a plug-in is done in a host."""

import time
from functools import cache
from random import Random
from typing import NamedTuple

from glowboard.games import Budget
from glowboard.host.loader import GameSpec
from glowboard.host.referee import read_game
from glowboard.protocol.messages import encode
from glowboard.search import tasks
from glowboard.search.algorithms import sound_verdict
from glowboard.search.outlook import require_duel
from glowboard.search.report import Solution, solution_text, tree_lines
from glowboard.search.tree import as_message, game_tree, payoff

MAX_TREE_NODES = 20_000


class Job(NamedTuple):
    """How to search, and what to print."""

    setup: tasks.Setup
    seed: int | None
    seconds: float
    depth: int | None
    tree_depth: int | None
    as_json: bool


_latest = Budget()
_rng = cache(Random)  # All the positions of a batch share one random generator.


def close() -> None:
    _rng.cache_clear()
    tasks.close_solvers()


def progress() -> str:
    """Words for the progress line. The positions of a search in a host cannot be counted here."""
    return f"{_latest.nodes:,} positions so far" if _latest.nodes else "Searching"


def answer(spec: GameSpec, job: Job, typed: str) -> str:
    """What to print for the position after these moves."""
    global _latest
    line = read_game(spec, "solve", (typed,))
    game, search = tasks.game_of(line.spec), tasks.search_for(job.setup)
    given = len(line.moves)
    if job.tree_depth is None:
        line.go_on(None, str(job.seed))
    if job.setup.algorithm != "auto":
        require_duel(game, job.setup.algorithm)
    line.picture(1)  # checks the game's answers, which a search does not
    position, began = line.position, time.monotonic()
    _latest = budget = tasks.budget_until(began + job.seconds)
    budget.depth, budget.rng = job.depth, _rng(job.seed)
    if job.tree_depth is not None:
        tree = game_tree(search, game, position, job.tree_depth, MAX_TREE_NODES, budget)
        if job.as_json:
            return encode(as_message(game, tree, first=1)).decode()
        return "\n".join(tree_lines(game, tree))
    if outcome := game.outcome(position):
        solution = Solution(None, payoff(outcome, max(0, game.to_move(position))), True, 0, 0)
    else:
        verdict = sound_verdict(search, game, position, budget)
        move, seconds = game.move_text(verdict.move), round(time.monotonic() - began, 6)
        value, drawn = round(verdict.value, 4), tuple(line.moves[given:])
        solution = Solution(move, value, verdict.exact, budget.nodes, seconds, drawn)
    return encode(solution).decode() if job.as_json else solution_text(game, position, solution)
