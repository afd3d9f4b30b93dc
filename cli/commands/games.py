"""`glowboard games`."""

import argparse
import json
import sys
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from glowboard.cli.game_flags import add_option_flag, chosen_game, reporting_game_errors
from glowboard.cli.settings import add_config_flag, load_settings
from glowboard.games import BrokenGame, check_game
from glowboard.games.complexity import analyse
from glowboard.games.game import AnyGame
from glowboard.games.library import Library, describe, options_of
from glowboard.protocol.errors import UserError
from glowboard.protocol.state import Options
from glowboard.protocol.text import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--check", metavar="ID", help="test a game's rules over random games")
    task.add_argument("--analyse", metavar="ID", help="count or estimate how big a game is")
    add_option_flag(parser)
    add_config_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    library = load_settings(arguments).library()
    arguments.game = arguments.analyse if arguments.check is None else arguments.check
    if arguments.game is None:
        if arguments.option:
            raise UserError("--option goes with --check or --analyse")
        print(*map(plain, _listing(library)), sep="\n")
        return 0
    with reporting_game_errors(arguments.game):
        game = chosen_game(arguments, library)
        if arguments.check:
            return _check(game, options_of(game) if arguments.option else None)
        print(*_analysis(game), sep="\n")
    return 0


def _listing(library: Library) -> Iterator[str]:
    width = max(map(len, library.names()), default=0) + 2
    for game in library.available():
        info = describe(game)
        yield f"{info.id:{width}}{info.title}"
        for name, schema in info.options.get("properties", {}).items():
            yield f"{'':{width}}  {name}: {_allowed(schema)}{_default(schema)}"
        if game.presets:
            yield f"{'':{width}}  on the menu: {', '.join(each.title for each in info.presets)}"
    for name, failure in library.failures().items():
        yield f"{name:{width}}{failure}"


def _allowed(schema: dict[str, Any]) -> str:
    """An option's JSON Schema in a few words."""
    if "anyOf" in schema:
        return " or ".join(_allowed(each) for each in schema["anyOf"] if each.get("type") != "null")
    if "enum" in schema:
        return " or ".join(map(str, schema["enum"]))
    if "minimum" in schema and "maximum" in schema:
        return f"{schema['minimum']} to {schema['maximum']}"
    words = {"boolean": "true or false", "integer": "a whole number", "number": "a number"}
    return words.get(str(schema.get("type")), "text")


def _default(schema: dict[str, Any]) -> str:
    default = schema.get("default")
    return ", optional" if default is None else f", default {json.dumps(default)}"


def _check(game: AnyGame, options: Options | None) -> int:
    try:
        moves = check_game(type(game), options)
    except BrokenGame as fault:
        print(plain(str(fault)), file=sys.stderr)
        return 1
    print(f"{game.id} passed: no fault in {moves:,} moves of random games")
    return 0


def _analysis(game: AnyGame) -> Iterator[str]:
    size = analyse(game)
    about = "about " if size.samples else ""

    def figure(number: int) -> str:
        return f"about {Decimal(number):.0e} (estimate)" if size.samples else f"{number:,}"

    if size.samples:
        yield f"{game.title}: too big to count, so estimated from {size.samples:,} random games"
    else:
        yield f"{game.title}: counted exactly"
    yield f"Board size        {game.width}×{game.height}, {game.width * game.height} cells"
    yield f"Branching factor  {about}{size.branching:.1f}{' (estimate)' if about else ''}"
    yield f"Positions         {figure(size.positions)}"
    yield f"Possible games    {figure(size.games)}"
    yield f"Game-tree nodes   {figure(size.nodes)}"
