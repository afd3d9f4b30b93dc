"""Choosing who searches a chess position: a UCI engine if there is one, else the built-in."""

import logging
import os
import shutil
from collections.abc import Mapping
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING, Any

from glowboard.games import Budget, OutOfTime, Solver, Verdict
from glowboard.games.chess.position import Position
from glowboard.games.chess.search import Search

if TYPE_CHECKING:
    from glowboard.games.chess.uci import SharedEngine

log = logging.getLogger(__name__)

# Debian installs Stockfish in /usr/games, which is not on a service's PATH.
EXTRA_PATH = "/usr/games"
RETRY_SECONDS = 60


class ChessSolver(Solver[Position, str]):
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._program = _program(settings)
        self._engine: SharedEngine | None = None
        self._retry_at = -inf

    def search(self, position: Position, budget: Budget) -> Verdict[str]:
        if not self._program or budget.depth is not None or budget.clock() < self._retry_at:
            return Search(position, budget).run()
        # This loads asyncio, which the built-in search can do without.
        from glowboard.games.chess.uci import EngineFault, shared_engine

        allowed = budget.seconds_left()
        self._engine = shared_engine(self._program)
        try:
            return self._engine.search(self, position, budget)
        except OutOfTime:
            return Search(position, budget).run()
        except EngineFault as fault:
            log.warning("the chess engine %s %s, so the built-in one moves", self._program, fault)
        self._retry_at = budget.clock() + RETRY_SECONDS
        # An engine that hung has used up the time, and a move made in none would be a poor one.
        new_budget = replace(budget, deadline=budget.clock() + allowed)
        verdict = Search(position, new_budget).run()
        budget.nodes = new_budget.nodes
        return verdict

    def close(self) -> None:
        if self._engine:
            self._engine.leave(self)


def _program(settings: Mapping[str, Any]) -> str | None:
    if unknown := [key for key in settings if key != "uci"]:
        raise ValueError(f"chess has no setting '{unknown[0]}': its only one is 'uci'")
    path = os.pathsep.join([*os.get_exec_path(), EXTRA_PATH])
    match settings.get("uci", True):
        case False:
            return None
        case True:
            return shutil.which("stockfish", path=path)
        case str(name) if name.strip() and name.isprintable():
            return shutil.which(name, path=path) or os.path.expanduser(name)  # noqa: PTH111
        case other:
            raise ValueError(f"uci is the path of a chess engine, or false, not {other!r}")
