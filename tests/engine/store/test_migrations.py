"""From the released formats to the current one."""

import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from msgspec.structs import replace

from glowboard.cli.main import main
from glowboard.engine.store import (
    database,
    forgetting,
    history,
    locks,
    ranking,
    renames,
    tournaments,
)
from glowboard.engine.store.copies import back_up, copies_in, restore
from glowboard.engine.store.writer import Store
from glowboard.engine.table.match import Seat
from glowboard.protocol.errors import UserError
from glowboard.protocol.state import Result
from tests.support.machine import ROOT

RELEASED = ROOT / "tests/released/format-1" / database.FILE_NAME
OPEN = "import pathlib, sys; from glowboard.engine.store import writer, migrations, database\n{}\n"
OPEN += "writer.Store(pathlib.Path(sys.argv[1])).close()"


@pytest.fixture
def path(tmp_path):
    return shutil.copyfile(RELEASED, tmp_path / database.FILE_NAME)


@pytest.fixture
def format_2(tmp_path):
    released = ROOT / "tests/released/format-2" / database.FILE_NAME
    return shutil.copyfile(released, tmp_path / database.FILE_NAME)


def test_games_that_kept_no_colours_are_red_and_blue(path):
    with database.reading(path.parent) as connection:
        games = history.games(connection, history.Selection())
        assert {each.colors for each in games} == {("red", "blue")}


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        return version, list(connection.iterdump())


def edit(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        for statement in statements:
            connection.execute(statement)


def add_game(path, turn, one, two, moves='["a1"]'):
    values = f"'main', {turn}, '2027-01-01', 'tictactoe', '{{}}', '{moves}', '{one}', '{two}'"
    edit(path, f"INSERT INTO games VALUES (NULL, {values}, 1, 1, 'resigned')")


def test_it_keeps_a_copy_and_reads_the_same_before_and_after(path):
    before, original = contents(path), path.read_bytes()
    seen = list(history.finished_games(path.parent)), history.stats(path.parent)
    assert (len(seen[0]), path.read_bytes()) == (5, original)
    assert list(path.parent.iterdir()) == [path]
    Store(path.parent).close()
    assert (list(history.finished_games(path.parent)), history.stats(path.parent)) == seen
    (copy,) = copies_in(path.parent)
    assert (contents(copy), contents(path)[0]) == (before, 3)


def test_spellings_become_one_player_and_people_become_recent_names(path):
    add_game(path, 20, "Sam", "Jos\u00e9")
    add_game(path, 21, "sam", "Jose\u0301")
    with closing(Store(path.parent)) as store:
        assert store.records["main"].preferences.recent_names == ("José", "Sam", "Ada", "Zoë")
        assert store.records["between"].preferences.recent_names == ()
    rows = {row.name: (row.wins, row.losses) for row in history.stats(path.parent, "main")}
    assert (rows["Sam"], rows["José"], "sam" in rows) == ((2, 0), (0, 2), False)


def test_what_the_release_wrote_from_a_broken_game_costs_only_that_match(path, caplog):
    add_game(path, 20, "Sam", "Bo", moves="[1, 2]")
    add_game(path, 21, "Sam", "Bo")
    edit(
        path,
        "UPDATE games SET moves = CAST(x'5bff' AS TEXT) WHERE turn = 21",
        """UPDATE tables SET record = replace(record, '["a7a8q"]', '[5]')""",
        """UPDATE tables SET record = replace(record, '"full"', 'null')""",
        """UPDATE tables SET record = replace(record, '"k":4', '"k":[4]')""",
    )
    with closing(Store(path.parent)) as store:
        assert set(store.records) == {"chess", "between"}
        turns = {name: each.parts["turn"] for name, each in store.remains.items()}
        assert turns == {"main": 22, "over": 11, "setup": 1}
    assert len(list(history.finished_games(path.parent))) == 5
    assert "game 6 cannot be read" in caplog.text and "game 7 cannot be read" in caplog.text
    assert ranking.work_out(path.parent, history.Selection())[0].name == "Sam"


def test_a_crash_midway_changes_nothing_and_the_next_start_succeeds(path):
    before = contents(path)
    crash = "import os; migrations._table_in_format_2 = lambda _: os.kill(os.getpid(), 9)"
    assert subprocess.run([sys.executable, "-c", OPEN.format(crash), path.parent]).returncode == -9
    assert contents(path) == before
    with closing(Store(path.parent)) as store:
        assert len(store.records) == len(list(history.finished_games(path.parent))) == 5


@pytest.mark.parametrize("limit", [8192, 36_000], ids=["no room for the copy", "room for it alone"])
def test_a_full_disk_is_named_and_changes_nothing(path, limit):
    before, usual = contents(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    full = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {usual[1]}))"
    command = [sys.executable, "-c", OPEN.format(full), path.parent]
    error = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]
    assert "UserError" in error and "the disk is full" in error
    assert contents(path) == before
    copies = [contents(copy) for copy in copies_in(path.parent)]
    assert copies == ([before] if limit > 8192 else [])
    assert not list(path.parent.glob(".*"))
    Store(path.parent).close()
    assert contents(path)[0] == 3


