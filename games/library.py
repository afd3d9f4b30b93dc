"""Finding the installed games, and setting one up from its options."""

import importlib.util
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

import msgspec

from glowboard.games.checked import attribute, checked
from glowboard.games.faults import (
    BadAnswer,
    Call,
    GameFault,
    call_of,
    explain,
    is_built_in,
    is_ctrl_c,
)
from glowboard.games.game import AnyGame, ExtendedGame, Game
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.inputs import MAX_MATCH_GAMES
from glowboard.protocol.messages import GameInfo, Preset, encode
from glowboard.protocol.state import Options

ENTRY_POINT_GROUP = "glowboard.games"
_KEPT_INSTANCES = 64
_ID_IN_SOURCE = re.compile(r"""(?m)(?:^|:)\s*id\s*(?::[^=\n]+)?=\s*(?:title\s*=\s*)?["']([\w-]+)""")


class Library:
    """The games by id. Each loads when first needed, and one that fails affects no other.

    A file's game wins over a package's with its id, and a package's over a built-in one.
    `disabled` says why a game's id, or a file's path, must not be run. It may grow meanwhile.
    """

    def __init__(
        self,
        files: Iterable[Path] = (),
        games: Iterable[type[AnyGame]] = (),
        disabled: Mapping[str, str] | None = None,
    ) -> None:
        self._disabled = {} if disabled is None else disabled
        points = sorted(entry_points(group=ENTRY_POINT_GROUP), key=_is_plug_in)
        self._sources: dict[str, EntryPoint | type[AnyGame]] = {each.name: each for each in points}
        self._loaded: dict[str, type[AnyGame]] = {}
        self._created: dict[tuple[str, str], AnyGame] = {}
        self._failures: dict[str, str] = {}
        self._file_failures: list[str] = []
        self._ids_by_file: dict[Path, list[str]] = {}
        games = [*games, *(game for path in files for game in self._read(path))]
        for game in games:
            self._sources[game.id] = game
            self._failures.pop(game.id, None)

    def names(self) -> list[str]:
        """Every id that is registered, whether or not it loads."""
        return sorted({*self._sources, *self._failures})

    def plug_ins(self) -> list[str]:
        """The ids of the games that are not built in."""
        from_files = {name for ids in self._ids_by_file.values() for name in ids}
        return sorted(from_files.union(n for n, each in self._sources.items() if _is_plug_in(each)))

    def ids_in(self, file: Path) -> list[str]:
        return self._ids_by_file[file]

    def clashes(self) -> list[str]:
        """A sentence on each game that is hidden by a later file's game with its id."""
        files: dict[str, Path] = {}
        found = []
        for file, ids in self._ids_by_file.items():
            for name in dict.fromkeys(ids):
                if hidden := files.get(name):
                    found.append(
                        f"{file.name} hides the game in {hidden.name}: both have the id '{name}'"
                    )
                files[name] = file
        return found

    def available(self) -> list[type[AnyGame]]:
        return [game for name in self.names() if (game := self._load(name))]

    def is_available(self, game_id: str) -> bool:
        return self._load(game_id) is not None

    def is_broken(self, game_id: str) -> bool:
        """Whether this game failed, or is unknown and so may be in a file that failed."""
        is_known = game_id in self._sources or game_id in self._failures
        return not self.is_available(game_id) and (is_known or bool(self._file_failures))

    def failures(self) -> dict[str, str]:
        """Why each game that is not available failed."""
        return {name: self._why_not(name) for name in self.names() if not self._load(name)}

    def find(self, game_id: str) -> type[AnyGame]:
        if game := self._load(game_id):
            return game
        if game_id in self._loaded:
            raise GameFault(game_id, self._disabled[game_id])
        raise Refusal("unknown_game", self._why_not(game_id))

    def create(self, game_id: str, options: Mapping[str, Any]) -> AnyGame:
        """The game with these options, or a `Refusal` that says what is wrong."""
        game = self.find(game_id)
        key = game_id, repr(options)
        if (instance := self._created.get(key)) is None:
            if len(self._created) >= _KEPT_INSTANCES:
                self._created.clear()
            instance = self._created[key] = self._create(game_id, game, options)
        return instance

    def _create(self, game_id: str, game: type[AnyGame], options: Mapping[str, Any]) -> AnyGame:
        with call_of(game):
            try:
                return _configured(game, msgspec.convert(options, game.options_type))
            except ValueError as error:
                raise Refusal("bad_input", f"{game_id} options: {error}") from None
            except BaseException as error:
                if isinstance(error, Refusal) or is_ctrl_c(error):
                    raise
                raise GameFault(game_id, explain(error, game, "__init__")) from error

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

    def _read(self, path: Path) -> list[type[AnyGame]]:
        try:
            if (name := str(path.absolute())) in self._disabled:
                raise GameFault(name, self._disabled[name])
            with _loading(Call(name, name, is_loading=True)):
                games = _games_in_file(path)
        except GameFault as fault:
            # Its ids stay taken, so that no built-in game replays its matches by other rules.
            failure = f"{path.name} failed to load: {fault.detail}"
            self._ids_by_file[path] = _ids_in_source(path) or [path.stem]
            self._failures |= dict.fromkeys(self._ids_by_file[path], failure)
            if path.stem not in self._sources:
                self._failures[path.stem] = failure
            self._file_failures.append(failure)
            return []
        self._ids_by_file[path] = [game.id for game in games]
        return games

    def _load(self, name: str) -> type[AnyGame] | None:
        if name in self._disabled or name in self._failures:
            return None
        if name in self._sources and name not in self._loaded:
            game: Any = self._sources[name]
            try:
                if isinstance(game, EntryPoint):
                    with _loading(Call(name, "" if _is_plug_in(game) else None, is_loading=True)):
                        game = _game_at(game)
                with _loading(call_of(game)._replace(is_loading=True), game):
                    _validate(game)
                self._loaded[name] = game
            except GameFault as fault:
                self._failures[name] = f"{name} is not available: {fault.detail}"
        return self._loaded.get(name)


