"""The AI process under load: its time limit, a neighbour's easy move, and its peak memory.

A real AI, engine and broker run with the default second to think and no pause. A move is timed
from the `new_match` that makes it the computer's turn to the state that shows it. First each game
and board size has the AI to itself. Then five tables play themselves at `best` on hard boards,
with trees being asked for, while a sixth has easy moves timed. Memory is the process's peak
resident size at the end (Linux only); a UCI engine is another process, so it is turned off.
"""

import re
import tempfile
import time
from itertools import cycle
from pathlib import Path
from random import Random

from glowboard.games.library import Library
from glowboard.protocol.state import Options
from tests.support.client import Client
from tests.support.machine import wait_for
from tests.support.stack import Stack

LOAD_SECONDS = 45
TABLES = [f"table{number}" for number in range(5)]
BEST = {"kind": "computer", "level": "best"}
# Game, options, and the length of a random opening.
BOARDS: list[tuple[str, Options, int]] = [
    ("connect4", {}, 9),
    ("connect4", {"width": 8, "height": 6}, 15),
    ("connect4", {"width": 6, "height": 7}, 9),
    ("tictactoe", {"width": 6, "height": 5, "k": 4}, 0),
    ("tictactoe", {"width": 9, "height": 9}, 4),
    ("tictactoe", {"width": 19, "height": 19}, 0),
    ("tictactoe", {"width": 19, "height": 19, "k": 9}, 200),
    ("chess", {}, 10),
    ("reversi", {}, 10),
]


def random_opening(game_id: str, options: Options, plies: int, rng: Random) -> list[str]:
    game = Library().create(game_id, options)
    position, texts = game.start(), list[str]()
    while len(texts) < plies:
        move = rng.choice(game.legal_moves(position))
        if not game.outcome(after := game.play(position, move)):
            position = after
            texts.append(game.move_text(move))
    return texts


def seconds_to_move(
    client: Client, level: str, game: str, options: Options, moves: list[str]
) -> float:
    players = [{"kind": "human"}, {"kind": "human"}]
    players[len(moves) % 2] = {"kind": "computer", "level": level}
    began = time.monotonic()
    client.do("new_match", game=game, options=options, moves=moves, players=players)
    client.wait_state(lambda state: len(state["moves"]) > len(moves))
    return time.monotonic() - began


def main() -> None:
    rng, installed = Random(0), [game.id for game in Library().available()]
    boards = [
        (game, options, random_opening(game, options, plies, rng))
        for game, options, plies in BOARDS
        if game in installed
    ]
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        sections = "".join(f"[tables.{name}]\n" for name in ("main", *TABLES))
        no_uci = "games.chess.uci = false" if "chess" in installed else ""
        stack.settings(f"{sections}[devices.ai]\npause_seconds = 0\n{no_uci}")
        stack.start_broker()
        stack.start_engine()
        ai = stack.start_device("ai")
        main_table, *others = (
            stack.client(name, table=name, filters=[f"glowboard/tables/{name}/#"])
            for name in ("main", *TABLES)
        )
        wait_for(lambda: main_table.send("new_match", players=[{}, BEST])["ok"], "the AI")
        alone = max(seconds_to_move(main_table, "best", *board) for board in boards)

        easy, next_board = [], cycle(boards)
        ends = time.monotonic() + LOAD_SECONDS
        while time.monotonic() < ends:
            for client in others:
                game, options, moves = next(next_board)
                client.do("new_match", game=game, options=options, moves=moves, players=[BEST] * 2)
            others[0].publish(f"tables/{TABLES[0]}/ask/bench", {"depth": 2})
            for _ in range(20):
                easy.append(seconds_to_move(main_table, "easy", "tictactoe", {}, []))
                time.sleep(0.2)
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{ai.pid}/status").read_text())[0]

    print(f"{'Slowest best move, alone':36}{alone:8.2f} s")
    print(f"{'Slowest easy move, under load':36}{max(easy):8.2f} s")
    print(f"{'Peak memory of the AI process':36}{int(peak) / 1024:8.0f} MiB")


if __name__ == "__main__":
    main()
