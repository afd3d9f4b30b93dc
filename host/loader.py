"""Loading games into this process. Only a host's child loads one that is not built in."""

import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import compress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from glowboard.games.check.answers import checked, create
from glowboard.games.check.declared import attribute, describe, options_of
from glowboard.games.check.faults import GameFault, blaming, explain, file_of
from glowboard.games.game import AnyGame, Game
from glowboard.host.file_stamp import Stamp, stamp_of
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.messages import NEEDS, GameInfo
from glowboard.protocol.state import Options

_KEPT_INSTANCES = 64


class Source(NamedTuple):
    """Where games come from. `name` is a file's path, or else the id of its one game.

    For a file, `code` is its bytes as first read, so that every process plays by the same rules
    even if the file changes. Otherwise `code` is an entry point's `module:Class`, or a class.
    """

    name: str
    code: bytes | str | type[AnyGame]

    @property
    def is_trusted(self) -> bool:
        """Whether the game is built in, or is a class that this process has already loaded."""
        code = self.code
        return code.startswith("glowboard.games.") if isinstance(code, str) else callable(code)


class GameSpec(NamedTuple):
    """A game with its options, in a form that can be sent to a host."""

    source: Source
    id: str
    options: Options

    def load(self) -> type[AnyGame]:
        return _games_in(self.source)[self.id]

    def create(self) -> AnyGame:
        """Tables that play with the same options share one instance."""
        # The cache key includes the types, since 1 == True but a game accepts only one of them.
        options: Any = tuple((key, type(value), value) for key, value in self.options.items())
        return _created(self.source, self.id, options)


class Variant(Struct, frozen=True):
    """What menus and settings need to know of a game with its options, all of them filled in.

    `colors` is how many colours a display needs: the larger of the seats and the piece colours.
    """

    game: str
    title: str
    options: Options
    size: tuple[int, int]
    gravity: bool
    match_games: int | None
    seats: int
    needs: tuple[str, ...]
    from_set_position: bool
    buttons: dict[str, str]
    three_buttons: dict[str, str]
    real_pieces: bool
    colors: int

    @property
    def is_real_time(self) -> bool:
        return "real_time" in self.needs


class Listing(Struct, frozen=True):
    """A loaded game. `variants` has one entry for each preset, and `stamp` is that of `file`."""

    info: GameInfo
    variants: tuple[Variant, ...]
    export_format: str | None
    file: str
    stamp: Stamp


def inspect(source: Source) -> dict[str, Listing | str]:
    """Each of the source's games by id: its listing, or why it cannot be played."""
    found: dict[str, Listing | str] = {}
    for game_id, game in _games_in(source).items():
        try:
            with blaming(game):
                info = describe(game)
            specs = [GameSpec(source, game_id, preset.options) for preset in info.presets]
            file = file_of(game)
            variants = tuple(map(variant_of, specs))
            presets = (
                replace(preset, seats=variant.seats, needs=variant.needs)
                for preset, variant in zip(info.presets, variants, strict=True)
            )
            info = replace(info, presets=tuple(presets))
            found[game_id] = Listing(info, variants, game.export_format, file, stamp_of(Path(file)))
        except Refusal as refusal:
            found[game_id] = refusal.detail if isinstance(refusal, GameFault) else refusal.message
    return found


def variant_of(spec: GameSpec) -> Variant:
    game = spec.create()
    size, seats = (game.width, game.height), len(game.sides)
    constants = checked(game).constants
    has = seats != 2, "chances" in constants.defines, "tick_seconds" in constants.defines
    needs = tuple(compress(NEEDS, has))
    facts = size, bool(game.gravity), game.match_games, seats, needs, bool(game.from_set_position)
    buttons = constants.buttons, constants.three_buttons
    # Real pieces cannot stand on thin lines, or keep up with real time or whole-board buttons.
    has_lines = game.layout and (game.layout.thin_rows or game.layout.thin_columns)
    real_pieces = bool(game.real_pieces) and not (has_lines or buttons[0] or "real_time" in needs)
    colors = max(seats, len({piece.rgb for piece in constants.pieces.values() if piece.rgb}))
    return Variant(spec.id, game.title, options_of(game), *facts, *buttons, real_pieces, colors)


def run_file(name: str, path: str, code: bytes) -> ModuleType:
    """Run a Python file as a new module, which may import the files in its folder."""
    # The folder goes last on the path, so that a random.py in it hides no standard module.
    # No bytecode is written, since a cached copy could hide a quick edit.
    if (folder := str(Path(path).parent)) not in sys.path:
        sys.path.append(folder)
    sys.dont_write_bytecode = True
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    exec(compile(code, path, "exec"), vars(module))
    return module


@lru_cache(maxsize=_KEPT_INSTANCES)
def _created(source: Source, game_id: str, options: tuple[tuple[str, type, Any], ...]) -> AnyGame:
    return create(_games_in(source)[game_id], {key: value for key, _, value in options})


@cache
def _games_in(source: Source) -> dict[str, type[AnyGame]]:
    name, code = source
    with _loading(name):
        if isinstance(code, bytes):
            return _games_in_file(name, code)
        game = pkgutil.resolve_name(code) if isinstance(code, str) else code
        if not (isinstance(game, type) and issubclass(game, Game)):
            raise UserError("its entry point must name a subclass of glowboard.games.Game")
        if game.id != name:
            raise UserError(f"its id is '{game.id}', but its entry point is called '{name}'")
        return {name: game}


def _games_in_file(path: str, code: bytes) -> dict[str, type[AnyGame]]:
    module = run_file(f"glowboard_game_file_{Path(path).stem}", path, code)
    games = {}
    for each in vars(module).values():
        is_game = isinstance(each, type) and issubclass(each, Game) and hasattr(each, "id")
        if is_game and each.__module__ == module.__name__:
            with blaming(each):
                games[attribute(each, "id", str)] = each
    if not games:
        raise UserError("it defines no subclass of glowboard.games.Game with an id")
    return games


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (GameFault, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise GameFault(Path(name).name, explain(error)) from error
