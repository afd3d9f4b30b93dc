"""A chess engine in a process of its own, spoken to in UCI."""

import asyncio
import logging
import threading
import time
from contextlib import closing
from math import inf
from typing import TypeVar

import chess.engine

from glowboard.games import Budget, OutOfTime, Verdict
from glowboard.games.chess.evaluation import as_value
from glowboard.games.chess.position import Position, board_with_history
from glowboard.games.chess.settings import EngineCommand

log = logging.getLogger(__name__)

Answer = TypeVar("Answer")

START_SECONDS = 60.0
TRIAL_SECONDS = 3.0
GRACE_SECONDS = 2.0
UNLIMITED_SECONDS = 10.0
POLL_SECONDS = 0.01
# This share of a move's time, up to the maximum, is kept for the built-in search in case the
# engine does not answer. The engine is told to answer twice that long before the deadline.
RESERVE, MAX_RESERVE_SECONDS = 1 / 8, 0.25
MAX_LATE_MOVES = 3


class EngineFault(Exception):
    """What the engine did wrong, as words that can follow its name."""


class UciEngine:
    """Runs its event loop only while it searches, so it needs no thread and stops when asked."""

    def __init__(self, command: EngineCommand) -> None:
        self._command = command
        self._loop = asyncio.new_event_loop()
        self._process: asyncio.SubprocessTransport | None = None
        self._protocol: chess.engine.UciProtocol | None = None
        self._starting = self._loop.create_task(self._start())
        self._waited_to_start = 0.0
        self._late_moves = 0

    def search(self, position: Position, budget: Budget, nodes: int | None = None) -> Verdict[str]:
        """Raises `EngineFault`, or `OutOfTime` if cancelled or with no move near the deadline."""
        reserve = min(max(budget.seconds_left(), 0) * RESERVE, MAX_RESERVE_SECONDS)
        protocol = self.started(budget, 2 * reserve)
        left = budget.seconds_left()
        seconds = UNLIMITED_SECONDS if left == inf else max(left - 2 * reserve, POLL_SECONDS)
        board = board_with_history(position)
        wanted = chess.engine.INFO_BASIC | chess.engine.INFO_SCORE
        # A new game clears the engine's memory, so that a search by `nodes` is repeatable.
        limit, game = chess.engine.Limit(time=seconds, nodes=nodes), object() if nodes else None
        thinking = self._loop.create_task(protocol.play(board, limit, game=game, info=wanted))
        try:
            answer = self._wait(thinking, seconds + GRACE_SECONDS, budget, reserve)
        except OutOfTime:
            # A busy machine can make a sound engine late, but not again and again.
            self._late_moves += not budget.cancelled()
            if self._late_moves >= MAX_LATE_MOVES:
                raise EngineFault(f"was late {MAX_LATE_MOVES} times in a row") from None
            raise
        finally:
            if thinking.cancel():
                self._loop.run_until_complete(asyncio.sleep(0.001))  # Lets `stop` be sent.
        self._late_moves = 0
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

    def started(self, budget: Budget, reserve: float) -> chess.engine.UciProtocol:
        """Wait for the engine to start. After `OutOfTime` it goes on loading, for a later move."""
        began = budget.clock()
        try:
            return self._wait(
                self._starting, START_SECONDS - self._waited_to_start, budget, reserve
            )
        except OutOfTime:
            if not self._waited_to_start:
                log.info("the built-in search moves until %s has loaded", self._command)
            self._waited_to_start += budget.clock() - began
            raise

    async def _start(self) -> chess.engine.UciProtocol:
        words, folder, options = self._command
        self._process, self._protocol = await chess.engine.UciProtocol.popen(
            list(words), cwd=folder
        )
        await self._protocol.initialize()
        await self._protocol.configure(dict(options))
        # Engines put off loading their data until one of these two.
        self._protocol.send_line("ucinewgame")
        await self._protocol.ping()
        return self._protocol

    async def _stop(self) -> None:
        self._starting.cancel()
        await asyncio.gather(self._starting, return_exceptions=True)
        if self._process and self._protocol:
            self._process.close()
            await asyncio.wait([self._protocol.returncode], timeout=GRACE_SECONDS)

    def _wait(
        self, task: asyncio.Task[Answer], seconds: float, budget: Budget, reserve: float
    ) -> Answer:
        """Wait for at most `seconds`, and only until `reserve` seconds before the deadline."""
        give_up = budget.clock() + seconds
        while not task.done():
            if budget.cancelled() or budget.seconds_left() <= reserve:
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


def fault_in_starting(command: EngineCommand) -> str | None:
    """The engine's fault in starting or taking its options, or None. A slow start is no fault."""
    with closing(UciEngine(command)) as engine:
        try:
            engine.started(Budget(time.monotonic() + TRIAL_SECONDS), reserve=0)
        except EngineFault as fault:
            return str(fault)
        except OutOfTime:
            pass
    return None


class SharedEngine:
    """One process for all the solvers that use a program, since Stockfish takes over 100 MiB.

    It runs one search at a time, starts when first needed, and ends when its last user leaves.
    """

    def __init__(self, command: EngineCommand) -> None:
        self._command = command
        self._engine: UciEngine | None = None
        self._users: set[object] = set()
        self._lock = threading.Lock()

    def search(
        self, user: object, position: Position, budget: Budget, nodes: int | None = None
    ) -> Verdict[str]:
        self._users.add(user)
        while not self._lock.acquire(timeout=POLL_SECONDS):
            if budget.cancelled() or budget.seconds_left() <= MAX_RESERVE_SECONDS:
                raise OutOfTime
        try:
            self._engine = self._engine or UciEngine(self._command)
            return self._engine.search(position, budget, nodes)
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


_engines: dict[EngineCommand, SharedEngine] = {}


def shared_engine(command: EngineCommand) -> SharedEngine:
    return _engines.setdefault(command, SharedEngine(command))
