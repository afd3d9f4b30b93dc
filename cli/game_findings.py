"""The checks that `check-config` and `doctor` make on the games, with no table running."""

from collections.abc import Iterator
from random import Random

from glowboard.cli.settings import Settings
from glowboard.config.convert import near_miss
from glowboard.devices.common.device import Finding
from glowboard.games.check.faults import GameFault
from glowboard.host.disabled import DisabledGames
from glowboard.host.library import Library
from glowboard.host.loader import GameSpec
from glowboard.host.referee import Line
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.state import Options

# `fault_in_play` plays this many games with each set of options, of at most this many moves.
QUICK_GAMES, QUICK_MOVES = 3, 100


def check_games(settings: Settings) -> Iterator[Finding]:
    """A broken plug-in is a fault if the settings name it, and otherwise a warning."""
    library, seconds = settings.library, settings.game_seconds
    setups = [config.match_setup for config in settings.table_configs().values()]
    plug_ins, failures = library.plug_ins(), library.failures()
    named = {name for file in settings.game_files for name in library.ids_in(file)}
    named.update(file.stem for file in settings.game_files if file.stem in failures)
    named.update(table.game for table in settings.tables.values() if table.game in plug_ins)
    disabled = DisabledGames(settings.data, seconds).faults

    def finding(name: str, text: str, advice: str) -> Finding:
        return Finding("fault" if name in named else "warning", text, advice)

    for failure, name in {text: name for name, text in failures.items()}.items():
        yield finding(name, failure, "The other games work without it")
    for clash in library.clashes():
        yield Finding("warning", clash, "Give each game an id of its own")
    for name in plug_ins:
        if name in failures:
            continue
        options = {repr(each.options): each.options for each in setups if each.game == name}
        if name in disabled:
            advice = f"Mend its file, or run 'glowboard games --enable {name}'; then restart"
            yield finding(name, f"{name} is disabled: {disabled[name]}", advice)
        elif fault := fault_in_play(library, name, list(options.values())):
            yield finding(name, fault, f"For more, run 'glowboard games --check {name}'")
    for table, each in settings.tables.items():
        for name in each.menu_games:
            if name not in library.names():
                text = f"tables.{table}.menu_games: there is no game '{name}'."
                advice = "'glowboard games' lists the ids"
                yield Finding("fault", text + near_miss(name, library.names()), advice)
    library.close()


def fault_in_play(library: Library, game_id: str, options: list[Options]) -> str | None:
    """The first fault in a few random games with each preset and with `options`, or None."""
    presets = [variant.options for variant in library.find(game_id).variants]
    try:
        for each in (*presets, *(each for each in options if each not in presets)):
            for seed in range(QUICK_GAMES):
                library.call(_play_at_random, library.spec(game_id, each), seed)
    except (Refusal, UserError) as error:
        return str(error)
    return None


def _play_at_random(spec: GameSpec, seed: int) -> None:
    line, rng = Line(spec), Random(seed)
    while not (position := line.picture(1)).result and len(line.moves) < QUICK_MOVES:
        if position.is_chance:
            line.draw(rng)
        else:
            line.follow((*line.moves, rng.choice(list(position.legal))))
    again = Line(spec)
    try:
        again.follow(tuple(line.moves))
        if again.picture(1).board == position.board:
            return
    except GameFault:
        raise
    except Refusal:
        pass
    raise UserError(
        f"{spec.id} seems to use `random` in place of `chances`, "
        "so its matches cannot survive a restart"
    )
