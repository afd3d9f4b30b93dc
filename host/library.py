"""The installed games by id: which there are, and running a function on one of them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import entry_points
from math import inf
from pathlib import Path
from typing import Any, TypeVar

from glowboard.games.authoring import ENTRY_POINT_GROUP
from glowboard.games.check.faults import GameFault
from glowboard.games.game import AnyGame
from glowboard.host import GAME_SECONDS
from glowboard.host.faults import Fault
from glowboard.host.file_stamp import Stamp, stamp_of
from glowboard.host.loader import GameSpec, Listing, Source, Variant, inspect, variant_of
from glowboard.host.process import Host
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Options

T = TypeVar("T")
# Called when a game or file hangs or crashes, with its name, why, its files, and if it was loading.
OnStuck = Callable[[str, str, dict[str, Stamp], bool], None]

_ID_IN_SOURCE = re.compile(
    rb"""(?m)(?:^|:)\s*id\s*(?::[^=\n]+)?=\s*(?:title\s*=\s*)?["']([\w-]+)"""
)


class Library:
    """Files load at once, and other games when first needed. One that fails affects no other.

    A file's game wins over a package's with its id, and a package's over a built-in one.
    A plug-in runs in a host of its own, where each call may take `seconds`.
    `disabled` says why a game's id, or a file's path, is not on offer. Its owner may add to it.
    With `loads_nothing`, even the built-in games are listed by a host, though they are not timed.
    """

    def __init__(
        self,
        files: Iterable[Path] = (),
        games: Iterable[type[AnyGame]] = (),
        seconds: float = GAME_SECONDS,
        disabled: Mapping[str, str] | None = None,
        on_stuck: OnStuck = lambda *_: None,
        loads_nothing: bool = False,
    ) -> None:
        self.seconds = seconds
        self._disabled = {} if disabled is None else disabled
        self._on_stuck = on_stuck
        self._built_ins_host = Host() if loads_nothing else None
        installed = [
            Source(each.name, f"{each.module}:{each.attr or ''}")
            for each in entry_points(group=ENTRY_POINT_GROUP)
        ]
        installed.sort(key=lambda each: not each.is_trusted)
        self._sources = {each.name: each for each in installed}
        self._sources |= {game.id: Source(game.id, game) for game in games}
        self._hosts: dict[Source, Host] = {}
        self._listings: dict[str, Listing] = {}
        self._failures: dict[str, str] = {}
        self._file_failures: list[str] = []
        self._ids_by_file = {path: self._read(path) for path in files}

    def names(self) -> list[str]:
        """Every id that is registered, whether or not it loads."""
        return sorted({*self._sources, *self._failures})

    def plug_ins(self) -> list[str]:
        """The ids of the games that are not built in."""
        return [name for name, source in sorted(self._sources.items()) if not source.is_trusted]

    def ids_in(self, file: Path) -> list[str]:
        return self._ids_by_file[file]

    def clashes(self) -> list[str]:
        """A message for each game that is hidden because a later file uses the same id."""
        files: dict[str, Path] = {}
        found = []
        for file, ids in self._ids_by_file.items():
            for name in ids:
                if hidden := files.get(name):
                    found.append(
                        f"{file.name} hides the game in {hidden.name}: both have the id '{name}'"
                    )
                files[name] = file
        return found

    def available(self) -> list[Listing]:
        return [listing for name in self.names() if (listing := self._load(name))]

    def is_available(self, game_id: str) -> bool:
        return self._load(game_id) is not None

    def is_broken(self, game_id: str) -> bool:
        """Whether this game failed, or is unknown and so may be in a file that failed."""
        is_known = game_id in self._sources or game_id in self._failures
        return not self.is_available(game_id) and (is_known or bool(self._file_failures))

    def failures(self) -> dict[str, str]:
        """Why each game that is not available failed."""
        return {name: self._why_not(name) for name in self.names() if not self._load(name)}

    def find(self, game_id: str) -> Listing:
        """A game that is on offer, or a `Refusal` that says why it is not."""
        if listing := self._load(game_id):
            return listing
        if game_id in self._listings:
            raise GameFault(game_id, self._disabled[game_id])
        raise Refusal("unknown_game", self._why_not(game_id))

    def spec(self, game_id: str, options: Options) -> GameSpec:
        """Works even for a game disabled since it loaded, so that its other matches can go on."""
        if game_id not in self._listings:
            self.find(game_id)
        return GameSpec(self._sources[game_id], game_id, options)

    def variant(self, game_id: str, options: Options) -> Variant:
        self.find(game_id)
        return self.call(variant_of, self.spec(game_id, options))

    def create(self, game_id: str, options: Options) -> AnyGame:
        """Create the game in this process, even if it is a plug-in."""
        return self.spec(game_id, options).create()

    def call(
        self, function: Callable[..., T], spec: GameSpec, *arguments: Any, seconds: float = 0
    ) -> T:
        """Run `function(spec, *arguments)`, here or in a host. `seconds` extends the limit."""
        if spec.source.is_trusted:
            return function(spec, *arguments)
        with self.blaming(spec.id):
            return self._host(spec.source).call(self.seconds + seconds, function, spec, *arguments)

    def stream(
        self,
        function: Callable[..., Iterator[T]],
        spec: GameSpec,
        *arguments: Any,
        seconds: float = 0,
    ) -> Iterator[T]:
        """Like `call`, for a generator."""
        if spec.source.is_trusted:
            yield from function(spec, *arguments)
            return
        with self.blaming(spec.id):
            host = self._host(spec.source)
            yield from host.stream(self.seconds + seconds, function, spec, *arguments)

    @contextmanager
    def blaming(self, game_id: str) -> Iterator[None]:
        """Turn the `Fault` of a host that runs this game into a `GameFault`."""
        try:
            yield
        except Fault as fault:
            listing = self._listings[game_id]
            raise self._blame(game_id, fault, listing.file, listing.stamp, False) from None

    def close(self) -> None:
        """End the hosts. They start again if they are needed."""
        if self._built_ins_host:
            self._built_ins_host.close()
        while self._hosts:
            self._hosts.popitem()[1].close()

    def _host(self, source: Source) -> Host:
        return self._hosts.get(source) or self._hosts.setdefault(source, Host())

    def _blame(self, name: str, fault: Fault, file: str, stamp: Stamp, at_load: bool) -> GameFault:
        detail = fault.located(file)
        if fault.is_stuck:
            stamps = {each.file: stamp_of(Path(each.file)) for each in fault.frames}
            self._on_stuck(name, detail, stamps | ({file: stamp} if file else {}), at_load)
        return GameFault(name, detail)

    def _why_not(self, name: str) -> str:
        if name in self._failures:
            return self._failures[name]
        if name in self._sources:
            return f"{name} is not available: {self._disabled[name]}"
        known = ", ".join(each for each in self.names() if each not in self._failures)
        unknown = f"there is no game '{name}'"
        if self._file_failures:
            return f"{unknown}, though {self._file_failures[0]}"
        return f"{unknown}: the games are {known}"

    def _read(self, path: Path) -> list[str]:
        source, stamp = Source(str(path.absolute()), b""), stamp_of(path)
        try:
            source = source._replace(code=path.read_bytes())
            return self._inspect(source, source.name, stamp)
        except (GameFault, OSError) as error:
            cause = error.detail if isinstance(error, GameFault) else error.strerror
        # Keep the failed file's ids, so that no built-in game replays its matches by other rules.
        assert isinstance(source.code, bytes)
        ids = [each.decode() for each in dict.fromkeys(_ID_IN_SOURCE.findall(source.code))]
        self._file_failures.append(f"{path.name} failed to load: {cause}")
        for name in (*ids, path.stem) if path.stem not in self._sources or not ids else ids:
            self._sources[name], self._failures[name] = source, self._file_failures[-1]
            self._listings.pop(name, None)
        return ids or [path.stem]

    def _load(self, name: str) -> Listing | None:
        if name in self._sources and not (name in self._listings or name in self._failures):
            try:
                self._inspect(self._sources[name])
            except GameFault as fault:
                self._failures[name] = f"{name} is not available: {fault.detail}"
        return None if name in self._disabled else self._listings.get(name)

    def _inspect(self, source: Source, file: str = "", stamp: Stamp = None) -> list[str]:
        """List a source's games, and return their ids."""
        if source.name in self._disabled:
            raise GameFault(source.name, self._disabled[source.name])
        try:
            if not source.is_trusted:
                found = self._host(source).call(self.seconds, inspect, source)
            elif self._built_ins_host:
                found = self._built_ins_host.call(inf, inspect, source)
            else:
                found = inspect(source)
        except Fault as fault:
            raise self._blame(source.name, fault, file, stamp, True) from None
        for name, listing in found.items():
            self._sources[name] = source
            self._failures.pop(name, None)
            self._listings.pop(name, None)
            if isinstance(listing, str):
                self._failures[name] = f"{name} is not available: {listing}"
            elif name not in self._disabled:
                self._listings[name] = listing
            else:
                self._failures[name] = f"{name} is not available: {self._disabled[name]}"
        return list(found)
