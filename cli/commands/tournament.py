"""`glowboard tournament`."""

import argparse
import signal
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from itertools import takewhile
from pathlib import Path

from glowboard.bots.entrants import MAX_ENTRANTS, Entrant, read_entrants
from glowboard.bots.organizer import Organizer
from glowboard.bots.player import Contest, Setup, load_faults
from glowboard.bots.tournament import Rules, Tournament, open_tournament, random_opening
from glowboard.cli import bot_flags, tournament_engine
from glowboard.cli.flags import identifier
from glowboard.cli.game_flags import add_option_flag, chosen_game, whole_number, with_game_files
from glowboard.cli.progress import progress
from glowboard.cli.running_table import find_table
from glowboard.cli.settings import Settings
from glowboard.devices import Session
from glowboard.engine.table.settings import DEFAULT_GAME
from glowboard.host import confinement
from glowboard.host.loader import GameSpec, variant_of
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import encode
from glowboard.protocol.text import plain
from glowboard.protocol.topics import default_device_id
from glowboard.runtime.process import on_stop

MAX_GAMES = 1000
MAX_OPENING_MOVES = 100
MIN_MOVE_SECONDS, MAX_MOVE_SECONDS = 0.05, 3600
OUTPUT_FOLDER = "printed"
_MAX_REASONS_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "entrants",
        metavar="ENTRANT",
        nargs="+",
        help="a bot's file, computer:LEVEL, or online:NAME for a bot at a running table",
    )
    parser.add_argument(
        "--game",
        default=DEFAULT_GAME,
        metavar="ID",
        help="the game, or its file (default: %(default)s)",
    )
    add_option_flag(parser)
    parser.add_argument(
        "--games",
        type=whole_number(1, MAX_GAMES),
        default=2,
        metavar="N",
        help="the games that each pair plays (default: %(default)s)",
    )
    parser.add_argument(
        "--move-seconds",
        type=_move_seconds,
        default=5.0,
        metavar="S",
        help="the time for each move (default: %(default)g)",
    )
    parser.add_argument(
        "--openings",
        type=whole_number(0, MAX_OPENING_MOVES),
        default=0,
        metavar="N",
        help="begin with N random moves; each such opening is played from both sides",
    )
    parser.add_argument(
        "--at-once",
        type=whole_number(1, MAX_ENTRANTS // 2),
        default=8,
        metavar="N",
        help="the most games to play at once (default: %(default)s)",
    )
    parser.add_argument(
        "--watch", action="store_true", help="play at a running table, slowly enough to follow"
    )
    parser.add_argument(
        "--name", type=identifier, help="its label in the history; an earlier one is resumed"
    )
    parser.add_argument("--json", action="store_true", help="print the standings as a JSON list")
    parser.add_argument(
        "--trust", action="store_true", help="let the files read, write and connect as you can"
    )
    bot_flags.add_to(parser, default_id="tournament")


def run(arguments: argparse.Namespace) -> int:
    settings, (arguments.game,) = with_game_files([arguments.game], find_table(arguments).settings)
    entrants = read_entrants(arguments.entrants)
    with closing(settings.library) as library:
        game = chosen_game(arguments, library)
        listing, variant = library.find(game.id), library.call(variant_of, game)
    if variant.seats != 2 or variant.is_real_time:
        raise UserError("a tournament needs a game for two who take turns")
    if arguments.openings and "chance" in variant.needs:
        raise UserError("--openings is for a game with no chance, since dice vary a game already")
    has_files = any(each.file for each in entrants)
    way = _way_to_confine() if has_files and not arguments.trust else None
    contest = Contest(game, arguments.move_seconds, way, _code_of(game, Path(listing.file)))
    setup = Setup("", {game.id: game.source}, memory_mib=arguments.memory, contest=contest)
    entrants = _those_that_load(entrants, setup)
    rules = Rules(
        game.id, game.options, arguments.games, arguments.move_seconds, arguments.openings
    )
    tournament_engine.collect_games(settings)
    tournament = open_tournament(rules, entrants, settings.data, arguments.name)
    with closing(library):
        tournament.openings = [
            library.call(random_opening, game, rules.openings, f"{tournament.label} {number}")
            for number in range((rules.games + 1) // 2 if rules.openings else 0)
        ]
    printed = settings.data / OUTPUT_FOLDER / tournament.label
    setup = setup._replace(contest=contest._replace(output=printed))
    done = f", {len(tournament.played)} already played" if tournament.played else ""
    games = "1 game" if tournament.length == 1 else f"{tournament.length} games"
    _tell(f"Tournament {tournament.label}: {games} of {listing.info.title}{done}")
    if tournament.left and not _play(tournament, setup, settings, arguments):
        _tell(f"Stopped after {_count(tournament)}. Run the same command to go on.")
        return 128 + signal.SIGINT
    if arguments.json:
        print(encode(tournament.table.lines()).decode())
    else:
        _print_standings(tournament)
    sys.stdout.flush()
    _print_forfeits(tournament, _tell if arguments.json else print)
    if printed.exists():
        _tell(f"What the bots printed is in {printed}")
    return 0


def _those_that_load(entrants: list[Entrant], setup: Setup) -> list[Entrant]:
    files = [setup._replace(name=each.name, file=each.file) for each in entrants if each.file]
    faults = load_faults(files)
    for name, fault in faults.items():
        _tell(f"Left out: {fault.words(name)}")
    if len(entrants) - len(faults) < 2:
        raise UserError("a tournament needs two entrants that load")
    return [each for each in entrants if each.name not in faults]


def _way_to_confine() -> confinement.Way:
    if not confinement.ways():
        raise UserError(
            f"the bots cannot be confined: {confinement.why_not()}. "
            "If you have read their files, add --trust to run them with all your rights"
        )
    return confinement.ways()[0]


def _code_of(game: GameSpec, file: Path) -> tuple[Path, ...]:
    """The game's file and packages, which a confined bot must be allowed to read.

    An editable install keeps them outside Python's own folders.
    """
    if isinstance(game.source.code, bytes):
        return ()
    packages = takewhile(lambda folder: (folder / "__init__.py").exists(), file.parents)
    return file, *packages


def _play(
    tournament: Tournament, setup: Setup, settings: Settings, arguments: argparse.Namespace
) -> bool:
    """Returns whether all the remaining games were played."""
    has_online = any(each.is_online for each in tournament.entrants)
    shared = bool(arguments.watch or arguments.table or has_online)
    if shared:
        broker, tables = settings.broker, [arguments.table or next(iter(settings.tables))]
    else:
        broker = tournament_engine.free_broker()
        count = min(arguments.at_once, len(tournament.entrants) // 2)
        tables = [f"table{number}" for number in range(1, count + 1)]
    device = arguments.id or default_device_id("tournament", tables[0])[-64:]
    session = Session(broker, device, "tournament", tables, settings.data)
    on_stop(session.stop)
    steps = [] if sys.stderr.isatty() else [_progress_lines(tournament)]
    expected = len(tournament.played) + len(tournament.left)
    with ExitStack() as running:
        if not shared:
            engine = tournament_engine.own_engine(settings, tournament.label, broker, tables)
            steps.append(running.enter_context(engine))
        running.enter_context(session)
        running.enter_context(progress(lambda: _count(tournament)))
        organizer = Organizer(tournament, setup, session, shared, arguments.watch)
        try:
            organizer.run(lambda: [step() for step in steps])
        except UserError as error:
            resume = ". Run the same command to go on" if tournament.played else ""
            raise UserError(f"{error}{resume}") from None
    return len(tournament.played) == expected


def _progress_lines(tournament: Tournament) -> Callable[[], object]:
    """A function that prints a line after each tenth of the games, for output to a log."""
    said = 10 * len(tournament.played) // tournament.length

    def say() -> None:
        nonlocal said
        if (tenths := 10 * len(tournament.played) // tournament.length) > said:
            said = tenths
            _tell(_count(tournament))

    return say


def _count(tournament: Tournament) -> str:
    return f"{len(tournament.played)} of {tournament.length} games"


def _print_standings(tournament: Tournament) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    standings, points = tournament.table.lines(), tournament.table.taken
    places = [str(each.place) for each in standings]
    titles = "Points", "Wins", "Draws", "Losses", "Rating"

    def table(*columns: str) -> Table:
        numbers = [Column(title, justify="right") for title in columns]
        return Table(Column("", justify="right"), "Bot", *numbers, box=None, pad_edge=False)

    totals, against = table(*titles), table(*places)
    for place, each in zip(places, standings, strict=True):
        counts = each.wins, each.draws, each.losses, each.rating
        totals.add_row(place, each.name, f"{each.points:g}", *map(str, counts))
        taken = [points.get((each.name, other.name)) for other in standings]
        against.add_row(place, each.name, *("-" if n is None else f"{n:g}" for n in taken))
    # A wide cross-table is better wrapped by the terminal than cut short.
    console = Console(markup=False, emoji=False, highlight=False, width=1000)
    console.print("", totals, "\nPoints taken from each opponent:", against, sep="\n")


def _print_forfeits(tournament: Tournament, show: Callable[[str], None]) -> None:
    results = [each.result for each in tournament.played]
    reasons = Counter(each.text for each in results if each.reason in ("forfeit", "time"))
    if reasons:
        show("\nForfeits:")
    for reason, count in reasons.most_common(_MAX_REASONS_SHOWN):
        show(f"{count:4} × {plain(reason or '')}")
    if len(reasons) > _MAX_REASONS_SHOWN:
        show("The rest are in 'glowboard history --json'.")


def _tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def _move_seconds(text: str) -> float:
    with suppress(ValueError):
        if MIN_MOVE_SECONDS <= (seconds := float(text)) <= MAX_MOVE_SECONDS:
            return seconds
    raise argparse.ArgumentTypeError(
        f"give a number of seconds from {MIN_MOVE_SECONDS} to {MAX_MOVE_SECONDS}, not '{text}'"
    )
