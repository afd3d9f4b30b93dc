"""A chess engine in a process of its own, spoken to in UCI."""

import asyncio
import threading
from math import inf
from typing import TypeVar

import chess.engine

from glowboard.games import Budget, OutOfTime, Verdict
from glowboard.games.chess.evaluation import as_value
from glowboard.games.chess.position import Position, board_with_history

Answer = TypeVar("Answer")

START_SECONDS = 10.0
GRACE_SECONDS = 2.0
UNLIMITED_SECONDS = 10.0
POLL_SECONDS = 0.01


class EngineFault(Exception):
    """What the engine did wrong, as words that can follow its name."""


class UciEngine:
    """Runs its event loop only while it searches, so it needs no thread and stops when asked."""

    def __init__(self, program: str) -> None:
        self._program = program
        self._loop = asyncio.new_event_loop()
        self._process: asyncio.SubprocessTransport | None = None
        self._protocol: chess.engine.UciProtocol | None = None
        self._starting = self._loop.create_task(self._start())

    def search(self, position: Position, budget: Budget) -> Verdict[str]:
        """Raises `EngineFault`, or `OutOfTime` if the search is cancelled."""
        protocol = self._wait(self._starting, START_SECONDS, budget)
        left = budget.seconds_left()
        seconds = UNLIMITED_SECONDS if left == inf else max(left - POLL_SECONDS, POLL_SECONDS)
        board = board_with_history(position)
        wanted = chess.engine.INFO_BASIC | chess.engine.INFO_SCORE
        thinking = self._loop.create_task(
            protocol.play(board, chess.engine.Limit(time=seconds), info=wanted)
        )
        try:
            answer = self._wait(thinking, seconds + GRACE_SECONDS, budget)
        finally:
            if thinking.cancel():
                self._loop.run_until_complete(asyncio.sleep(POLL_SECONDS))  # Lets `stop` be sent.
        if not answer.move:
            raise EngineFault("gave no move")
        budget.nodes += answer.info.get("nodes", 0)
        score = answer.info["score"].relative if "score" in answer.info else chess.engine.Cp(0)
        if mate := score.mate():
            return Verdict(answer.move.uci(), 1 if mate > 0 else -1, exact=True)
        return Verdict(answer.move.uci(), as_value(score.score() or 0), exact=False)

    def close(self) -> None:
        self._loop.run_until_complete(self._stop())
        self._loop.close()

    async def _start(self) -> chess.engine.UciProtocol:
        self._process, self._protocol = await chess.engine.UciProtocol.popen(self._program)
        await self._protocol.initialize()
        return self._protocol

    async def _stop(self) -> None:
        self._starting.cancel()
        await asyncio.gather(self._starting, return_exceptions=True)
        if self._process and self._protocol:
            self._process.close()
            await asyncio.wait([self._protocol.returncode], timeout=GRACE_SECONDS)

    def _wait(self, task: asyncio.Task[Answer], seconds: float, budget: Budget) -> Answer:
        give_up = budget.clock() + seconds
        while not task.done():
            if budget.cancelled():
                raise OutOfTime
            if budget.clock() > give_up:
                raise EngineFault("did not answer in time")
            self._loop.run_until_complete(asyncio.wait([task], timeout=POLL_SECONDS))
        try:
            return task.result()
        except OSError as error:
            raise EngineFault(f"could not be started ({error.strerror})") from None
        except chess.engine.EngineError as error:
            raise EngineFault(f"failed ({error})") from None


class SharedEngine:
    """One process for all the solvers that use a program, since Stockfish takes over 100 MiB.

    It runs one search at a time, starts when first needed, and ends when its last user leaves.
    """

    def __init__(self, program: str) -> None:
        self._program = program
        self._engine: UciEngine | None = None
        self._users: set[object] = set()
        self._lock = threading.Lock()

    def search(self, user: object, position: Position, budget: Budget) -> Verdict[str]:
        self._users.add(user)
        while not self._lock.acquire(timeout=POLL_SECONDS):
            if budget.cancelled():
                raise OutOfTime
        try:
            self._engine = self._engine or UciEngine(self._program)
            return self._engine.search(position, budget)
        except EngineFault:
            self._end()
            raise
        finally:
            self._lock.release()

    def leave(self, user: object) -> None:
        self._users.discard(user)
        if not self._users:
            with self._lock:
                self._end()

    def _end(self) -> None:
        if self._engine:
            self._engine.close()
            self._engine = None


_engines: dict[str, SharedEngine] = {}


def shared_engine(program: str) -> SharedEngine:
    return _engines.setdefault(program, SharedEngine(program))
