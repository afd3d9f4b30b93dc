"""History, replay and ranking with 100,000 games stored, all at the table that asks.

Each question is timed over Mosquitto, from sending to reply. Moves are timed alone and, turn
about, while another client asks without a pause and ratings are worked out in the background.
"""

import json
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, cycle
from pathlib import Path
from queue import SimpleQueue
from statistics import median, quantiles
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from benchmarks.rig import NO_RATE_LIMITS, Driver, report, scratch_stack
from glowboard.engine.service.queries import SENDER_QUERIES_PER_SECOND
from glowboard.engine.store.writer import Store
from tests.support.games import DRAW
from tests.support.install import succeed
from tests.support.results import finished
from tests.support.stack import Stack

STORED_GAMES, PLAYERS = 100_000, 200
REPEATS, MOVE_SECONDS = 15, 1.5
CYCLE = [json.dumps({"type": "move", "move": move}).encode() for move in DRAW] + [b"ok"]
QUESTIONS: dict[str, dict[str, object]] = {
    "history, the newest page": {"type": "history"},
    "history, an old page": {"type": "history", "before": 500},
    "history of a player with one game, the oldest": {"type": "history", "player": "Rare"},
    "history of a game that nobody played": {"type": "history", "game": "chess"},
    "a step of a replay": {"type": "replay", "number": 500, "ply": 2},
    "the stored ranking": {"type": "ranking"},
    "the ranking since a day with no games": {"type": "ranking", "since": "2999-01-01"},
}


class Asker:
    def __init__(self, port: int) -> None:
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.on_message = self._on_message
        self.client.connect("127.0.0.1", port)
        self.client.subscribe("glowboard/tables/main/reply/asker")
        self.client.loop_start()

    def ask(self, question: dict[str, object]) -> tuple[float, Any]:
        """The seconds that the reply took, and the reply. It keeps within the rate limit."""
        time.sleep(1 / SENDER_QUERIES_PER_SECOND)
        began = time.perf_counter()
        self.client.publish("glowboard/tables/main/input/asker", json.dumps(question))
        reply = json.loads(self._replies.get(timeout=30))
        assert reply["ok"], reply
        return time.perf_counter() - began, reply

    def await_ratings(self, **fields: object) -> None:
        while self.ask({"type": "ranking", **fields})[1]["ranking"]["pending"]:
            time.sleep(0.1)

    def _on_message(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        self._replies.put(message.payload)


def store_games(folder: Path, count: int) -> None:
    chance, names = random.Random(1), [f"Pupil {number}" for number in range(PLAYERS)]
    games = [finished("Rare", names[0], 1)]
    games += [finished(*chance.sample(names, 2), chance.choice([1, 2, None])) for _ in range(count)]
    with closing(Store(folder)) as store:
        store.save({}, games[:count])


def report_seconds(what: str, work: Callable[[], object]) -> None:
    began = time.perf_counter()
    work()
    report(what, f"{time.perf_counter() - began:.2f} s")


def time_moves(driver: Driver, script: Iterator[bytes]) -> list[float]:
    times, until = [], time.perf_counter() + MOVE_SECONDS
    while (began := time.perf_counter()) < until:
        driver.send(b"glowboard/tables/den/input/bench", next(script))
        while not driver.receive():
            pass
        times.append(time.perf_counter() - began)
        time.sleep(0.002)
    return times


def compare_moves(stack: Stack, asker: Asker) -> None:
    driver, script = Driver(stack.port), cycle(CYCLE)
    time_moves(driver, chain([b'{"type": "new_match", "games": 999}'], script))
    alone, beside = [], []
    for year in range(2001, 2004):
        alone += time_moves(driver, script)
        new_date: dict[str, object] = {"type": "ranking", "since": f"{year}-01-01"}
        moves = threading.Thread(target=lambda: beside.extend(time_moves(driver, script)))
        moves.start()
        for question in cycle([new_date, *QUESTIONS.values()]):
            if not moves.is_alive():
                break
            asker.ask(question)
        asker.await_ratings(since=new_date["since"])
    for name, index in (("median", 49), ("99th percentile", 98)):
        quiet, busy = (quantiles(times, n=100)[index] * 1000 for times in (alone, beside))
        report(f"a move, {name}: {busy:.2f} ms, alone {quiet:.2f} ms", f"{busy / quiet:.2f}×")


def main(count: int = STORED_GAMES) -> None:
    with scratch_stack() as stack:
        stack.start_broker()
        store_games(stack.data, count)
        stack.settings(NO_RATE_LIMITS + "[tables.main]\n[tables.den]\n")
        stack.start_engine()
        asker = Asker(stack.port)
        report_seconds(f"rating {count:,} games, in the background", asker.await_ratings)
        report_seconds(
            "the first replay, which starts a worker", lambda: asker.ask({"type": "replay"})
        )
        for what, question in QUESTIONS.items():
            report(what, f"{1000 * median(asker.ask(question)[0] for _ in range(REPEATS)):.1f} ms")
        compare_moves(stack, asker)
        for words in (("rename", "Pupil 1", "Pupil 2", "--merge"), ("forget", "Pupil 3")):
            report_seconds(
                f"glowboard players {words[0]}", partial(succeed, stack, "players", *words)
            )
            report_seconds("  until the ranking is up to date", asker.await_ratings)
        asker.client.disconnect()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
