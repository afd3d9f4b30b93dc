"""`stats`, `history`, `players`, `backup` and `restore`."""

import json
import os
import resource
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from msgspec.structs import replace

from glowboard.cli.main import main
from glowboard.engine.store import database, forgetting, history, renames, tournaments
from glowboard.engine.store.database import FILE_NAME
from glowboard.engine.store.writer import Store
from glowboard.engine.table.match import Seat
from glowboard.protocol.state import TimeControl
from tests.support.games import FIRST_WINS
from tests.support.machine import wait_for
from tests.support.results import alone, finished, placed, store, store_games
from tests.support.stack import GLOWBOARD
from tests.support.terminal import DOWN, LEFT, RIGHT, UP, Terminal

AWKWARD = "[bold]'; --:cat:"
BOT = Seat("ada", "green", "computer", level="best", named=True)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def players_in(folder):
    return {row.name for row in history.stats(folder)}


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
            assert terminal.text.count(" X ") + terminal.text.count(" O ") == ply
        terminal.type("q")
        assert (viewer.wait(), terminal.mode) == (0, mode)


def test_without_colour_a_game_s_board_shows_its_empty_cells(run, data):
    rows = [line.split() for line in run("history", 1).splitlines()[3:7]]
    assert rows == [["3", "·", "·", "·"], ["2", "O", "O", "·"], ["1", "X", "X", "·"], list("abc")]


def test_three_players_are_listed_replayed_and_exported_by_side(run, data):
    dots = {"game": "dots", "options": {"players": 3}, "first": 2, "points": (4, 1, 4)}
    store(data, placed(["Ada", "Bo", "Cy"], [1, 3, 1], **dots, ranked=False))
    assert "Ada v Bo v Cy" in run("history")
    assert "Ada and Cy drew (not ranked)" in run("history", 4)
    (listed,) = json.loads(run("history", "--json", "--game", "dots"))
    assert (listed["result"]["places"], listed["points"]) == ([1, 3, 1], [4, 1, 4])
    line = json.loads(run("export", "--game", "dots"))
    by_side = [line[key] for key in ("names", "places", "points", "winner")]
    assert by_side == [["Bo", "Cy", "Ada"], [3, 1, 1], [1, 4, 4], None]


def test_a_game_keeps_its_colours_through_every_command(run, data, tmp_path):
    seats = [Seat("Kim", "cyan", named=True), Seat("Lee", "yellow", named=True)]
    store(data, finished(*seats, 1, first=2), finished("Max", "Lee", 1))
    run("players", "rename", "Kim", "Max", "--merge")
    run("players", "forget", "Lee")
    run("backup", tmp_path / "copy.sqlite3")
    run("restore", tmp_path / "copy.sqlite3")
    line = json.loads(run("export").splitlines()[-2])
    assert (line["names"], line["colors"]) == (["Forgotten player", "Max"], ["yellow", "cyan"])


