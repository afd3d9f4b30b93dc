"""One engine with 10, 100 and 1,000 tables in play on Mosquitto.

Every table always has one input under way: the nine moves of a drawn game, then the ok that starts
the next, which is sent but not counted. The echo is driven in the same way, turn about with the
engine, and the engine is held against the echo's best rate at any number of tables. The store
holds 100,000 finished games throughout.

Before that, the engine's CPU time at 100 and 1,000 tables: to start, when idle, and when a guest of
a gateway that lists every table comes or goes. `python -m benchmarks.scale upkeep` runs only this.
"""

import json
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil

from benchmarks.rig import NO_RATE_LIMITS, Driver, report, scratch_stack, start_echo
from glowboard.engine.store.writer import FinishedMatch, Store
from tests.support.games import DRAW
from tests.support.stack import Stack
from tests.support.table import PlayedTable

TABLE_COUNTS = (10, 100, 1000)
STORED_GAMES = 100_000
ROUNDS, INPUTS_A_ROUND = 3, 20_000
UPKEEP_TABLE_COUNTS, IDLE_SECONDS, GUEST_CHANGES = (100, 1000), 4, 300
SOAK_INPUTS = 200_000
CYCLE = [json.dumps({"type": "move", "move": move}).encode() for move in DRAW] + [b"ok"]
NEW_MATCH = b'{"type": "new_match", "games": 999}'
MIB = 1024 * 1024


def store_games(folder: Path) -> None:
    table = PlayedTable()
    table.send("new_match")
    table.play(*DRAW)
    games = [FinishedMatch(f"old{n % 1000}", n, table.finished[0]) for n in range(STORED_GAMES)]
    with closing(Store(folder)) as store:
        store.save({}, games)


def drive(driver: Driver, prefix: str, tables: int, script: list[bytes]) -> float:
    """Send each table the script, each input once the last has shown. Returns the seconds taken."""
    steps = {f"{prefix}/tables/t{number}/state".encode(): 0 for number in range(tables)}
    began = time.perf_counter()
    for topic in steps:
        driver.send(topic[:-5] + b"input/bench", script[0])
    while steps:
        for topic, _ in driver.receive():
            steps[topic] += 1
            if steps[topic] < len(script):
                driver.send(topic[:-5] + b"input/bench", script[steps[topic]])
            else:
                del steps[topic]
    return time.perf_counter() - began


def start_engine(stack: Stack, driver: Driver, tables: int) -> tuple[psutil.Process, float, int]:
    """The engine, the seconds until its last state arrived, and the size of a state."""
    stack.settings(NO_RATE_LIMITS + "".join(f"[tables.t{number}]\n" for number in range(tables)))
    began = time.perf_counter()
    engine = psutil.Process(stack.start("engine").pid)
    states: dict[bytes, bytes] = {}
    while len(states) < tables:
        states.update(driver.receive())
    return engine, time.perf_counter() - began, len(states.popitem()[1])


def measure(stack: Stack, driver: Driver, tables: int) -> tuple[float, float, float]:
    """Moves a second, echoes a second, and the engine's CPU seconds a move."""
    engine, _, _ = start_engine(stack, driver, tables)
    script = CYCLE * (INPUTS_A_ROUND // tables // len(CYCLE))
    moves = INPUTS_A_ROUND * len(DRAW) / len(CYCLE)
    drive(driver, "glowboard", tables, [NEW_MATCH])
    rates, echoes, costs = [], [], []
    for _ in range(ROUNDS):
        cpu_before = sum(engine.cpu_times()[:2])
        rates.append(moves / drive(driver, "glowboard", tables, script))
        costs.append((sum(engine.cpu_times()[:2]) - cpu_before) / moves)
        echoes.append(INPUTS_A_ROUND / drive(driver, "echo", tables, script))
    stack.processes[-1].stop()
    return median(rates), median(echoes), median(costs)


def soak(stack: Stack, driver: Driver, tables: int) -> None:
    engine, seconds, _ = start_engine(stack, driver, tables)
    what = f"start, {tables:,} matches and {STORED_GAMES:,}+ games stored"
    report(what, f"{seconds:.2f} s")
    sizes = []
    for _ in range(SOAK_INPUTS // INPUTS_A_ROUND):
        drive(driver, "glowboard", tables, CYCLE * (INPUTS_A_ROUND // tables // len(CYCLE)))
        sizes.append(engine.memory_info().rss / MIB)
    report("most memory (RSS)", f"{max(sizes):.1f} MiB")
    print(f"MiB after each {INPUTS_A_ROUND:,} inputs:", *(f"{size:.1f}" for size in sizes))


def upkeep(tables: int) -> dict[str, float]:
    """The engine's CPU seconds for each kind of work."""
    with scratch_stack() as stack:
        stack.start_broker()
        driver, names = Driver(stack.port), [f"t{number}" for number in range(tables)]
        engine, _, _ = start_engine(stack, driver, tables)

        def cpu_seconds() -> float:
            return sum(engine.cpu_times()[:2])

        def announce(guest: str) -> None:
            presence = {"online": True, "tables": names, "guests": [guest]}
            driver.send(b"glowboard/devices/web", json.dumps(presence).encode())
            drive(driver, "glowboard", 1, [b'{"type": "sync"}'])

        started = cpu_seconds()
        announce("first")
        announced = cpu_seconds()
        time.sleep(IDLE_SECONDS)
        idled = cpu_seconds()
        for number in range(GUEST_CHANGES):
            announce(f"guest{number}")
        return {
            "start": started,
            "an idle second": (idled - announced) / IDLE_SECONDS,
            "a guest's coming": (cpu_seconds() - idled) / GUEST_CHANGES,
        }


def compare_upkeep() -> None:
    few, many = map(upkeep, UPKEEP_TABLE_COUNTS)
    for what in few:
        figures = f"{few[what] * 1000:.1f} ms at 100, {many[what] * 1000:.1f} ms at 1,000"
        report(f"{what}: {figures}", f"{many[what] / few[what]:.1f}×" if few[what] else "")


def main() -> None:
    compare_upkeep()
    if sys.argv[1:] == ["upkeep"]:
        return
    with scratch_stack() as stack:
        stack.start_broker()
        store_games(stack.data)
        driver = Driver(stack.port)
        *_, size = start_engine(stack, driver, 1)
        stack.processes[-1].stop()
        start_echo(stack, "echo", size)
        results = {tables: measure(stack, driver, tables) for tables in TABLE_COUNTS}
        best_echo = max(echo for _, echo, _ in results.values())
        for tables, (rate, echo, cost) in results.items():
            what = f"{tables:,} tables: {rate:,.0f}/s, {cost * 1e6:.0f} µs CPU, echo {echo:,.0f}/s"
            report(what, f"{rate / best_echo:.2f}×")
        soak(stack, driver, TABLE_COUNTS[-1])


if __name__ == "__main__":
    main()
