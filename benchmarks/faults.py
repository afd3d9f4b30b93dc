"""The long form of the fault test: on each broker, 200 kills, then freezes and silent cuts.

Recovery runs from the moment that a part is started again, thawed or reachable, until two more
turns have been played and the grid, the LCD and the terminal all show the newest state. It
includes the start-up of a killed process. Any lost or repeated move stops the run.
"""

from statistics import median

from benchmarks.rig import report, scratch_stack
from tests.support.chaos import PARTS, Chaos

KILLS = 200
SEED = 2026


def main() -> None:
    for kind in ("mosquitto", "embedded"):
        with scratch_stack(kind) as stack:
            stack.start_broker()
            with Chaos(stack, SEED) as chaos:
                targets = {
                    "kill": chaos.rng.choices(PARTS, k=KILLS),
                    "freeze": PARTS * 2,
                    "cut": PARTS * 2,
                }
                for fault, parts in targets.items():
                    times = [chaos.strike(fault, part) for part in parts]
                    what = f"{kind}, {len(times)} × {fault}: median {median(times):.2f} s, slowest"
                    report(what, f"{max(times):.2f} s")
                counted = chaos.audit()
        print("{games} games, {acknowledged} acknowledged moves, none lost".format(**counted))


if __name__ == "__main__":
    main()
