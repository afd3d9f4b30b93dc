import tomllib
from argparse import Namespace

import pytest

from glowboard.cli import tournament_engine
from glowboard.cli.settings import load_settings
from glowboard.engine.service.settings import MAX_TABLES


@pytest.mark.parametrize("command", ["check-config", "play", "engine"])
def test_too_many_tables_are_refused_before_anything_starts(bare_stack, command):
    bare_stack.settings("".join(f"[tables.t{number}]\n" for number in range(MAX_TABLES + 1)))
    done = bare_stack.run(command)
    assert (done.returncode, "at most 2,000 tables, not 2,001" in done.stderr) == (2, True)


def test_a_tournament_gives_games_the_time_that_the_settings_do(tmp_path):
    (tmp_path / "my.toml").write_text("game_seconds = 9")
    settings = load_settings(Namespace(config=str(tmp_path / "my.toml"), data=str(tmp_path)))
    text = tournament_engine._settings_text(settings, ["one", "two"])
    assert tomllib.loads(text)["game_seconds"] == 9
