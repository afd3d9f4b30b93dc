"""A worker process of the AI: it runs games' code, one task at a time, and may be killed.

Its arguments are four file descriptors: requests come in pickled, which keeps the types of
settings; reports go out as lines of JSON, which the AI checks; a pipe closes when the AI dies; and
a file takes this process's stack if it crashes, exits or is found hanging.
"""

import logging
import pickle
import sys
import threading
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from random import Random
from typing import BinaryIO, NoReturn

from glowboard.games import Budget
from glowboard.games.child_process import connect_to_parent
from glowboard.games.faults import GameFault, explain, record_stack_in
from glowboard.games.library import Library
from glowboard.games.notation import replay
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.messages import MAX_TREE_NODES, encode
from glowboard.search import tasks
from glowboard.search.algorithms import searcher
from glowboard.search.levels import STRENGTHS, choose_move
from glowboard.search.review import review
from glowboard.search.solvers import Solvers
from glowboard.search.tasks import Answer, GameFacts, Report, Request, Setup
from glowboard.search.tree import as_message, game_tree

REPORT_SECONDS = 0.25


class Worker(logging.Handler):
    """It is a log handler too, so that the AI writes its log lines."""

    def __init__(self, requests: BinaryIO, reports: BinaryIO) -> None:
        super().__init__()
        self._requests = requests
        self._reports = reports
        self._inbox: SimpleQueue[Request] = SimpleQueue()
        self._stop = False
        self._report_at = 0.0
        setup: Setup = pickle.load(requests)
        self._configured = setup.games
        self._solvers = Solvers(setup.games, setup.settings_folder)
        self._search = searcher(setup.algorithm, self._solvers)

    def run(self) -> NoReturn:
        threading.Thread(target=self._read, daemon=True).start()
        self._send(tasks.Ready())
        while True:
            request = self._inbox.get()
            try:
                for answer in self._answers(request):
                    self._send(answer)
            except Refusal as refusal:
                self._send(Answer(error=refusal.message))
            except BaseException as error:  # a game may call sys.exit
                self._send(Answer(error=GameFault(request.task.game, explain(error)).message))

    def emit(self, record: logging.LogRecord) -> None:
        self._send(tasks.Logged(record.levelno, self.format(record)))

    def _read(self) -> None:
        """None cancels the present task. The next is sent only when that one has been answered."""
        while True:
            try:
                request: Request | None = pickle.load(self._requests)
            except EOFError:
                return
            self._stop = request is None
            if request:
                self._inbox.put(request)

    def _send(self, report: Report) -> None:
        self._reports.write(encode(report) + b"\n")
        self._reports.flush()

    def _cancelled(self) -> bool:
        if (now := time.monotonic()) > self._report_at:
            self._report_at = now + REPORT_SECONDS
            self._send(tasks.Working())
        return self._stop

    def _answers(self, request: Request) -> Iterator[Answer]:
        task, search = request.task, self._search
        library = _library(task.file)
        if isinstance(task, tasks.Inspect):
            ids = library.ids_in(task.file) if task.file else [task.game]
            yield Answer(games=tuple(self._facts(library, each, task.thorough) for each in ids))
            return
        assert isinstance(task, tasks.ChooseMove | tasks.BuildTree | tasks.ReviewGame)
        library.find(task.game)
        self._send(tasks.Working())
        deadline = max(request.deadline, time.monotonic() + request.min_seconds)
        budget = Budget(deadline, cancelled=self._cancelled)
        game = library.create(task.game, task.options)
        if isinstance(task, tasks.ReviewGame):
            send_at = 0.0
            for so_far in review(search, game, task.moves, budget, task.seconds_each):
                final = so_far.done == so_far.total
                if final or time.monotonic() >= send_at:
                    send_at = time.monotonic() + REPORT_SECONDS
                    yield Answer(review=so_far, final=final)
            return
        position = replay(game, task.moves)
        if isinstance(task, tasks.BuildTree):
            tree = game_tree(search, game, position, task.depth, MAX_TREE_NODES, budget)
            yield Answer(tree=as_message(game, tree, task.first))
        else:
            budget.rng = Random(task.seed)
            strength = STRENGTHS.get(task.level, STRENGTHS["best"])
            yield Answer(move=game.move_text(choose_move(search, strength, game, position, budget)))

    def _facts(self, library: Library, game_id: str, thorough: bool) -> GameFacts:
        try:
            library.find(game_id)
        except Refusal as refusal:
            return GameFacts(game_id, failure=refusal.message)
        if not (thorough or game_id in self._configured):
            return GameFacts(game_id)
        try:
            game = library.create(game_id, {})
            return GameFacts(game_id, missing=self._solvers.try_out(game, thorough))
        except UserError as error:
            return GameFacts(game_id, settings_error=str(error))
        except Refusal:  # it cannot be played without options
            return GameFacts(game_id)


@cache
def _library(file: Path | None) -> Library:
    """Each file is loaded alone, so that one which hangs keeps no other game from loading."""
    return Library([file] if file else [])


def main(requests: int, reports: int, lifeline: int, stack: int) -> None:
    streams = connect_to_parent(requests, reports, lifeline)
    record_stack_in(stack)
    worker = Worker(*streams)
    logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=[worker])
    worker.run()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
