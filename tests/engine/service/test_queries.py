"""History, replay and ranking over MQTT, from a real engine."""

import shutil

import psutil
from jsonschema import validate

from glowboard.engine.store.database import FILE_NAME
from glowboard.protocol.schema import schema_of
from tests.support.games import FIRST_WINS
from tests.support.machine import ROOT, wait_for
from tests.support.results import alone, store, store_games

FICKLE = """
import os, pathlib, time
from glowboard.games.tictactoe import TicTacToe

class Fickle(TicTacToe):
    id = "fickle"

    def play(self, position, move):
        mood = pathlib.Path(__file__).with_name("mood").read_text()
        if mood == "raise":
            raise KeyError("typo")
        if mood == "hang":
            pathlib.Path(__file__).with_name("hanging").touch()
            time.sleep(600)
        return super().play(position, move)
"""


def test_released_games_are_listed_replayed_and_ranked(stack):
    stack.data.mkdir()
    shutil.copyfile(ROOT / "tests/released/format-1" / FILE_NAME, stack.data / FILE_NAME)
    engine = stack.start_engine("--table", "main", "--table", "chess")
    client, chess = stack.client(), stack.client(table="chess")
    before = client.do("sync")

    page = client.send("history", limit=1, guest="ada")["history"]
    assert (page["games"][0]["names"], page["more"]) == (["Ada", "Computer (easy)"], True)
    (older,) = client.send("history", before=page["games"][0]["number"])["history"]["games"]
    assert (older["title"], older["result"]["text"]) == ("Tic-tac-toe", "Zoë resigned")
    assert client.send("history", player="ZOË")["history"]["games"] == [older]
    assert client.send("history", game="chess")["history"]["games"] == []
    assert not psutil.Process(engine.pid).children(), "no worker until one is needed"

    last, second = client.send("replay")["replay"], client.send("replay", ply=2)["replay"]
    assert [sum(map(bool, step["board"]["cells"])) for step in (last, second)] == [5, 2]
    assert last["summary"]["result"]["line"] == ["a1", "b1", "c1"]
    mate = chess.send("replay", export=True)["replay"]
    assert mate["move_list"][-1].endswith("Qh4#") and "2. g4 Qh4#" in mate["export"]
    for number in (mate["summary"]["number"], 0, 10**30):
        assert client.send("replay", number=number)["error"] == "bad_input"

    standings = client.send("ranking")["ranking"]["standings"]
    assert [each["name"] for each in standings] == ["Ada", "Player 1", "Computer (easy)", "Zoë"]
    assert client.send("ranking", since="9999-12-31")["ranking"]["standings"] == []
    assert client.do("sync") == {**before, "seq": before["seq"] + 1}
    for reply in client.heard("tables/main/reply/tester"):
        validate(reply, schema_of("reply"))
    assert "table between is not served, but has a match" in engine.output
    assert "table over is not" not in engine.output


def test_a_game_from_elsewhere_is_replayed_in_the_tables_colours(stack):
    stack.settings('[tables.main]\ncolors = ["cyan"]')
    stack.start_engine()
    client, fen = stack.client(), "4k3/8/8/8/8/8/p7/4K3 b - - 0 40"
    pgn = f'[FEN "{fen}"]\n\n40... a1=Q+ 41. Ke2 *'
    step = client.send("replay", game="chess", moves=pgn, ply=1)["replay"]
    summary = step["summary"]
    assert (summary["names"], summary["colors"]) == (["White", "Black"], ["cyan", "red"])
    assert (summary["options"], summary["result"]["reason"]) == ({"fen": fen}, "unfinished")
    listed = {"game": "chess", "options": summary["options"], "moves": step["moves"]}
    assert client.send("replay", **listed, ply=1)["replay"] == step
    won = client.send("replay", game="connect4", moves="4455667")
    assert won["replay"]["summary"]["result"]["winner"] == 1
    validate(won, schema_of("reply"))
    assert "move 3: " in client.send("replay", game="chess", moves="1. e4 e5 2. Ke3")["message"]
    assert client.send("replay", game="go", moves="")["error"] == "unknown_game"
    assert "a game and its moves" in client.send("replay", moves="e4")["message"]


def test_history_is_searched_and_the_ranking_has_best_scores(stack):
    store_games(stack.data, [("Adam", "Bo", 1), ("Ada", "Madalena", 1), ("Bo", "Cy", 1)])
    store_games(stack.data, [("Ada", "Cy", 1)], tournament="cup")
    store_games(stack.data, [("Bo", "Cy", 1)], tournament="away", table="den")
    store_games(stack.data, [("Bo", "Cy", 1)] * 2, tournament="plate")
    store(stack.data, alone("Bo", 64), alone("Cy", 99, table="den"))
    stack.start_engine()
    client = stack.client()

    def numbers(**filters):
        return [each["number"] for each in client.send("history", **filters)["history"]["games"]]

    assert (numbers(player="ADA"), numbers(player="%")) == ([4, 2, 1], [])
    assert (numbers(tournament="cup"), numbers(tournament="cup", player="bo")) == ([4], [])
    assert client.send("history", limit=1)["history"]["tournaments"] == ["plate", "cup"]
    scores = [{"name": "Bo", "score": 64}]
    best = {"game": "puzzle", "title": "puzzle", "options": {}, "scores": scores}
    assert client.send("ranking")["ranking"]["best"] == [best]
    for reply in client.heard("tables/main/reply/tester"):
        validate(reply, schema_of("reply"))


def test_a_long_ranking_is_pending_and_a_bad_game_holds_up_nothing(stack):
    store_games(stack.data, [("Ada", "Bo", 1)] * 150)
    store_games(stack.data, [("Ada", "Bo", 1)], game="gone")
    (stack.folder / "fickle.py").write_text(FICKLE)
    mood = stack.folder / "mood"
    mood.write_text("")
    stack.settings('game_files = ["fickle.py"]\ngame_seconds = 1')
    engine, client = stack.start_engine(), stack.client()

    assert client.send("ranking")["ranking"] == {"standings": [], "pending": True, "best": []}
    wait_for(lambda: not client.send("ranking")["ranking"]["pending"], "the ratings")
    assert [each["wins"] for each in client.send("ranking")["ranking"]["standings"]] == [151, 0]

    assert client.send("replay")["error"] == "unknown_game"
    client.do("new_match", game="fickle")
    client.play(*FIRST_WINS)
    mood.write_text("raise")
    assert "typo" in client.send("replay")["message"]
    mood.write_text("hang")
    for _ in range(9):
        client.publish("tables/main/input/impatient", {"type": "replay"})
    assert client.wait_on("tables/main/reply/impatient")["error"] == "rate_limited"
    wait_for((stack.folder / "hanging").exists, "the hang")
    client.do("new_match", game="tictactoe")
    client.play(*FIRST_WINS)
    assert client.send("history")["history"]["games"][0]["game"] == "tictactoe"
    assert client.send("replay")["replay"]["ply"] == 5
    hang = "fickle failed: it took more than 1 s (in play, fickle.py line 14)"
    assert hang in [each.get("message") for each in client.heard("tables/main/reply/impatient")]
    workers = psutil.Process(engine.pid).children()
    assert engine.stop() == 0
    assert workers and not any(worker.is_running() for worker in workers)
