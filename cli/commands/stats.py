"""`glowboard stats`."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime

from glowboard.cli.flags import identifier
from glowboard.cli.settings import add_config_flag, add_data_flag, load_settings
from glowboard.engine.store import best_scores, database, history, ranking
from glowboard.protocol.messages import BestScores, Standing, encode
from glowboard.protocol.text import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_flag(parser)
    add_data_flag(parser)
    parser.add_argument("--table", type=identifier, metavar="NAME", help="only this table")
    parser.add_argument("--game", type=plain, metavar="ID", help="only this game")
    parser.add_argument("--since", type=_day, metavar="DATE", help="from this day, as 2026-09-01")
    parser.add_argument(
        "--tournament", type=identifier, metavar="LABEL", help="only this tournament's games"
    )
    parser.add_argument("--json", action="store_true", help="print totals as a JSON list")


def run(arguments: argparse.Namespace) -> int:
    data = load_settings(arguments).data
    selection = history.Selection(
        arguments.table, arguments.game, arguments.since, arguments.tournament
    )
    with database.reading(data) as connection:
        rows = history.tallies(connection, selection)
        games = [] if arguments.json else sorted({row.game for row in rows})
        wanted = [("All games", selection)] if len(games) > 1 else []
        wanted += [(game, selection._replace(game=game)) for game in games]
        rankings = [(title, ranking.read(connection, each)) for title, each in wanted]
        best = best_scores.read(connection, selection, {})
    if arguments.json:
        print(encode([*rows, *_as_rows(best)]).decode())
        return 0
    if not (rows or best):
        is_all = selection == history.Selection()
        print(f"No finished games in {data} {'count yet' if is_all else 'match that'}.")
    for number, (title, unrated) in enumerate(rankings):
        if number:
            print()
        _print_ranking(title, ranking.rate(data, unrated))
    for number, table in enumerate(best, start=len(rankings)):
        if number:
            print()
        _print_best(table)
    return 0


def _as_rows(best: Iterable[BestScores]) -> Iterator[dict[str, object]]:
    """Best scores as JSON rows. They also have the totals' keys, so that all rows read alike."""
    for table in best:
        for each in table.scores:
            row = {"name": each.name, "game": table.game, "wins": 0, "draws": 0, "losses": 0}
            yield {**row, "options": table.options, "score": each.score}


def _day(text: str) -> date:
    try:
        return datetime.strptime(text.strip().replace("/", "-"), "%Y-%m-%d").date()
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a date such as 2026-09-01") from None


def _print_ranking(title: str, standings: Sequence[Standing]) -> None:
    lines = []
    for each in standings:
        results = each.wins, each.draws, each.losses
        lines.append((each.name, (each.rating, sum(results), *results)))
    _print_table(title, ("Rating", "Played", "Wins", "Draws", "Losses"), lines)


def _print_best(table: BestScores) -> None:
    options = ", ".join(f"{key}={encode(value).decode()}" for key, value in table.options.items())
    title = f"{table.game} ({options})" if options else table.game
    _print_table(title, ["Best score"], [(each.name, [each.score]) for each in table.scores])


def _print_table(
    title: str, headings: Sequence[str], lines: Sequence[tuple[str, Sequence[int]]]
) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    place, *counts = (Column(each, justify="right") for each in ("#", *headings))
    table = Table(place, Column("Player", overflow="fold"), *counts, box=None, pad_edge=False)
    for number, (name, figures) in enumerate(lines, start=1):
        table.add_row(str(number), plain(name), *map(str, figures))
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(plain(title), style="bold")
    console.print(table)
