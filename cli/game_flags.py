"""Naming a game and its options on the command line."""

import argparse
import dataclasses
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from glowboard.cli.flags import names_a_python_file
from glowboard.cli.settings import Settings, add_config_flag
from glowboard.host.library import Library
from glowboard.host.loader import GameSpec
from glowboard.protocol.errors import UserError
from glowboard.protocol.state import Options


def add_game_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a game's id, as `glowboard games` lists it")
    add_option_flag(parser)
    add_config_flag(parser)


def add_option_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        type=_key_and_value,
        metavar="KEY=VALUE",
        help="one of the game's options, such as width=4; repeat it for several",
    )


def chosen_game(arguments: argparse.Namespace, library: Library) -> GameSpec:
    """The game that the arguments name, with defaults for the options that were not given."""
    typed = library.spec(arguments.game, dict(arguments.option))
    options = library.call(_read_options, typed)
    return typed._replace(options=library.variant(typed.id, options).options)


def games_in_file(file: Path, settings: Settings) -> tuple[Library, list[str]]:
    """A library with this file's games, and their ids."""
    if not file.is_file():
        raise UserError(f"there is no file {file}")
    library = Library([file.absolute()], seconds=settings.game_seconds)
    return library, library.ids_in(file.absolute())


def game_or_file(
    name: str, arguments: argparse.Namespace, settings: Settings
) -> tuple[Library, GameSpec]:
    """An installed game by its id, or the first game in a .py file, with the options given."""
    library = settings.library
    if names_a_python_file(name):
        library, (name, *_) = games_in_file(Path(name).expanduser(), settings)
    return library, chosen_game(argparse.Namespace(game=name, option=arguments.option), library)


def with_game_files(names: Iterable[str], settings: Settings) -> tuple[Settings, list[str]]:
    """The settings with each .py file in `names` added to `game_files`, and the games' ids.

    A file stands for the first game in it.
    """
    ids, files = [], list(settings.game_files)
    for name in names:
        if names_a_python_file(name):
            files.append(Path(name).expanduser().absolute())
            library, (name, *_) = games_in_file(files[-1], settings)
            library.close()
        ids.append(name)
    return dataclasses.replace(settings, game_files=tuple(dict.fromkeys(files))), ids


def _read_options(typed: GameSpec) -> Options:
    options_type = typed.load().options_type
    known = [field.encode_name for field in msgspec.structs.fields(options_type)]
    if unknown := [key for key in typed.options if key not in known]:
        advice = f"its options are {', '.join(known)}" if known else "it has none"
        raise UserError(f"{typed.id} has no option '{unknown[0]}': {advice}")
    try:
        options: Options = msgspec.to_builtins(
            msgspec.convert(typed.options, options_type, strict=False)
        )
    except ValueError as error:
        raise UserError(f"{typed.id} options: {error}") from None
    return options


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a number from {least} to {most}, not '{text}'")
        return int(text)

    return read


def _key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"an option is KEY=VALUE, such as width=4, not '{text}'")
    return key.strip(), value.strip()
