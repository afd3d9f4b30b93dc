"""`glowboard games`."""

import argparse
import json
import sys
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from glowboard.cli.flags import names_a_python_file
from glowboard.cli.game_flags import (
    add_option_flag,
    chosen_game,
    game_or_file,
    games_in_file,
    whole_number,
)
from glowboard.cli.settings import Settings, add_config_flag, add_data_flag, load_settings
from glowboard.games import BrokenGame, check_game
from glowboard.games.check.faults import GameFault
from glowboard.host.disabled import DisabledGames
from glowboard.host.library import Library
from glowboard.host.loader import GameSpec
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import MAX_PANEL_SIDE
from glowboard.protocol.text import plain
from glowboard.search.complexity import analyse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    task = parser.add_mutually_exclusive_group()
    task.add_argument(
        "--check", metavar="ID", help="test a game, or those of a .py file, over random games"
    )
    task.add_argument("--analyse", metavar="ID", help="count or estimate how big a game is")
    task.add_argument("--enable", metavar="ID", help="let the engine try a disabled game again")
    task.add_argument(
        "--preview", metavar="ID", help="show a game, or a .py file's, in mid-play on each display"
    )
    parser.add_argument(
        "--panel", type=_panel_size, metavar="WxH", help="with --preview: your panel's size"
    )
    add_option_flag(parser)
    add_config_flag(parser)
    add_data_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.panel and arguments.preview is None:
        raise UserError("--panel goes with --preview")
    settings = load_settings(arguments)
    if arguments.check is not None:
        return _check_all(arguments, settings)
    if arguments.analyse is not None:
        arguments.game = arguments.analyse
        game = chosen_game(arguments, settings.library)
        print(*map(plain, settings.library.stream(_analysis, game)), sep="\n")
    elif arguments.preview is not None:
        _preview(arguments, settings)
    elif arguments.option:
        raise UserError("--option goes with --check or --analyse, or with --preview")
    elif arguments.enable is not None:
        _enable(arguments.enable, settings)
    else:
        disabled = DisabledGames(settings.data, settings.game_seconds)
        print(*map(plain, _listing(settings.library, disabled.faults)), sep="\n")
    return 0


def _preview(arguments: argparse.Namespace, settings: Settings) -> None:
    from rich.console import Console

    from glowboard.cli import preview  # only this needs Pillow
    from glowboard.cli.device_sections import loadable_devices
    from glowboard.devices.common.symbols import live_board

    library, game = game_or_file(arguments.preview, arguments, settings)
    state, path = preview.mid_play(library, game.id, game.options), Path(f"{game.id}.png")
    sizes = [arguments.panel] if arguments.panel else preview.SIZES
    preview.save_preview(state, path, sizes)
    console = Console()
    console.print(*live_board(state, console.width), sep="\n")
    panels = ", ".join(f"{width}×{height}" for width, height in sizes)
    print(f"Saved {path}: LEDs at {panels}, above the LCD's pages")
    for name, device in loadable_devices().items():
        if device.preview:
            page = Path(f"{game.id}-{name}.html")
            try:
                page.write_text(device.preview(state), encoding="utf-8")
            except OSError as error:
                raise UserError(f"cannot save {page}: {error.strerror}") from None
            print(f"Saved {page}: open it in a browser")


def _panel_size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().replace("×", "x").partition("x")
    side = whole_number(8, MAX_PANEL_SIDE)
    return side(width), side(height or width)


def _enable(name: str, settings: Settings) -> None:
    """Also enables the game's file, since a file that hung while loading is disabled by path."""
    library = settings.library
    files = [str(file.absolute()) for file in settings.game_files if name in library.ids_in(file)]
    disabled = DisabledGames(settings.data)
    if not disabled.remove([name, str(Path(name).absolute()), *files]):
        others = f": {', '.join(disabled.faults)} is" if disabled.faults else ""
        raise UserError(f"{name} is not disabled in {settings.data}{others}")
    print(f"{name} will be tried again when the engine next starts")


def _listing(library: Library, disabled: Mapping[str, str]) -> Iterator[str]:
    width = max(map(len, library.names()), default=0) + 2
    for info in (listing.info for listing in library.available()):
        yield f"{info.id:{width}}{info.title}"
        if info.id in disabled:
            yield f"{'':{width}}  disabled: {disabled[info.id]}"
        for name, schema in info.options.get("properties", {}).items():
            yield f"{'':{width}}  {name}: {_allowed(schema)}{_default(schema)}"
        if [(each.title, each.options) for each in info.presets] != [(info.title, {})]:
            yield f"{'':{width}}  on the menu: {', '.join(each.title for each in info.presets)}"
    for failure, name in {text: name for name, text in library.failures().items()}.items():
        yield f"{name:{width}}{failure}"
    yield from (f"Note: {clash}" for clash in library.clashes())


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


def _check_all(arguments: argparse.Namespace, settings: Settings) -> int:
    file = Path(arguments.check).expanduser()
    if not names_a_python_file(arguments.check):
        library = Library(settings.game_files, seconds=settings.game_seconds)
        names = [arguments.check]
    else:
        library, names = games_in_file(file, settings)
    status = 0
    for arguments.game in names:
        game = chosen_game(arguments, library)
        try:
            moves = library.call(_check, game, bool(arguments.option))
            print(f"{game.id} passed: no fault in {moves:,} moves of random games")
        except (GameFault, UserError) as fault:
            print(plain(str(fault)), file=sys.stderr)
            status = 1
    return status


def _check(spec: GameSpec, has_options: bool) -> int:
    try:
        return check_game(spec.load(), spec.options if has_options else None)
    except BrokenGame as fault:
        raise UserError(str(fault)) from None


def _analysis(spec: GameSpec) -> Iterator[str]:
    game = spec.create()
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
