"""One process for each UCI program, however many solvers use it: Stockfish takes over 100 MiB."""

import threading

from glowboard.games import Budget, OutOfTime, Verdict
from glowboard.games.chess.position import Position
from glowboard.games.chess.uci import POLL_SECONDS, EngineFault, UciEngine


class SharedEngine:
    """Searches take turns. The process starts when needed, and ends when its last user leaves."""

    def __init__(self, program: str) -> None:
        self._program = program
        self._engine: UciEngine | None = None
        self._users: set[object] = set()
        self._turn = threading.Lock()

    def search(self, user: object, position: Position, budget: Budget) -> Verdict[str]:
        self._users.add(user)
        while not self._turn.acquire(timeout=POLL_SECONDS):
            if budget.cancelled():
                raise OutOfTime
        try:
            self._engine = self._engine or UciEngine(self._program)
            return self._engine.search(position, budget)
        except EngineFault:
            self._end()
            raise
        finally:
            self._turn.release()

    def leave(self, user: object) -> None:
        self._users.discard(user)
        if not self._users:
            with self._turn:
                self._end()

    def _end(self) -> None:
        if self._engine:
            self._engine.close()
            self._engine = None


_engines: dict[str, SharedEngine] = {}


def shared_engine(program: str) -> SharedEngine:
    return _engines.setdefault(program, SharedEngine(program))
