"""Which games load here, and whether their settings are right. Only workers import them."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from glowboard.devices import Finding
from glowboard.devices.ai.pool import Pool, Work
from glowboard.devices.ai.settings import AiSettings
from glowboard.devices.ai.workers import WorkerProcess
from glowboard.games.library import Library
from glowboard.protocol.errors import UserError
from glowboard.search.tasks import Answer, GameFacts, Inspect, Setup

log = logging.getLogger(__name__)

# After this long, the other games stop waiting for one that is still loading.
PATIENCE_SECONDS = 1.5


def new_pool(settings: AiSettings, cores: int, wake: Callable[[], None]) -> Pool:
    setup = Setup(settings.algorithm, settings.games, settings.folder.absolute())
    return Pool(partial(WorkerProcess, setup, wake), cores)


class Survey:
    """Loads each installed game and each game file, in workers that end when it is `finished`."""

    def __init__(
        self,
        settings: AiSettings,
        files: Sequence[Path],
        wake: Callable[[], None],
        thorough: bool = False,
    ) -> None:
        self._configured = settings.games
        self._pool = new_pool(settings, 1, wake)
        # In this order, a later source of a game wins over an earlier one.
        tasks = [Inspect(name, None, thorough) for name in Library().names()]
        tasks += [Inspect(file.stem, file, thorough) for file in files]
        self._answers: dict[Inspect, Answer | None] = dict.fromkeys(tasks)
        self.files: dict[str, Path | None] = {}
        self.facts: dict[str, GameFacts] = {}
        self.failures: dict[str, str] = {}
        for task in self._answers:
            work = Work(task, "load", PATIENCE_SECONDS, partial(self._on_answer, task))
            self._pool.submit(work, time.monotonic())

    @property
    def finished(self) -> bool:
        return None not in self._answers.values()

    def is_holding_up(self, now: float) -> bool:
        return self._pool.is_holding_up("load", now)

    def step(self, now: float) -> float:
        """Returns when to call it again."""
        again_at = self._pool.step(now)
        if self.finished:
            self.close()
        return again_at

    def close(self) -> None:
        self._pool.close()

    def check_settings(self) -> None:
        """Raise `UserError` for settings that their game refuses or, once finished, of no game."""
        for game in self._configured:
            if facts := self.facts.get(game):
                if facts.settings_error:
                    raise UserError(facts.settings_error)
            elif self.finished:
                unknown = f"there is no game '{game}': the games are {', '.join(self.files)}"
                raise UserError(f"devices.ai.games.{game}: {self.failures.get(game, unknown)}")

    def _on_answer(self, task: Inspect, answer: Answer) -> None:
        self._answers[task] = answer
        if answer.error:
            self.failures[task.game] = answer.error
        self.failures |= {facts.id: facts.failure for facts in answer.games if facts.failure}
        found: dict[str, tuple[Path | None, GameFacts]] = {}
        for source, known in self._answers.items():
            if source.file and (known is None or known.error):
                found.pop(source.game, None)  # the file may be meant to replace that game
            for facts in known.games if known else ():
                found[facts.id] = source.file, facts
                if facts.failure:
                    del found[facts.id]
        self.files = {game: found[game][0] for game in sorted(found)}
        self.facts = {game: facts for game, (_, facts) in found.items()}


def validate(settings: AiSettings, files: Sequence[Path]) -> None:
    if settings.games:
        _finished_survey(settings, files, thorough=False).check_settings()


def findings(settings: AiSettings) -> Iterator[Finding]:
    for game, facts in _finished_survey(settings, (), thorough=True).facts.items():
        if facts.settings_error:
            yield Finding("fault", facts.settings_error, "Correct the settings file")
        for missing in facts.missing:
            yield Finding("warning", f"{game}: {missing}", "Install it, or correct the settings")


def _finished_survey(settings: AiSettings, files: Sequence[Path], thorough: bool) -> Survey:
    woken = threading.Event()
    with closing(Survey(settings, files, woken.set, thorough)) as survey:
        while True:
            again_at = survey.step(time.monotonic())
            if survey.finished:
                return survey
            woken.wait(again_at - time.monotonic())
            woken.clear()
