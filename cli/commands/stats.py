"""`glowboard stats`."""

import argparse

from glowboard.cli.flags import identifier
from glowboard.cli.settings import add_config_flag, add_data_flag, load_settings
from glowboard.engine.store import history
from glowboard.protocol.messages import StatsRow, encode
from glowboard.protocol.text import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_flag(parser)
    add_data_flag(parser)
    parser.add_argument("--table", type=identifier, metavar="NAME", help="only this table")
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(arguments: argparse.Namespace) -> int:
    data = load_settings(arguments).data
    rows = history.stats(data, arguments.table)
    if arguments.json:
        print(encode(rows).decode())
    elif rows:
        _print_table(rows)
    else:
        print(f"No finished games in {data} yet.")
    return 0


def _print_table(rows: list[StatsRow]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    counts = [Column(title, justify="right") for title in ("Wins", "Draws", "Losses")]
    table = Table("Player", "Game", *counts, box=None, pad_edge=False)
    for row in rows:
        table.add_row(plain(row.name), row.game, *map(str, (row.wins, row.draws, row.losses)))
    Console(markup=False, emoji=False, highlight=False).print(table)