def test_stats_gives_best_scores_after_the_rankings(run, data):
    before = json.loads(run("stats", "--json"))
    store(data, *(alone(name, 8, options={"size": 4}) for name in ("Cy", AWKWARD)))
    title, _, *rows = run("stats").split("\n\n")[-1].splitlines()
    assert (title, rows[0].split()) == ("puzzle (size=4)", ["1", "Cy", "8"])
    assert AWKWARD in rows[1] and "Score 8" in run("history")
    *same, cy, _ = json.loads(run("stats", "--json"))
    assert (same, list(cy), cy["score"]) == (before, [*before[0], "options", "score"], 8)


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
        (["backup", "{data}/notes.txt", "--replace"], "is not a backup"),
        (["backup", "{data}/" + FILE_NAME + "-wal"], "uses for its logs"),
        (["restore", "{data}/notes.txt"], "is not a backup"),
        (["backup", "~nobody-here/copy"], "there is no home folder"),
        (["restore", "{data}/missing"], "there is no file"),
        (["restore", "{data}/" + FILE_NAME], "the database itself"),
        (["players", "rename", "Cy", "BO"], "add --merge"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(run, data, words, message):
    (data / "notes.txt").write_text("my notes")
    before = files_in(data)
    assert message in run(*(word.format(data=data) for word in words), status=2)
    assert files_in(data) == before


def test_an_empty_folder_is_said_so_and_left_empty(run, tmp_path):
    assert "yet" in run("stats") and "yet" in run("history")
    assert "nothing is stored" in run("backup", tmp_path / "copy", status=2)
    assert "no player" in run("players", "forget", "Bo", status=2)
    assert list(tmp_path.iterdir()) == []


def test_a_running_table_follows_a_rename_and_a_forget_and_can_be_backed_up(stack, run):
    engine = stack.start_engine()
    client = stack.client()
    client.do("new_match", players=[{"name": "Xanthippe"}, {"name": "Bob"}])
    client.play(*FIRST_WINS)
    client.press("ok")
    run("players", "rename", "bob", "Robert")
    client.wait_state(lambda state: state["players"][1]["name"] == "Robert")
    client.play("b2", "a1")
    assert client.do("resign", seat=1)["result"]["text"] == "Xanthippe resigned"
    totals = {row["name"]: (row["wins"], row["losses"]) for row in client.send("stats")["stats"]}
    assert totals == {"Xanthippe": (1, 1), "Robert": (1, 1)}

    for _ in range(2):
        run("backup", stack.folder / "copy")
    run("players", "forget", "Xanthippe")
    client.wait_state(lambda state: "Xanthippe" not in json.dumps(state))
    assert b"anthippe" not in b"".join(path.read_bytes() for path in stack.data.iterdir())
    assert client.press("ok")["phase"] == "playing"

    assert "stop it first" in run("restore", stack.folder / "copy", status=2)
    assert engine.stop() == 0
    run("restore", stack.folder / "copy")
    assert players_in(stack.data) == set(totals)


def test_a_tournaments_game_takes_one_line_of_the_history(run, data):
    store_games(data, [("Ada", "Bo", 1)], tournament="tictactoe-aebdd4-1")
    store_games(data, [("Ada", "Bo", 1)], tournament="spring")
    named, made_up = run("history", "--limit", 2).splitlines()[1:3]
    assert "tictactoe (spring)" in named and "  tictactoe-aebdd4-1  Ada v Bo" in made_up


def test_a_backup_never_replaces_a_tables_own_database(run, data, tmp_path):
    store_games(other := tmp_path / "other", [("Di", "Ed", 1)])
    (tmp_path / "link").symlink_to(other / FILE_NAME)
    for target in (other / FILE_NAME, tmp_path / "link"):
        assert "a table's own database" in run("backup", target, "--replace", status=2)
    assert players_in(other) == {"Di", "Ed"}
    for _ in range(2):  # A backup may have the same name.
        run("backup", tmp_path / FILE_NAME)


def test_a_backup_with_games_that_are_gone_is_replaced_only_on_request(run, data, tmp_path):
    run("backup", copy := tmp_path / "copy")
    run("players", "rename", "Cy", "Bo", "--merge")
    copy.chmod(0o600)
    run("backup", copy)
    fuller = copy.read_bytes()
    (data / FILE_NAME).unlink()
    store_games(data, [("Di", "Ed", 1)] * 5)
    assert "has 3 games that" in run("backup", copy, status=2)
    assert (copy.read_bytes(), set(tmp_path.iterdir())) == (fuller, {copy, data})
    run("backup", copy, "--replace")
    assert "with 5 finished games" in run("restore", copy)
    assert copy.stat().st_mode & 0o777 == 0o600


def test_a_damaged_file_is_neither_backed_up_nor_restored(run, data, tmp_path):
    run("backup", copy := tmp_path / "copy")
    with (data / FILE_NAME).open("r+b") as file:
        file.seek(-4096, os.SEEK_END)
        file.write(b"\xff" * 4096)
    (harmed := tmp_path / "harmed").write_bytes((data / FILE_NAME).read_bytes())
    before = files_in(tmp_path)
    assert "is damaged" in run("backup", copy, "--replace", status=2)
    assert "is damaged" in run("restore", harmed, status=2)
    assert files_in(tmp_path) == before

    kept = data / "glowboard.replaced-1.sqlite3"
    assert str(kept) in run("restore", copy)
    assert (kept.read_bytes(), len(players_in(data))) == (harmed.read_bytes(), 3)
    assert f"may still be in {kept}: it is damaged" in run("players", "forget", "Bo")


def test_a_restore_keeps_the_games_in_an_old_log_and_can_be_undone(stack, run, data):
    run("backup", copy := stack.folder / "copy")
    engine, client = stack.start_engine(), stack.client()
    client.do("new_match", players=[{"name": "Di"}, {"name": "Bo"}])
    client.play(*FIRST_WINS)
    engine.kill_group()
    assert database.log_bytes(data / FILE_NAME)
    run("restore", copy)
    assert players_in(data) == {AWKWARD, "Bo", "Cy"}
    assert "replaced-2" in run("restore", data / "glowboard.replaced-1.sqlite3")
    assert players_in(data) == {AWKWARD, "Bo", "Cy", "Di"}


def test_a_reader_sees_one_moment_while_an_engine_comes_and_goes(data):
    with database.reading(data) as connection:
        store_games(data, [("Di", "Ed", 1)] * 300)
        assert len(list(history.games(connection, history.Selection()))) == 3
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert len(list(history.finished_games(data))) == 303
    assert [path.name for path in data.iterdir()] == [FILE_NAME]


def test_results_can_be_read_from_a_full_disk(bare_stack, data):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    command = [*GLOWBOARD, "export"]
    lines = subprocess.check_output(command, env=bare_stack.env, preexec_fn=fill).splitlines()
    assert len(lines) == 3


def test_an_export_that_is_left_waiting_is_whole_and_holds_up_no_forget(bare_stack, run):
    store_games(bare_stack.data, [("Xanthippe", "Bo", 1)] * 1500)
    command = [*GLOWBOARD, "export"]
    with subprocess.Popen(command, env=bare_stack.env, stdout=subprocess.PIPE) as export:
        lines = [export.stdout.readline()]
        assert "may still" not in run("players", "forget", "Xanthippe")
        assert b"anthippe" not in b"".join(files_in(bare_stack.data).values())
        lines += export.stdout
    assert (export.returncode, sum(b"Xanthippe" in line for line in lines)) == (0, 1500)


def test_a_rename_that_fails_or_is_killed_is_not_done_later(stack, run, data, monkeypatch):
    def is_asked():
        with database.reading(data) as connection:
            return connection.execute("SELECT 1 FROM renames").fetchall()

    engine = stack.start_engine()
    engine.send_signal(signal.SIGSTOP)
    monkeypatch.setattr(renames, "ENGINE_SECONDS", 0)
    assert "nothing has changed" in run("players", "rename", "Cy", "Bo", "--merge", status=2)
    assert not is_asked()
    command = stack.start("players", "forget", "Bo")
    wait_for(is_asked, "the request")
    command.kill_group()
    engine.send_signal(signal.SIGCONT)
    wait_for(lambda: not is_asked(), "the engine to drop it")
    assert players_in(data) == {AWKWARD, "Bo", "Cy"}


def test_a_name_that_the_terminal_cannot_show_fails_no_rename(bare_stack, data):
    c_locale = {"PYTHONIOENCODING": "ascii:surrogateescape"}
    done = bare_stack.run("players", "rename", "Bo", "Zoë", env=c_locale)
    assert (done.returncode, "Zoë" in players_in(data)) == (0, True)
    bare_stack.settings('[tables.main]\nnames = ["Zoë"]')
    resolved = json.loads(bare_stack.run("check-config", env=c_locale).stdout)
    assert resolved["tables"]["main"]["names"] == ["Zoë"]


def test_a_plain_name_means_the_person_and_not_the_bot(run, data):
    store_games(data, [("Ada", BOT, 1), ("Ada", "Bo", 1)])
    store_games(crashed := data / tournaments.FOLDER / "cup", [(BOT, "Bo", 1)], tournament="cup")
    assert len(json.loads(run("history", "--json", "--player", "ada (bot)"))) == 1
    assert len(json.loads(run("history", "--json", "--player", "ada"))) == 2
    assert run("players", "forget", "ada").startswith("ada is forgotten")
    assert "no player" in run("players", "forget", "Ada (person)", status=2)
    assert [each.names for each in history.finished_games(data)][3] == ("Forgotten player", "ada")
    assert tournaments.games_of(crashed, "cup")[0].names == ("ada", "Bo")
    assert run("players", "forget", "ada (bot)").startswith("The bot ada is forgotten")
    assert tournaments.games_of(crashed, "cup")[0].names == ("Forgotten player", "Bo")


def test_a_person_who_has_only_sat_down_is_meant_before_a_bot(run, data, table):
    table.send("new_match", players=[{"name": "Ada"}, {}])
    saved = table.table.saved
    match = replace(saved.match, seats=(saved.match.seats[0], BOT))
    with closing(Store(data)) as store:
        store.save({"main": replace(saved, match=match)}, [finished("Bo", BOT, 1)])
    run("players", "forget", "Ada")
    with closing(Store(data)) as store:
        assert [seat.name for seat in store.records["main"].match.seats] == ["Player 1", "ada"]
    assert "ada" in players_in(data)


def test_a_forgotten_name_leaves_every_copy_in_the_folder_but_no_other_table(run, data, table):
    table.send("new_match", players=[{"name": "Xanthippe"}, {"name": "Bo"}])
    table.play("a1", "b2")
    table.send("resign")
    with closing(Store(data)) as store:
        store.save({"main": table.table.saved}, [finished("Xanthippe", "Bo", 2)])
    (data / "old").mkdir()
    run("backup", copy := data / "old" / "monday")
    run("restore", copy)
    store_games(data / tournaments.FOLDER / "cup", [("xanthippe", "Bo", 2)], tournament="cup")
    store_games(data / "den", [("Xanthippe", "Bo", 1)])
    run("players", "forget", "Xanthippe")
    holding = [path for path, content in files_in(data).items() if b"anthippe" in content]
    assert holding == [data / "den" / FILE_NAME]
    assert "with 4 finished games" in run("restore", copy)
    with closing(Store(data)) as store:
        assert store.records["main"].match.result.text == "Forgotten player resigned"


def test_a_forget_that_a_reader_holds_up_succeeds_and_names_the_file(run, data, monkeypatch):
    monkeypatch.setattr(forgetting, "READER_SECONDS", 0)
    store_games(data, [("Xanthippe", "Bo", 1)])
    with closing(sqlite3.connect(data / FILE_NAME, isolation_level=None)) as other:
        other.execute("BEGIN")
        other.execute("SELECT 1 FROM games").fetchall()
        said = run("players", "forget", "Xanthippe")
        assert f"may still be in {data / FILE_NAME}" in said and "'Xanthippe (person)'" in said
        other.execute("COMMIT")
        assert "may still" not in run("players", "forget", "Xanthippe (person)")
        assert b"anthippe" not in b"".join(files_in(data).values())
    assert "no player" in run("players", "forget", "Xanthippe", status=2)
