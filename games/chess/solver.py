"""The chess solver: a UCI engine if there is one, or else the built-in search."""

import logging
import time
from collections.abc import Mapping
from math import inf
from typing import TYPE_CHECKING, Any

from glowboard.games import Budget, OutOfTime, Solver, Verdict
from glowboard.games.chess.position import Position
from glowboard.games.chess.search import Search
from glowboard.games.chess.settings import MissingEngine, engine_command

if TYPE_CHECKING:
    from glowboard.games.chess.uci import SharedEngine

log = logging.getLogger(__name__)

RETRY_SECONDS = 60
ENGINE_SPEED = 200_000
_INSTEAD = "so the built-in search moves"


class ChessSolver(Solver[Position, str]):
    speed = 20_000

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._missing: list[str] = []
        try:
            self._command = engine_command(settings)
        except MissingEngine as error:
            self._command = None
            self._missing.append(f"{error}, {_INSTEAD}")
        self._unreported = list(self._missing)
        self._engine: SharedEngine | None = None
        self._retry_at = -inf

    def search(self, position: Position, budget: Budget) -> Verdict[str]:
        if self._unreported:
            log.warning("%s", self._unreported.pop())
        if self._command and budget.depth is None and budget.clock() >= self._retry_at:
            # Imported late, since it loads asyncio, which the built-in search does not need.
            from glowboard.games.chess.uci import EngineFault, shared_engine

            self._engine = shared_engine(self._command)
            try:
                if budget.is_counted:
                    patience = Budget(time.monotonic() + RETRY_SECONDS, cancelled=budget.cancelled)
                    nodes = round(ENGINE_SPEED * min(budget.seconds_left(), RETRY_SECONDS))
                    return self._engine.search(self, position, patience, nodes)
                return self._engine.search(self, position, budget)
            except OutOfTime:
                pass
            except EngineFault as fault:
                log.warning(
                    "the chess engine %s %s, so the built-in one moves", self._command, fault
                )
                self._retry_at = budget.clock() + RETRY_SECONDS
        return Search(position, budget).run()

    def missing(self) -> list[str]:
        if self._command is None:
            return self._missing
        from glowboard.games.chess.uci import fault_in_starting

        fault = fault_in_starting(self._command)
        return [f"the chess engine {self._command} {fault}, {_INSTEAD}"] if fault else []

    def close(self) -> None:
        if self._engine:
            self._engine.leave(self)
