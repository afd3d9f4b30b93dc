"""The headless default table: time until every part is online, memory, and CPU when idle.

Memory is the PSS of all its processes after a game against the AI. Idle CPU is taken over ten
seconds at the welcome and ten in a game, with both animations running. Start-up is a median of 5.
"""

import time
from statistics import median

import psutil

from benchmarks.rig import report, scratch_stack
from tests.support.machine import free_port

IDLE_SECONDS = 10


def idle_share(processes: list[psutil.Process]) -> float:
    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    before = used()
    time.sleep(IDLE_SECONDS)
    return (used() - before) / IDLE_SECONDS


def main() -> None:
    with scratch_stack("embedded") as stack:
        starts, play = [], None
        for _ in range(5):
            if play:
                play.stop()
            began = time.perf_counter()
            flags = ["--headless", "--mqtt-port", stack.port, "--web-port", free_port()]
            play = stack.start("play", *flags)
            play.wait_output("Glowboard is ready")
            starts.append(time.perf_counter() - began)
        report("ready", f"{median(starts):.2f} s")

        parent = psutil.Process(stack.processes[-1].pid)
        processes = [parent, *parent.children(recursive=True)]
        shares = {"at the welcome": idle_share(processes)}
        filters = ["glowboard/tables/main/state", "glowboard/tables/main/reply/+"]
        client = stack.client(filters=filters)
        client.do("new_match", players=[{}, {"kind": "computer"}], moves=["b2"])
        client.wait_state(lambda state: state["to_move"] == 1)
        processes = [parent, *parent.children(recursive=True)]  # now with the AI's worker
        shares["in a game"] = idle_share(processes)
        for when, share in shares.items():
            report(f"idle {when}", f"{share:.1%} of a core")
        pss = sum(process.memory_full_info().pss for process in processes) / 1024**2
        what = f"memory (PSS) of {len(processes)} processes"
        report(what, f"{pss:.0f} MiB")
        stack.processes[-1].stop()


if __name__ == "__main__":
    main()
