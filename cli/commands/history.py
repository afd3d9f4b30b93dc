"""`glowboard history`."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice

from rich.console import Console, Group
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from glowboard.cli.flags import identifier
from glowboard.cli.settings import Settings, add_config_flag, add_data_flag, load_settings
from glowboard.devices.common import marks
from glowboard.devices.common.keyboard import Keyboard
from glowboard.devices.common.symbols import symbol_board
from glowboard.engine.store import database, history
from glowboard.engine.store.history import Selection, StoredGame
from glowboard.engine.store.replay import replay_step
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import GameSummary, ReplayStep, encode
from glowboard.protocol.state import turn_order
from glowboard.protocol.text import plain

PAGE_GAMES = 20
# How many moves each key steps forward. A negative number steps back.
_STRIDES = {"KEY_RIGHT": 1, "KEY_LEFT": -1}
_STRIDES |= dict.fromkeys(("KEY_UP", "KEY_HOME"), -sys.maxsize)
_STRIDES |= dict.fromkeys(("KEY_DOWN", "KEY_END"), sys.maxsize)
_QUITS = ("q", "KEY_ESCAPE", "KEY_CTRL_D")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "number", nargs="?", type=_count, metavar="NUMBER", help="step through this game"
    )
    add_config_flag(parser)
    add_data_flag(parser)
    parser.add_argument("--player", type=plain, metavar="NAME", help="only this player's games")
    parser.add_argument("--game", type=plain, metavar="ID", help="only this game")
    parser.add_argument("--table", type=identifier, metavar="NAME", help="only this table")
    parser.add_argument("--tournament", type=identifier, metavar="LABEL", help="only its games")
    parser.add_argument("--before", type=_count, metavar="NUMBER", help="only older games")
    parser.add_argument(
        "--limit", type=_count, metavar="N", help=f"how many (default: {PAGE_GAMES}; in JSON, all)"
    )
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments)
    selection = Selection(arguments.table, arguments.game, tournament=arguments.tournament)
    console = Console(markup=False, emoji=False, highlight=False)
    if arguments.number:
        stored = _find(settings, selection, arguments.number)
        if arguments.json:
            sys.stdout.buffer.write(encode([stored]) + b"\n")
        else:
            _show(settings, stored, console)
        return 0
    with database.reading(settings.data, slowly=arguments.json) as connection:
        player, before, limit = arguments.player, arguments.before, arguments.limit
        if arguments.json:
            games = history.games(
                connection, selection, player=player, before=before, newest_first=True
            )
            sys.stdout.buffer.write(encode(list(islice(games, limit))) + b"\n")
            return 0
        page = history.page(connection, selection, {}, player, before, limit or PAGE_GAMES)
    if not page.games:
        is_all = selection == Selection() and not (player or before)
        print(f"No finished games in {settings.data} {'yet' if is_all else 'match that'}.")
        return 0
    console.print(_list(page.games))
    print(f"\nTo step through one: glowboard history {page.games[0].number}")
    if page.more:
        print(f"For older games, add: --before {page.games[-1].number}")
    return 0


def _count(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < sys.maxsize):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 1 up")
    return int(text)


def _find(settings: Settings, selection: Selection, number: int) -> StoredGame:
    with database.reading(settings.data) as connection:
        stored = history.game(connection, selection, number)
    if stored is None:
        raise UserError(f"there is no game {number} to show: `glowboard history` lists them")
    return stored


def _list(games: Sequence[GameSummary]) -> Table:
    columns = [Column(title, overflow="fold") for title in ("Game", "Players", "Result")]
    number, ended = Column("#", justify="right", no_wrap=True), Column("Ended", no_wrap=True)
    table = Table(number, ended, *columns, box=None, pad_edge=False)
    for each in games:
        words = _local(each.finished_at), _game_or_tournament(each), " v ".join(each.names)
        table.add_row(str(each.number), *map(plain, (*words, _verdict(each))))
    return table


def _game_or_tournament(stored: GameSummary) -> str:
    """The game's id and any tournament's label. A generated label already starts with the id."""
    if stored.tournament and not stored.tournament.startswith(f"{stored.game}-"):
        return f"{stored.game} ({stored.tournament})"
    return stored.tournament or stored.game


def _local(moment: str) -> str:
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M")
    return moment


def _verdict(summary: GameSummary) -> str:
    names, result = summary.names, summary.result
    if len(names) == 1:
        parts = ["Solved"] * bool(result.winner) + [f"Score {n}" for n in summary.points or ()]
        words = ". ".join(parts) or "Not solved"
    elif result.winner:
        words = f"{names[result.winner - 1]} won"
    else:
        firsts = [name for name, place in zip(names, result.places, strict=True) if place == 1]
        words = "Draw" if len(firsts) == len(names) else f"{' and '.join(firsts)} drew"
    return words if summary.ranked or summary.tournament else f"{words} (not ranked)"


def _show(settings: Settings, stored: StoredGame, console: Console) -> None:
    """At a terminal, step through the game with the arrow keys. Otherwise print how it ended."""
    is_interactive, length = console.is_terminal and sys.stdin.isatty(), len(stored.moves)

    spec = settings.library.spec(stored.game, stored.options)
    step = settings.library.call(replay_step, spec, stored)
    if not is_interactive:
        console.print(_picture(step, console))
        console.print(plain("  ".join(step.move_list)))
        return
    keys = Text("← → a move   ↑ start   ↓ end   q quit", "dim")
    keyboard, key = Keyboard(), ""
    live = Live(console=console, auto_refresh=False)
    with keyboard.terminal.cbreak(), live, suppress(EOFError):
        while key not in _QUITS:
            ply = min(max(0, step.ply + _STRIDES.get(key, 0)), length)
            step = settings.library.call(replay_step, spec, stored, ply)
            live.update(Group(_picture(step, console), keys), refresh=True)
            key = keyboard.read()


def _picture(step: ReplayStep, console: Console) -> Text:
    summary, length = step.summary, len(step.moves)
    heading = f"{summary.title}, game {summary.number}, {_local(summary.finished_at)}"
    players, order = [], turn_order(summary.first, len(summary.names))
    for seat, name in enumerate(summary.names, start=1):
        side = order.index(seat)
        points = f": {step.points[seat - 1]}" if step.points else ""
        style = f"bold bright_{summary.colors[seat - 1]}"
        players.append(Text(plain(f"{name} ({step.sides[side]}){points}"), style))
    notes = [f"Move {step.ply} of {length}", *step.move_list[: step.ply][-1:], step.game_status]
    if step.ply == length:
        notes += [_verdict(summary), summary.result.text]
    lines = [Text(plain(heading), "bold"), Text(" v ").join(players), Text()]
    colors = summary.colors if console.color_system and not console.no_color else ()
    lines += symbol_board(step, colors, console.width, _last_move(step))
    lines += [Text(), Text(plain("   ".join(filter(None, notes))))]
    return Text("\n").join([*lines, Text()])


def _last_move(step: ReplayStep) -> list[int]:
    """The cells of the newest move. The highlights hold each side's last move, newest last."""
    moves = [each for each in step.highlights if each.kind == "last_move"]
    return marks.cells_of(step, tuple(each.cell for each in moves if each.seat == moves[-1].seat))
