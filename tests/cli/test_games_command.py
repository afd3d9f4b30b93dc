import pytest

from glowboard.cli.main import main
from tests.support.machine import ROOT

HOP = f"import sys; sys.path.append({str(ROOT)!r}); from tests.support.games import Hop\n"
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
    monkeypatch.setenv("GLOWBOARD_DATA", str(tmp_path))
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
    assert any(line.startswith("typo ") and "nothing_of_the_kind" in line for line in lines)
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
        ("--check connect4 --panel 16x16", "--panel goes with --preview"),
    ],
)
def test_a_mistake_is_named(games, arguments, cause):
    status, text = games(*arguments.split())
    assert (status, cause in text) == (2, True)


def test_a_file_is_checked_without_any_settings(games, tmp_path):
    file = tmp_path / "ALONE.PY"
    file.write_text(f"{HOP}class Mine(Hop):\n    id = 'mine'\n")
    status, text = games("--check", str(file))
    assert (status, "mine passed" in text) == (0, True)
    file.write_text(f"{file.read_text()}    status = 'mine'")
    status, text = games("--check", str(file))
    assert status == 2 and "`status` collides with the hook `status(position)`" in text
    assert games("--check", "absent.py") == (2, "glowboard: there is no file absent.py\n")


@pytest.mark.parametrize("name", ["nim", "reversi", "{}/typo.py"])
def test_a_syntax_error_is_given_with_its_file_and_line(games, tmp_path, name):
    game_id = "reversi" if name == "reversi" else "nim"
    (tmp_path / "typo.py").write_text(f"class Nim(Game):\n    id = '{game_id}'\n    def start(:")
    status, text = games("--check", name.format(tmp_path))
    assert (status, "SyntaxError" in text, "(typo.py line 3)" in text) == (2, True, True)


@pytest.mark.parametrize(
    "command", ["games --check x", "games --analyse x", "perft x 2", "check-config"]
)
def test_no_command_hangs_with_a_game(games, tmp_path, capsys, command):
    source = f"{HOP}class X(Hop):\n    id = 'x'\n    def play(*_): __import__('time').sleep(999)"
    (tmp_path / "x.py").write_text(source)
    (tmp_path / "settings.toml").write_text('game_files = ["x.py"]\ngame_seconds = 0.1')
    assert main(command.split()) in (1, 2)
    assert "it took more than 0.1 s (in play, x.py line 4)" in capsys.readouterr().err


def test_check_config_finds_a_broken_file_and_an_unknown_game_in_the_menu(games, tmp_path, capsys):
    settings = 'game_files = ["typo.py"]\n[tables.main]\nmenu_games = ["conect4"]'
    (tmp_path / "settings.toml").write_text(settings)
    assert main(["check-config"]) == 2
    errors = capsys.readouterr().err
    assert "(typo.py line 1)" in errors
    assert "menu_games: there is no game 'conect4'" in errors and "connect4" in errors


def test_check_config_finds_a_game_of_chance(games, tmp_path, capsys):
    cells = "def cells(self, at, rolls=itertools.count()): return [(0, str(next(rolls)))] * 4"
    (tmp_path / "x.py").write_text(f"import itertools\n{HOP}class X(Hop):\n  id = 'x'\n  {cells}")
    (tmp_path / "settings.toml").write_text('game_files = ["x.py"]')
    assert main(["check-config"]) == 2
    assert "x seems to use `random`" in capsys.readouterr().err


def test_check_config_lets_a_device_check_its_own_settings(games, tmp_path, capsys):
    (tmp_path / "settings.toml").write_text("[devices.ai.games.tictactoe]\nuci = 1")
    assert main(["check-config"]) == 2
    assert "devices.ai.games.tictactoe" in capsys.readouterr().err


def test_a_copy_that_kept_its_id_is_pointed_out(games, tmp_path, caplog):
    (tmp_path / "copy.py").write_text(BROKEN)
    (tmp_path / "settings.toml").write_text('game_files = ["twins.py", "copy.py"]')
    clash = "copy.py hides the game in twins.py: both have the id 'twins'"
    assert clash in games()[1]
    main(["check-config"])
    assert clash in caplog.text


def test_game_files_typed_below_a_section_is_sent_to_the_top(games, tmp_path):
    (tmp_path / "settings.toml").write_text('[tables.main]\ngame_files = ["twins.py"]')
    status, text = games()
    assert status == 2 and "tables.main.game_files: it belongs at the top of the file" in text
