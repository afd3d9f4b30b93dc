"""Finds which games load here, and checks their settings. Only child processes import a game."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from math import inf
from pathlib import Path

from glowboard.devices import Finding
from glowboard.devices.ai.settings import AiSettings
from glowboard.host.faults import Fault
from glowboard.host.library import Library
from glowboard.host.loader import GameSpec, Source
from glowboard.host.process import Host
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.state import Options
from glowboard.search import tasks

log = logging.getLogger(__name__)

LOAD_SECONDS = 20.0
# The AI waits this long for plug-ins to load, then comes online with the built-in games.
PATIENCE_SECONDS = 1.5


def setup_of(settings: AiSettings) -> tasks.Setup:
    return tasks.Setup(settings.algorithm, settings.games, settings.folder.absolute())


class Survey:
    """`run` fills in `games`, the built-in ones first. Other threads may read it meanwhile."""

    def __init__(
        self, settings: AiSettings, files: Sequence[Path], unloadable: Mapping[str, str] = {}
    ) -> None:
        self.games: Mapping[str, Source] = {}
        self.settings_fault: str | None = None
        self.is_finished = False
        self._setup, self._files, self._unloadable = setup_of(settings), files, unloadable
        self._patient_until = inf

    def is_holding_up(self, now: float) -> bool:
        return not self.is_finished and now < self._patient_until

    def spec(self, game: str, options: Options) -> GameSpec:
        return GameSpec(self.games[game], game, options)

    def run(self, on_change: Callable[[], None] = lambda: None) -> None:
        try:
            library = self._library(())
            # Hold back a built-in game that has a game file's name, since the file may replace it.
            later = {*library.plug_ins(), *(file.stem for file in self._files)}
            self._list(library, [name for name in library.names() if name not in later])
            self._patient_until = time.monotonic() + PATIENCE_SECONDS
            library = self._library(self._files) if self._files else library
            self._list(library, library.names())
            for failure in dict.fromkeys(library.failures().values()):
                log.warning("%s", failure)
            for game in self._setup.games:
                self._check_settings(library, game)
        except (UserError, Refusal) as error:
            self.settings_fault = str(error)
        finally:
            self.is_finished = True
            on_change()

    def try_solver(self, host: Host, game: str, thorough: bool) -> tuple[str, ...]:
        """Raises `UserError` for bad settings. Any other fault is left for a search to report."""
        spec = self.spec(game, {})
        seconds = inf if spec.source.is_trusted else LOAD_SECONDS
        with suppress(Refusal, Fault):
            return host.call(seconds, tasks.try_solver, spec, self._setup, thorough)
        return ()

    def _library(self, files: Sequence[Path]) -> Library:
        return Library(files, (), LOAD_SECONDS, self._unloadable, loads_nothing=True)

    def _list(self, library: Library, names: list[str]) -> None:
        with closing(library):
            loaded = filter(library.is_available, names)
            self.games = {name: library.spec(name, {}).source for name in loaded}

    def _check_settings(self, library: Library, game: str) -> None:
        try:
            library.find(game)
        except Refusal as refusal:
            raise UserError(f"devices.ai.games.{game}: {refusal}") from None
        with closing(Host()) as host:
            self.try_solver(host, game, thorough=False)


def validate(settings: AiSettings, files: Sequence[Path]) -> None:
    if settings.games:
        (survey := Survey(settings, files)).run()
        if survey.settings_fault:
            raise UserError(survey.settings_fault)


def findings(settings: AiSettings) -> Iterator[Finding]:
    (survey := Survey(settings, ())).run()
    with closing(Host()) as host:
        for game in survey.games:
            try:
                for missing in survey.try_solver(host, game, thorough=True):
                    advice = "Install it, or correct the settings"
                    yield Finding("warning", f"{game}: {missing}", advice)
            except UserError as error:
                yield Finding("fault", str(error), "Correct the settings file")
