"""What `check-config` and `doctor` can learn of the games beforehand."""

from collections.abc import Iterator

from glowboard.cli.game_trial import fault_in_play
from glowboard.cli.settings import Settings
from glowboard.config.convert import near_miss
from glowboard.devices.common.device import Finding
from glowboard.engine.service.disabled_games import DisabledGames


def check_games(settings: Settings) -> Iterator[Finding]:
    """A plug-in that these settings name is a fault if it is broken. Any other is a warning."""
    library, seconds = settings.library(), settings.seconds_for_games()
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
        elif fault := fault_in_play(library, name, list(options.values()), seconds):
            yield finding(name, fault, f"For more, run 'glowboard games --check {name}'")
    for table, each in settings.tables.items():
        for name in each.menu_games:
            if name not in library.names():
                text = f"tables.{table}.menu_games: there is no game '{name}'."
                advice = "'glowboard games' lists the ids"
                yield Finding("fault", text + near_miss(name, library.names()), advice)
