"""`glowboard bot`."""

import argparse
import random
import re
from contextlib import closing

from anyascii import anyascii

from glowboard.bots.entrants import Entrant, file_entrant
from glowboard.bots.file_bot import FileBot
from glowboard.bots.player import Setup
from glowboard.cli import bot_flags
from glowboard.cli.flags import names_a_python_file
from glowboard.cli.game_flags import add_option_flag, game_or_file, whole_number, with_game_files
from glowboard.cli.running_table import find_table
from glowboard.cli.settings import load_settings
from glowboard.devices import Session
from glowboard.engine.table.settings import DEFAULT_GAME
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import NEEDS
from glowboard.protocol.state import LEVELS
from glowboard.protocol.topics import default_device_id
from glowboard.runtime.process import on_stop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a Python file with choose(game, position)")
    parser.add_argument(
        "--game",
        action="append",
        default=[],
        metavar="ID",
        help="a game, or its file; repeat it for more (default: all for two, with no dice)",
    )
    parser.add_argument(
        "--against",
        metavar="LEVEL_OR_FILE",
        help="play here, with no table, against easy, medium, hard, best or another bot's file",
    )
    parser.add_argument(
        "--games", type=whole_number(1, 10_000), metavar="N", help="with --against (default: 1)"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="with --against: repeat those games")
    add_option_flag(parser)
    bot_flags.add_to(parser, default_id="bot-NAME")


def run(arguments: argparse.Namespace) -> int:
    if arguments.against:
        return _practise(arguments)
    if arguments.games or arguments.option or arguments.seed is not None:
        raise UserError("--games, --option and --seed go with --against")
    table_settings = find_table(arguments, or_try_out=True).settings
    settings, named = with_game_files(arguments.game, table_settings)
    name, path, _ = file_entrant(arguments.file)
    assert path
    table = arguments.table or next(iter(settings.tables))
    spelt = re.sub(r"[^\w-]", "-", anyascii(name))
    device = arguments.id or default_device_id(f"bot-{spelt}", table)[-64:]
    with closing(settings.library) as library:
        names = named or filter(library.is_available, library.names())
        games = {name: library.spec(name, {}).source for name in names}
    setup = Setup(name, games, path, memory_mib=arguments.memory)
    with Session(settings.broker, device, "ai", [table], settings.data) as session:
        on_stop(session.stop)
        # A bot may well assume two sides and no dice, unless its author has named the games.
        FileBot(setup, session, NEEDS if arguments.game else ()).run()
    return 0


def _practise(arguments: argparse.Namespace) -> int:
    from glowboard.bots.practice import practise  # Imported late: it loads the searches.

    if len(arguments.game) > 1:
        raise UserError("--against plays one game: give --game once")
    mine, against = file_entrant(arguments.file), arguments.against
    if level := next((each for each in LEVELS if each == against.removeprefix("computer:")), None):
        other = Entrant(f"Computer ({level})", level=level)
    elif names_a_python_file(against):
        other = file_entrant(against)
    else:
        raise UserError(f"--against takes {', '.join(LEVELS)} or a .py file, not '{against}'")
    name = next(iter(arguments.game), DEFAULT_GAME)
    library, spec = game_or_file(name, arguments, load_settings(arguments))
    library.close()
    seed = random.randrange(10_000) if arguments.seed is None else arguments.seed
    game, games = spec.create(), arguments.games or 1
    score = practise(game, mine, other, games, seed)
    tally = f"against {other.name}: won {score.wins}, drew {score.draws}, lost {score.losses}"
    if len(game.sides) == 1:
        tally = f"solved {score.wins} of {games}"
    print(f"\n{mine.name} {tally}. To repeat this, add --seed {seed}")
    return int(score.has_failed)
