"""Finding the installed games, and setting one up from its options."""

import importlib.util
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

import msgspec

from glowboard.games.game import AnyGame, ExtendedGame, Game
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.messages import GameInfo, Preset
from glowboard.protocol.state import Options

ENTRY_POINT_GROUP = "glowboard.games"


class Library:
    """The games by id. Each loads when first needed, and one that fails affects no other."""

    def __init__(self, files: Iterable[Path] = (), games: Iterable[type[AnyGame]] = ()) -> None:
        # A later one wins, so another package's game replaces a built-in one with its id.
        points = sorted(entry_points(group=ENTRY_POINT_GROUP), key=_is_built_in, reverse=True)
        self._loaders: dict[str, Callable[[], Any]] = {point.name: point.load for point in points}
        self._loaded: dict[str, type[AnyGame]] = {}
        self._failures: dict[str, str] = {}
        for path in files:
            try:
                games = (*games, *_games_in_file(path))
            except (Exception, SystemExit) as error:
                self._failures[path.stem] = f"{path} failed to load: {_cause(error)}"
        for game in games:
            self._loaders[game.id] = partial(lambda found: found, game)
            self._failures.pop(game.id, None)

    def names(self) -> list[str]:
        """Every id that is registered, whether or not it loads."""
        return sorted({*self._loaders, *self._failures})

    def available(self) -> list[type[AnyGame]]:
        return [game for name in self.names() if (game := self._load(name))]

    def failures(self) -> dict[str, str]:
        """Why each game that is not available failed to load."""
        self.available()
        return dict(self._failures)

    def find(self, game_id: str) -> type[AnyGame]:
        if game := self._load(game_id):
            return game
        known = ", ".join(name for name in self.names() if name not in self._failures)
        unknown = f"there is no game '{game_id}': the games are {known}"
        raise Refusal("unknown_game", self._failures.get(game_id, unknown))

    def create(self, game_id: str, options: Mapping[str, Any]) -> AnyGame:
        """The game with these options, or a `Refusal` that says what is wrong."""
        game = self.find(game_id)
        try:
            return _configured(game, msgspec.convert(options, game.options_type))
        except ValueError as error:
            raise Refusal("bad_input", f"{game_id} options: {error}") from None

    def _load(self, name: str) -> type[AnyGame] | None:
        if name in self._loaders and name not in self._loaded and name not in self._failures:
            try:
                self._loaded[name] = _validated(name, self._loaders[name]())
            except (Exception, SystemExit) as error:
                self._failures[name] = f"{name} is not available: {_cause(error)}"
        return self._loaded.get(name)


def options_of(game: AnyGame) -> Options:
    """The game's options with every default filled in."""
    return msgspec.structs.asdict(game.options)


def describe(game: type[AnyGame]) -> GameInfo:
    _, schemas = msgspec.json.schema_components([game.options_type])
    presets = tuple(game.presets) or (Preset(game.title, {}),)
    schema = schemas[game.options_type.__name__]
    rules = game.rules if issubclass(game, ExtendedGame) else ""
    return GameInfo(game.id, game.title, schema, presets, game.match_games, rules)


@lru_cache(maxsize=64)
def _configured(game: type[AnyGame], options: Any) -> AnyGame:
    """Tables that play with the same options share one instance."""
    return game(options)


def _is_built_in(point: EntryPoint) -> bool:
    return point.module.startswith("glowboard.games.")


def _validated(name: str, game: Any) -> type[AnyGame]:
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise TypeError("its entry point must name a subclass of glowboard.games.Game")
    if game.id != name:
        raise TypeError(f"its id is '{game.id}', but its entry point is called '{name}'")
    for preset in describe(game).presets:
        _configured(game, msgspec.convert(preset.options, game.options_type))
    return game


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
    return games


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
