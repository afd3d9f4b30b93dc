"""`glowboard export`."""

import argparse
import sys
from collections.abc import Iterable

from msgspec.structs import asdict

from glowboard.cli.flags import identifier
from glowboard.cli.settings import Settings, add_config_flag, add_data_flag, load_settings
from glowboard.engine.store import database, history
from glowboard.games import FinishedGame
from glowboard.games.check.answers import checked
from glowboard.host.library import Library
from glowboard.host.loader import GameSpec
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.messages import encode
from glowboard.protocol.text import plain

JSON_LINES = "jsonl"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_flag(parser)
    add_data_flag(parser)
    parser.add_argument("--table", type=identifier, metavar="NAME", help="only this table")
    parser.add_argument("--game", type=plain, metavar="ID", help="only this game")
    parser.add_argument(
        "--format",
        type=str.lower,
        default=JSON_LINES,
        metavar="NAME",
        help="jsonl (the default), or a game's own format such as pgn, for only those games",
    )


def run(arguments: argparse.Namespace) -> int:
    """Writes UTF-8 whatever the locale, so that no name is lost."""
    settings = load_settings(arguments)
    writers = [] if arguments.format == JSON_LINES else _writers(arguments.format, settings.library)
    return _export(arguments, settings, writers)


def _writers(name: str, library: Library) -> list[str]:
    """The ids of the games that export in the format `name`."""
    formats = {game.info.id: form for game in library.available() if (form := game.export_format)}
    if name not in formats.values():
        known = ", ".join([JSON_LINES, *sorted(set(formats.values()))])
        problem = f"no installed game writes '{name}': the formats are {known}"
        raise UserError("; ".join([problem, *library.failures().values()]))
    return [game for game, each in formats.items() if each == name]


def _export(arguments: argparse.Namespace, settings: Settings, writers: list[str]) -> int:
    unreadable = []

    def leave_out(number: int, cause: str) -> None:
        history.warn_of_unreadable(number, cause)
        unreadable.append(number)

    with database.reading(settings.data, slowly=True) as connection:
        selection = history.Selection(arguments.table, arguments.game)
        stored = history.games(connection, selection, on_unreadable=leave_out)
        games = (each.by_side() for each in stored)
        if arguments.format == JSON_LINES:
            written, failed = _write_lines(games), 0
        else:
            own = (each for each in games if each.game in writers)
            written, failed = _write_own_format(own, settings.library)
    failed += len(unreadable)
    if not (written or failed):
        print(f"There are no games to export in {settings.data}.", file=sys.stderr)
    return 1 if failed else 0


def _write_lines(games: Iterable[FinishedGame]) -> int:
    written = 0
    for finished in games:
        fields = asdict(finished)
        if len(finished.names) <= 2:  # With one or two players, `winner` gives the places.
            del fields["places"]
        for key in ("points", "clock"):
            if (value := fields.pop(key)) is not None:
                fields[key] = value
        sys.stdout.buffer.write(encode(fields) + b"\n")
        written += 1
    return written


def _text_of(spec: GameSpec, finished: FinishedGame) -> str:
    return checked(spec.create()).export(finished)


def _write_own_format(games: Iterable[FinishedGame], library: Library) -> tuple[int, int]:
    """Returns how many games were written and how many failed. A failure skips only that game."""
    written = failed = 0
    for finished in games:
        try:
            text = library.call(_text_of, library.spec(finished.game, finished.options), finished)
        except Refusal as error:
            which = f"the {finished.game} game that ended {finished.finished_at}"
            print(plain(f"glowboard: left out {which}: {error}"), file=sys.stderr)
            failed += 1
        else:
            sys.stdout.buffer.write(f"{text}\n\n".encode())
            written += 1
    return written, failed