def has_plug_ins(files: Sequence[Path]) -> bool:
    """Whether a `Library` would run anyone else's code. This runs none."""
    return bool(files) or any(map(_is_plug_in, entry_points(group=ENTRY_POINT_GROUP)))


def options_of(game: AnyGame) -> Options:
    """The game's options with every default filled in."""
    return msgspec.structs.asdict(game.options)


def describe(game: type[AnyGame]) -> GameInfo:
    """Raises `BadAnswer` unless the game came from a `Library`, which has tried this already."""
    options_type: Any = game.options_type
    if not (isinstance(options_type, type) and issubclass(options_type, msgspec.Struct)):
        raise BadAnswer("`options_type` must be a subclass of GameOptions", "options_type")
    (reference,), schemas = msgspec.json.schema_components([options_type])
    title = attribute(game, "title", str)
    presets = attribute(game, "presets", tuple[Preset, ...]) or (Preset(title, {}),)
    games = attribute(game, "match_games", int | None)
    if games and not 1 <= games <= MAX_MATCH_GAMES:
        raise BadAnswer(f"`match_games` is 1 to {MAX_MATCH_GAMES}, not {games}", "match_games")
    rules = attribute(game, "rules", str) if issubclass(game, ExtendedGame) else ""
    schema = schemas[reference["$ref"].rpartition("/")[2]]
    return GameInfo(attribute(game, "id", str), title, schema, presets, games, rules)


@lru_cache(maxsize=_KEPT_INSTANCES)
def _configured(game: type[AnyGame], options: Any) -> AnyGame:
    """Tables that play with the same options share one instance."""
    instance = game(options)
    _ = checked(instance).constants
    return instance


@contextmanager
def _loading(call: Call, game: type[AnyGame] | None = None) -> Iterator[None]:
    with call:
        try:
            yield
        except BaseException as error:
            if isinstance(error, GameFault) or is_ctrl_c(error):
                raise
            raise GameFault(call.name, explain(error, game)) from error


def _is_plug_in(source: EntryPoint | type[AnyGame]) -> bool:
    return not is_built_in(source.module if isinstance(source, EntryPoint) else source.__module__)


def _game_at(point: EntryPoint) -> type[AnyGame]:
    game = point.load()
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise UserError("its entry point must name a subclass of glowboard.games.Game")
    if game.id != point.name:
        raise UserError(f"its id is '{game.id}', but its entry point is called '{point.name}'")
    return game


def _validate(game: type[AnyGame]) -> None:
    info = describe(game)
    encode(info)
    attribute(game, "export_format", str | None)
    for preset in info.presets:
        _configured(game, msgspec.convert(preset.options, game.options_type))


def _games_in_file(path: Path) -> list[type[AnyGame]]:
    spec = importlib.util.spec_from_file_location(f"glowboard_game_file_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise UserError("it is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    games = [
        each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Game) and each.__module__ == spec.name
        if hasattr(each, "id")
    ]
    if not games:
        raise UserError("it defines no subclass of glowboard.games.Game with an id")
    for game in games:
        try:
            attribute(game, "id", str)
        except BadAnswer as error:
            raise GameFault(path.name, explain(error, game)) from None
    return games


def _ids_in_source(path: Path) -> list[str]:
    with suppress(OSError):
        return list(dict.fromkeys(_ID_IN_SOURCE.findall(path.read_text("utf-8", "replace"))))
    return []
