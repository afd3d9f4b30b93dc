"""The long form of the fault test: on each broker, kills, freezes, cuts, stalls and a slow disk.

Recovery runs from the moment that a part is started again, thawed or reachable, until two more
turns have been played and the grid, the LCD and the terminal all show the newest state. It
includes the start-up of a killed process. Any lost or repeated move stops the run. So does a lost
press, a redial or a notice in a stall of 3 s, whether of the network or of the disk.

`python -m benchmarks.faults --short` does a few of each on Mosquitto, in under a minute.
"""

import random
import sys
from collections import Counter
from collections.abc import Sequence
from statistics import median

from benchmarks.rig import report, scratch_stack
from tests.support.chaos import PARTS, Chaos

KILLS = 200
SEED = 2026
LONG = {
    "kill": random.Random(SEED).choices(PARTS, k=KILLS),
    "freeze": PARTS * 2,
    "cut": PARTS * 2,
    "stall": PARTS * 2,
    "slow_disk": ("engine",) * 6,
}
SHORT = {
    "kill": ("engine", "broker", "ai"),
    "freeze": ("engine",),
    "cut": ("engine", "ai"),
    "stall": ("broker", "ai", "terminal"),
    "slow_disk": ("engine",),
}


def measure(kind: str, fault: str, parts: Sequence[str]) -> Counter[str]:
    """Each kind of fault has a table of its own: together they can outlast its 999 games."""
    with scratch_stack(kind) as stack:
        stack.start_broker()
        with Chaos(stack, SEED) as chaos:
            harm = chaos.delay if fault in ("stall", "slow_disk") else chaos.strike
            times = []
            for number, part in enumerate(parts, 1):
                try:
                    times.append(harm(fault, part))
                except AssertionError as error:
                    error.add_note(f"in {fault} {number} of {len(parts)}, of {part}, on {kind}")
                    raise
            what = f"{kind}, {len(times)} × {fault}: median {median(times):.2f} s, slowest"
            report(what, f"{max(times):.2f} s")
            return Counter(chaos.audit())


def main(short: bool = False) -> None:
    for kind in ("mosquitto",) if short else ("mosquitto", "embedded"):
        counted: Counter[str] = Counter()
        for fault, parts in (SHORT if short else LONG).items():
            counted += measure(kind, fault, parts)
        print(f"{counted['games']} games, {counted['acknowledged']} acknowledged moves, none lost")


if __name__ == "__main__":
    main("--short" in sys.argv)
