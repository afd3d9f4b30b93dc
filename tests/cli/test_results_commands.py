"""`stats`, `history`, `players` and `backup`."""

import json
import shutil

import pytest

from glowboard.cli.main import main
from glowboard.engine.store import history
from glowboard.engine.store.database import FILE_NAME
from glowboard.protocol.state import TimeControl
from tests.support.games import FIRST_WINS
from tests.support.results import store_games
from tests.support.terminal import DOWN, LEFT, RIGHT, UP, Terminal

AWKWARD = "[bold]'; --:cat:"


@pytest.fixture
def run(tmp_path, capfd):
    def run(*words, status=0):
        try:
            ended = main([*map(str, words), "--data", str(tmp_path / "data")])
        except SystemExit as refused:
            ended = refused.code
        printed = capfd.readouterr()
        assert ended == status, printed.err
        return printed.err if status else printed.out

    return run


@pytest.fixture
def data(tmp_path):
    store_games(tmp_path / "data", [(AWKWARD, "Bo", 2)] * 2 + [(AWKWARD, "Cy", None)])
    return tmp_path / "data"


def test_stats_is_ranked_overall_and_by_game_with_names_as_text(run, data):
    store_games(data, [("Bo", "Cy", 1)], game="chess")
    overall, chess, tictactoe = run("stats").split("\n\n")
    title, heading, *rows = overall.splitlines()
    assert (title, chess.split()[0], tictactoe.split()[0]) == ("All games", "chess", "tictactoe")
    assert heading.split() == ["#", "Player", "Rating", "Played", "Wins", "Draws", "Losses"]
    assert rows[0].split()[:2] + rows[0].split()[3:] == ["1", "Bo", "3", "3", "0", "0"]
    assert AWKWARD in overall
    first = json.loads(run("stats", "--json", "--since", "2020/9/1"))[0]
    assert list(first) == ["name", "game", "wins", "draws", "losses"]
    assert "No finished games" in run("stats", "--since", "2999-01-01")


def test_history_is_paged_and_filtered(run, data):
    page = run("history", "--limit", 2)
    assert f"{AWKWARD} v Cy" in page and "--before 2" in page
    assert "--before" not in run("history", "--before", 2)
    listed = json.loads(run("history", "--json", "--player", "bo"))
    assert [(each["number"], each["result"]["winner"]) for each in listed] == [(2, 2), (1, 2)]
    assert run("history", "--json", "--game", "chess") == "[]\n"
    assert f"Bo won   {AWKWARD} resigned" in run("history", 1)


def test_arrow_keys_step_through_a_game_and_the_terminal_is_left_as_it_was(bare_stack, data):
    with Terminal(bare_stack) as terminal:
        mode, viewer = terminal.mode, terminal.start("history", 1)
        terminal.wait_text("Move 4 of 4", "Bo won")
        for keys, ply in [([LEFT, LEFT], 2), ([UP, LEFT], 0), ([RIGHT], 1), ([DOWN, RIGHT], 4)]:
            terminal.type(*keys)
            terminal.wait_text(f"Move {ply} of 4")
            assert terminal.text.count(" · ") == 9 - ply
        terminal.type("q")
        assert (viewer.wait(), terminal.mode) == (0, mode)


def test_export_adds_a_clock_only_where_there_was_one(run, data):
    store_games(data, [("Bo", "Cy", 1)], clock=TimeControl(move_seconds=5))
    *_, plain, timed = map(json.loads, run("export").splitlines())
    assert (list(timed), timed["clock"]["move_seconds"]) == ([*plain, "clock"], 5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["stats", "--since", "1/9/26"], "not a date such as"),
        (["history", "99"], "there is no game 99"),
        (["history", "--limit", "0"], "not a number from 1 up"),
        (["players", "rename", "Nobody", "Bo"], "there is no player 'Nobody'"),
        (["players", "rename", "Bo", "\u200b"], "not all blank"),
        (["players", "forget", "\udcff"], "there is no player"),
        (["backup", "{data}"], "is a folder"),
        (["backup", "{data}/missing/copy"], "there is no folder"),
        (["backup", "{data}/" + FILE_NAME], "the database itself"),
        (["backup", "{data}/notes.txt"], "is not a backup"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(run, data, words, message):
    (data / "notes.txt").write_text("my notes")
    before = history.stats(data)
    assert message in run(*(word.format(data=data) for word in words), status=2)
    assert (history.stats(data), (data / "notes.txt").read_text()) == (before, "my notes")


def test_an_empty_folder_is_said_so_and_left_empty(run, tmp_path):
    assert "yet" in run("stats") and "yet" in run("history")
    assert "nothing is stored" in run("backup", tmp_path / "copy", status=2)
    assert "no player" in run("players", "forget", "Bo", status=2)
    assert list(tmp_path.iterdir()) == []


def test_a_running_table_follows_a_rename_and_a_forget_and_can_be_backed_up(stack, run):
    stack.start_engine()
    client = stack.client()
    client.do("new_match", players=[{"name": "Xanthippe"}, {"name": "Bob"}])
    client.play(*FIRST_WINS)
    client.press("ok")
    run("players", "rename", "bob", "Robert")
    client.wait_state(lambda state: state["players"][1]["name"] == "Robert")
    client.play("b2")
    assert client.do("resign")["result"]["text"] == "Xanthippe resigned"
    totals = {row["name"]: (row["wins"], row["losses"]) for row in client.send("stats")["stats"]}
    assert totals == {"Xanthippe": (1, 1), "Robert": (1, 1)}

    for _ in range(2):
        run("backup", stack.folder / "copy")
    run("players", "forget", "Xanthippe")
    client.wait_state(lambda state: "Xanthippe" not in json.dumps(state))
    assert b"anthippe" not in b"".join(path.read_bytes() for path in stack.data.iterdir())
    assert client.press("ok")["phase"] == "playing"

    restored = stack.folder / "restored"
    restored.mkdir()
    shutil.copyfile(stack.folder / "copy", restored / FILE_NAME)
    assert {row.name for row in history.stats(restored)} == set(totals)


def test_a_tournaments_game_takes_one_line_of_the_history(run, data):
    store_games(data, [("Ada", "Bo", 1)], tournament="tictactoe-aebdd4-1")
    store_games(data, [("Ada", "Bo", 1)], tournament="spring")
    named, made_up = run("history", "--limit", 2).splitlines()[1:3]
    assert "tictactoe (spring)" in named and "  tictactoe-aebdd4-1  Ada v Bo" in made_up
