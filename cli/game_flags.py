"""Naming a game and its options on the command line."""

import argparse
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from glowboard.cli.settings import Settings, add_config_flag
from glowboard.games.game import AnyGame
from glowboard.games.library import Library
from glowboard.protocol.errors import Refusal, UserError

Answer = TypeVar("Answer")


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


def chosen_game(arguments: argparse.Namespace, library: Library) -> AnyGame:
    options_type = library.find(arguments.game).options_type
    texts = dict(arguments.option)
    known = [field.encode_name for field in msgspec.structs.fields(options_type)]
    if unknown := [key for key in texts if key not in known]:
        advice = f"its options are {', '.join(known)}" if known else "it has none"
        raise UserError(f"{arguments.game} has no option '{unknown[0]}': {advice}")
    try:
        options = msgspec.convert(texts, options_type, strict=False)
    except ValueError as error:
        raise UserError(f"{arguments.game} options: {error}") from None
    return library.create(arguments.game, msgspec.to_builtins(options))


def safely(settings: Settings, game_id: str, work: Callable[[], Answer]) -> Answer:
    """Do some work with a game. A plug-in's is done in a child, whose watchdog times its calls."""

    def report(_disabled: object = None) -> Answer:
        with reporting_game_errors(game_id):
            return work()

    if game_id not in settings.library().plug_ins():
        return report()
    from glowboard.cli.game_trial import in_child

    return in_child(report, settings.seconds_for_games())


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a number from {least} to {most}, not '{text}'")
        return int(text)

    return read


@contextmanager
def reporting_game_errors(game_id: str) -> Iterator[None]:
    """Turn a game's exception into a message with the game's id, the file and the line."""
    try:
        yield
    except (UserError, Refusal, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise UserError(f"{game_id} failed: {error!r} at {place.filename}:{place.lineno}") from None


def _key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"an option is KEY=VALUE, such as width=4, not '{text}'")
    return key.strip(), value.strip()
