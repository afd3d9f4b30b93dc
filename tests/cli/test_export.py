import io
import json
import sqlite3
from contextlib import closing

import chess.pgn
from hypothesis import given
from hypothesis import strategies as st

from glowboard.engine.store.database import FILE_NAME
from glowboard.games import FinishedGame
from tests.support.games import FIRST_WINS
from tests.support.reference import chess_from

NAMES = ['Ann "]\\', "[Łukasz] {1-0} 棋"]
FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]
BLACK_TO_MOVE = "4k3/8/8/8/8/8/p7/4K3 b - - 0 40"


def read_pgn(text):
    file = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(file), None))


def moves_of(game):
    return [move.uci() for move in game.mainline_moves()]


def test_finished_games_are_written_while_the_engine_runs(stack):
    stack.start_engine()
    player, players = stack.client(), [{"name": name} for name in NAMES]
    player.do("new_match", players=players)
    player.play(*FIRST_WINS)
    player.do("new_match", game="chess", players=players, first=2)
    player.play(*FOOLS_MATE)
    player.do("new_match", game="chess", options={"fen": BLACK_TO_MOVE})
    player.play("a2a1q", "e1e2")
    player.do("resign", seat=1)
    player.do("new_match", game="chess", moves=["e2e4"])

    lines = [json.loads(line) for line in stack.run("export").stdout.splitlines()]
    assert [line["game"] for line in lines] == ["tictactoe", "chess", "chess"]
    assert lines[1] | {"finished_at": ""} == {
        "table": "main",
        "finished_at": "",
        "game": "chess",
        "options": {"fen": chess.STARTING_FEN},
        "names": NAMES[::-1],
        "moves": FOOLS_MATE,
        "winner": 1,
        "reason": "checkmate",
        "colors": ["blue", "red"],
    }
    assert len(stack.run("export", "--game", "tictactoe").stdout.splitlines()) == 1
    elsewhere = stack.run("export", "--table", "attic")
    assert (elsewhere.returncode, elsewhere.stdout) == (0, "")
    assert "no games to export" in elsewhere.stderr

    with closing(sqlite3.connect(stack.data / FILE_NAME)) as store, store:
        store.execute("UPDATE games SET finished_at = '2026-12-29T21:45:00+00:00'")
    auckland = {"PYTHONIOENCODING": "ascii", "TZ": "NZDT-13"}
    written = stack.run("export", "--format", "PGN", env=auckland)
    mate, resigned = read_pgn(written.stdout)
    assert [mate.headers[tag] for tag in ("Black", "White", "Result")] == [*NAMES, "0-1"]
    assert mate.headers["Date"] == "2026.12.30"
    assert (moves_of(mate), mate.errors) == (FOOLS_MATE, [])
    assert (resigned.board().fen(), moves_of(resigned)) == (BLACK_TO_MOVE, ["a2a1q", "e1e2"])
    assert (resigned.headers["Result"], resigned.end().comments) == ("0-1", ["resigned"])

    with closing(sqlite3.connect(stack.data / FILE_NAME)) as store, store:
        store.execute("""UPDATE games SET moves = '["e2e5"]' WHERE reason = 'checkmate'""")
    damaged = stack.run("export", "--format", "pgn")
    assert (damaged.returncode, len(read_pgn(damaged.stdout))) == (1, 1)
    assert "left out the chess game" in damaged.stderr


def test_an_unknown_format_is_refused(bare_stack):
    run = bare_stack.run("export", "--format", "sgf")
    assert (run.returncode, "the formats are jsonl, pdn, pgn" in run.stderr) == (2, True)


awkward = st.text(st.sampled_from('"\\[]{};%$ 1-0*é棋'), min_size=1, max_size=24)


@given(awkward, awkward)
def test_pgn_reads_back_whatever_the_names(white, black):
    finished = FinishedGame(
        "main", "2026-01-02T03:04:05Z", "chess", {}, (white, black), ("e2e4",), None, "repetition"
    )
    (game,) = read_pgn(chess_from().export(finished))
    assert [game.headers[tag] for tag in ("White", "Black", "Result")] == [white, black, "1/2-1/2"]
    assert (moves_of(game), game.errors) == (["e2e4"], [])