def test_commands_work_before_any_engine_has_migrated(path, capfd):
    def run(*words):
        assert main([*words, "--data", str(path.parent)]) == 0
        return capfd.readouterr().out

    original = contents(path)
    assert "Ada" in run("stats") and "Ada v Computer (easy)" in run("history")
    assert "Qh4#" in run("history", "3")
    run("backup", str(path.parent / "copy"))
    assert contents(path) == contents(path.parent / "copy") == original
    assert "may still" not in run("players", "forget", "zoë")
    assert "Zo" not in run("history")


def test_a_forgotten_name_leaves_the_copy_from_before_the_upgrade_which_still_opens(path):
    add_game(path, 20, "O''Neil", "Ada")
    assert forgetting.forget(path.parent, "o'neil").unclean == {}
    (copy,) = copies_in(path.parent)
    assert b"Neil" not in copy.read_bytes() + path.read_bytes()
    assert contents(copy)[0] == 1
    restore(path.parent, copy)
    with closing(Store(path.parent)) as store:
        assert (len(store.records), len(list(history.finished_games(path.parent)))) == (5, 6)


def test_a_file_that_an_older_engine_is_using_is_not_migrated_under_it(path):
    before = contents(path)
    lock = locks.lock_for_engine(path.parent)
    with pytest.raises(UserError, match="older"):
        renames.rename(path.parent, "Ada", "Ann")
    os.close(lock)
    assert contents(path) == before


BOT = {"kind": "computer", "level": "best"}
FORMER = {"name": "Xanthippe", "color": "red", "named": True}


@pytest.mark.parametrize(
    ("phase", "old", "new"),
    [
        ("playing", {"played_by": "web/ada"}, {"device": "web/ada"}),
        ("playing", {"played_by": "pad"}, {"occupied": True}),
        ("playing", {"played_by": "pad", "device": "pad"}, {"device": "pad"}),
        ("playing", {}, {"occupied": True, "freed": True}),
        ("game_over", {"played_by": "web/ada", "left": True}, {"occupied": True, "freed": True}),
        ("playing", {**BOT, "played_by": "bot", "left": True}, {**BOT, "device": "bot"}),
        ("match_over", {"played_by": "web/ada", "left": True}, {"left": True}),
        ("playing", {"played_by": "pad", "took_over_from": FORMER}, {"occupied": True}),
        ("setup", {}, {"occupied": True}),
        ("welcome", {}, {}),
    ],
)
def test_a_seat_of_format_2_gets_its_owner(format_2, phase, old, new):
    with closing(sqlite3.connect(format_2)) as connection, connection:
        [(stored,)] = connection.execute("SELECT record FROM tables WHERE name = 'main'")
        record = json.loads(stored)
        record["match"]["phase"] = phase
        record["match"]["seats"][0] = {"name": "Ada", "color": "red", **old}
        record["set_aside"] = [record["match"]]
        connection.execute("UPDATE tables SET record = ? WHERE name = 'main'", [json.dumps(record)])
    with closing(Store(format_2.parent)) as store:
        saved = store.records["main"]
    assert saved.set_aside == (saved.match,)
    assert saved.match.seats[0] == Seat("Ada", "red", **new)
    assert saved.match.seats[1].occupied == (phase == "setup"), "it has yet to move"
    assert saved.match.ranked == ("took_over_from" not in old)


def test_games_of_format_2_count_as_they_did(format_2):
    edit(format_2, "UPDATE games SET tournament = 'cup' WHERE game = 'chess'")
    with closing(sqlite3.connect(format_2)) as connection:
        query = "SELECT one.name, two.name, winner, tournament FROM games "
        query += "JOIN players one ON one.id = player1 JOIN players two ON two.id = player2"
        old = connection.execute(query).fetchall()
    with closing(Store(format_2.parent)) as store:
        result = store.records["between"].match.result
    assert result == Result(2, "resigned", text="Player 1 resigned", places=(2, 1))
    for label in (None, "cup"):
        table = tournaments.Standings()
        table.add([game[:3] for game in old if game[3] == label])
        expected = [replace(line, place=None) for line in table.lines()]
        found = ranking.work_out(format_2.parent, history.Selection(tournament=label))
        assert set(found) == set(expected) != set()


def test_a_forgotten_name_leaves_a_copy_of_format_2(format_2):
    assert forgetting.forget(format_2.parent, "zoë").unclean == {}
    (copy,) = copies_in(format_2.parent)
    assert contents(copy)[0] == 2
    assert b"Zo" not in copy.read_bytes() + format_2.read_bytes()
    back_up(format_2.parent, copy)  # It has the same games, and so may be replaced.
