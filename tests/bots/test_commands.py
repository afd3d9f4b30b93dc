"""`glowboard bot` and `glowboard tournament`, with every part real."""

import json
import signal
import time

import psutil
import pytest

from glowboard.cli.main import main
from glowboard.engine.store import history, tournaments
from tests.support.machine import PATIENCE_SECONDS, ROOT, wait_for
from tests.support.processes import has_ended

LUCKY = ROOT / "examples" / "bots" / "lucky.py"
FIRST_MOVE = "def choose(game, position):\n    return game.legal_moves(position)[0]\n"
# It waits in its second game, until the test lets it go on.
WAITER = """\
import pathlib, time
games = 0
def choose(game, position):
    global games
    games += sum(map(bool, game.cells(position))) < 2
    while games == 2 and not pathlib.Path("go").exists():
        pathlib.Path("waiting").touch()
        time.sleep(0.01)
    return game.legal_moves(position)[0]
"""


def save(stack, name, text):
    (stack.folder / name).write_text(text)
    return name


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_tournament_that_is_stopped_leaves_no_process_and_is_resumed(bare_stack, how):
    stack = bare_stack
    files = save(stack, "waiter.py", WAITER), save(stack, "typo.py", "def choose(:")
    command = "tournament", "--trust", *files, "computer:easy", "--move-seconds", 60, "--json"
    first = stack.start(*command)
    wait_for((stack.folder / "waiting").exists, "the second game")
    started = psutil.Process(first.pid).children(recursive=True)
    assert first.stop(how) == (130 if how == signal.SIGINT else -how)
    assert ("Run the same command" in first.output) == (how == signal.SIGINT)
    wait_for(lambda: all(map(has_ended, started)), "its processes to end")

    (stack.folder / "go").touch()
    done = stack.run(*command)
    assert "2 games of Tic-tac-toe, " in done.stderr and "already played" in done.stderr
    assert "Left out: typo has a syntax error" in done.stderr and "typo.py, line 1" in done.stderr
    standings = json.loads(done.stdout)
    assert list(standings[0]) == ["name", "points", "wins", "draws", "losses", "rating", "place"]
    assert {each["name"] for each in standings} == {"waiter", "Computer (easy)"}
    games = list(history.finished_games(stack.data))
    assert len({each.names for each in games}) == len(games) == 2
    assert sum(each["points"] for each in standings) == 2 and history.stats(stack.data) == []
    assert not (stack.data / "tournaments").exists()


def test_openings_are_played_from_both_sides_and_what_bots_print_is_kept(bare_stack):
    talker = FIRST_MOVE.replace("    return", "    print('hm' * 299_999)\n    return")
    files = save(bare_stack, "talker.py", talker), save(bare_stack, "quiet.py", FIRST_MOVE)
    flags = "--trust", "--openings", 2, "--games", 4, "--name", "cup", "--move-seconds", 60
    done = bare_stack.run("tournament", *files, *flags, "--game", ROOT / "examples/hexapawn.py")
    assert "Forfeits" not in done.stdout and "printed is in" in done.stderr
    assert "4 games of Hexapawn" in done.stderr
    games = tournaments.games_of(bare_stack.data, "cup")
    one, two, three, four = (each.moves[:2] for each in games)
    assert one == two != three == four and games[0].names == games[1].names[::-1]
    printed = {each.name: each.stat().st_size for each in bare_stack.data.glob("printed/cup/*")}
    assert printed == {"talker.txt": 1024 * 1024}


def test_a_tournament_that_is_frozen_forfeits_nobody(bare_stack):
    stack = bare_stack
    flags = "--trust", "--games", 2, "--move-seconds", 2
    running = stack.start("tournament", save(stack, "waiter.py", WAITER), LUCKY, *flags)
    wait_for((stack.folder / "waiting").exists, "the second game")
    running.send_signal(signal.SIGSTOP)
    (stack.folder / "go").touch()
    time.sleep(3)
    running.send_signal(signal.SIGCONT)
    assert running.wait(PATIENCE_SECONDS) == 0
    assert "Points" in running.output and "Forfeits" not in running.output


def test_where_bots_cannot_be_confined_a_tournament_says_so_and_needs_trust(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("glowboard.host.confinement.ways", tuple)
    assert main(["tournament", str(LUCKY), "computer:easy", "--data", str(tmp_path)]) == 2
    said = capsys.readouterr().err
    assert "cannot be confined" in said and "--trust" in said


def test_a_bot_plays_people_and_tournaments_at_a_running_table(stack):
    stack.start_engine()
    client = stack.client()
    bot = stack.start("bot", save(stack, "Zoë.py", FIRST_MOVE), "--game", "tictactoe")
    bot.wait_output("Zoë is online")
    client.wait_online("bot-Zoe")
    client.do("pick", choice="Opponent")
    assert client.do("pick", choice="Zoë")["players"][1]["device"] == "bot-Zoe"

    def play_it():
        players = [{"kind": "computer", "device": "bot-Zoe"}, {"kind": "human"}]
        client.do("new_match", players=players, games=1, pace_seconds=0)
        return client.wait_state(lambda state: state["moves"] or state["result"])

    assert play_it()["moves"] == ["a3"]
    refused = stack.run("tournament", "--trust", LUCKY, "online:zoë")
    assert refused.returncode == 2 and "a match is being played" in refused.stderr
    client.play("b2")
    client.do("resign")
    save(stack, "Zoë.py", FIRST_MOVE.replace("[0]", "[99]"))
    bot.wait_output("is reloaded")
    client.do("new_match", players=[{}, {"kind": "computer", "device": "bot-Zoe"}], games=1)
    client.play("b2")
    assert client.wait_state(lambda state: state["result"])["result"]["winner"] == 1
    bot.wait_output("(Zoë.py, line 2), so it resigns")
    save(stack, "Zoë.py", FIRST_MOVE)
    wait_for(lambda: bot.output.count("is reloaded") == 2)

    cheat = save(stack, "cheat.py", "def choose(game, position):\n    return 'a3'")
    flags = "--trust", "--name", "cup", "--games", 1, "--move-seconds", 60
    done = stack.run("tournament", cheat, "online:Zoë", *flags)
    assert "1 × cheat chose 'a3', which is not a legal move" in done.stdout, done
    lines = [line.split() for line in done.stdout.splitlines()]
    assert ["1", "Zoë", "-", "1"] in lines and ["2", "cheat", "0", "-"] in lines
    [game] = tournaments.games_of(stack.data, "cup")
    assert game.names[game.result.winner - 1] == "Zoë"
    shown = [each for each in client.heard("devices/tournament") if each["online"]][-1]
    assert [(each["name"], each["points"]) for each in shown["standings"]] == [
        ("Zoë", 1),
        ("cheat", 0),
    ]

    hang = save(stack, "hang.py", "import time\ndef choose(game, position):\n    time.sleep(60)")
    done = stack.run(
        "tournament", "--trust", hang, LUCKY, "--table", "main", "--games", 1, "--move-seconds", 0.2
    )
    assert "1 × hang ran out of time" in done.stdout, done

    watched = stack.start("tournament", "--trust", hang, LUCKY, "--watch", "--move-seconds", 60)
    client.wait_state(lambda state: state["match"]["pace_seconds"] == 1)
    assert watched.stop(signal.SIGINT) == 130
    client.wait_state(lambda state: state["phase"] == "welcome")
    assert bot.stop(signal.SIGINT) == 0
