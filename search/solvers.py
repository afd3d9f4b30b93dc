"""A small cache of the games' own solvers, which bounds their total memory."""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from glowboard.games import Budget, Solver, Verdict
from glowboard.games.game import AnyGame
from glowboard.protocol.errors import UserError

log = logging.getLogger(__name__)

MAX_SOLVERS = 2


class Solvers:
    """Thread-safe: a solver serves one search at a time. `settings` is keyed by game id."""

    def __init__(
        self, settings: Mapping[str, Mapping[str, Any]], settings_folder: Path = Path()
    ) -> None:
        self._settings = settings
        self._settings_folder = settings_folder
        self._idle: list[tuple[AnyGame, Solver[Any, Any]]] = []
        self._busy = 0
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for game, solver in idle:
            _close(game, solver)

    def try_out(self, game: AnyGame, thorough: bool = False) -> tuple[str, ...]:
        """Make the game's solver and close it. If `thorough`, return what the solver is missing.

        Bad settings raise `UserError`. Any other fault is left for `search` to report.
        """
        settings = self._settings_of(game)
        try:
            solver = game.solver(settings)
        except Exception as error:
            if settings and isinstance(error, ValueError):
                raise UserError(f"devices.ai.games.{game.id}: {error}") from None
            return ()
        if solver is None and settings:
            raise UserError(f"devices.ai.games.{game.id}: the game has no solver to take settings")
        missing = tuple(solver.missing()) if solver and thorough else ()
        if solver:
            _close(game, solver)
        return missing

    def speed(self, game: AnyGame) -> float:
        """Rough positions a second on a desktop. It is not measured, so reviews are repeatable."""
        with suppress(Exception):  # `search` reports a solver that fails.
            if solver := game.solver(self._settings_of(game)):
                _close(game, solver)
                if solver.speed:
                    return solver.speed
        return 3_000_000 / (40 + game.width * game.height)

    def search(self, game: AnyGame, position: Any, budget: Budget) -> Verdict[Any] | None:
        """The verdict of the game's own solver. None if there is no solver, or if it fails."""
        solver = self._take(game)
        try:
            solver = solver or game.solver(self._settings_of(game))
            verdict = solver.search(position, budget) if solver else None
            if verdict and verdict.move not in game.legal_moves(position):
                raise ValueError(f"it chose {verdict.move!r}, which is not legal")
            return verdict
        except Exception:
            log.exception("the solver of %s failed, so the general search moves", game.id)
            if solver:
                _close(game, solver)
            solver = None
            return None
        finally:
            with self._lock:
                self._busy -= 1
                if solver:
                    self._idle.append((game, solver))

    def _settings_of(self, game: AnyGame) -> Mapping[str, Any]:
        settings = self._settings.get(game.id, {})
        return {**settings, "settings_folder": self._settings_folder} if settings else {}

    def _take(self, game: AnyGame) -> Solver[Any, Any] | None:
        """An idle solver for the game; failing that, make room for a new one."""
        with self._lock:
            self._busy += 1
            for index, (owner, _) in enumerate(self._idle):
                if owner is game:
                    return self._idle.pop(index)[1]
            full = self._idle and len(self._idle) + self._busy > MAX_SOLVERS
            oldest = self._idle.pop(0) if full else None
        if oldest:
            _close(*oldest)
        return None


def _close(game: AnyGame, solver: Solver[Any, Any]) -> None:
    try:
        solver.close()
    except Exception:
        log.exception("the solver of %s failed to close", game.id)
