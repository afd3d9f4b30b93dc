import pytest

from glowboard.cli.main import main

BROKEN = """
from glowboard.games.tictactoe import TicTacToe

class Twins(TicTacToe):
    id = "twins"

    def picks(self, position, move):
        return ("a1",) if self.width == 4 else super().picks(position, move)
"""


@pytest.fixture
def games(capsys, monkeypatch, tmp_path):
    (tmp_path / "twins.py").write_text(BROKEN)
    (tmp_path / "typo.py").write_text("import nothing_of_the_kind")
    (tmp_path / "settings.toml").write_text('game_files = ["twins.py", "typo.py"]')
    monkeypatch.setenv("GLOWBOARD_CONFIG", str(tmp_path / "settings.toml"))

    def run(*arguments):
        try:
            status = main(["games", *arguments])
        except SystemExit as refused_by_the_parser:
            status = refused_by_the_parser.code
        return status, "".join(capsys.readouterr())

    return run


def test_it_lists_games_options_and_what_failed_to_load(games):
    status, text = games()
    lines = [" ".join(line.split()) for line in text.splitlines()]
    at = lines.index("connect4 Connect Four")
    assert lines[at + 1 : at + 3] == ["width: 4 to 19, default 7", "height: 4 to 19, default 6"]
    assert "k: 3 to 19, optional" in lines
    assert lines[-1].startswith("typo ") and "nothing_of_the_kind" in lines[-1]
    assert status == 0


def test_the_check_covers_each_preset_unless_options_are_given(games):
    status, text = games("--check", "twins")
    assert (status, "twins: the picks of" in text) == (1, True)
    status, text = games("--check", "twins", "--option", "width=5")
    assert (status, text.startswith("twins passed")) == (0, True)


def test_a_small_game_is_counted(games):
    _, text = games("--analyse", "tictactoe")
    assert all(each in text for each in ("exactly", "3×3", " 3.6\n", " 5,478\n", " 255,168\n"))
    assert "estimate" not in text


def test_every_sampled_figure_is_labelled(games):
    _, text = games("--analyse", "connect4")
    heading, board, *figures = text.splitlines()
    assert "random games" in heading and "7×6" in board
    assert [line.endswith("(estimate)") for line in figures] == [True] * 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--check go", "there is no game 'go'"),
        ("--analyse typo", "nothing_of_the_kind"),
        ("--analyse connect4 --option depth=3", "no option 'depth'"),
        ("--analyse connect4 --option width", "KEY=VALUE"),
        ("--option width=4", "goes with --check or --analyse"),
    ],
)
def test_a_mistake_is_named(games, arguments, cause):
    status, text = games(*arguments.split())
    assert (status, cause in text) == (2, True)
