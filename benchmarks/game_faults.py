"""What one table's failing game costs another, under `glowboard play` with the default limits.

For each way to fail, a fresh `play` serves two tables. The time runs from sending the move that
fails at one, until the other has answered an input that was sent after it. That input is sent again
every 20 ms, since an engine that is restarting hears nothing.
"""

import time
from itertools import count

from benchmarks.rig import report, scratch_stack
from tests.support.machine import PATIENCE_SECONDS, ROOT

WAYS = {
    "raises": "raises",
    "loops": "loops",
    "never_gives_up": "loops under two bare excepts",
    "loops_in_c": "loops in C",
    "ends_the_process": "calls os._exit",
    "crashes": "crashes",
}
RESEND_SECONDS = 0.02
GAME = """
import sys
sys.path.append({root!r})
from tests.support import broken_games

class Late(broken_games.Sound):
    id = "late"

    def play(self, position, move):
        if position:
            broken_games.{way}()
        return super().play(position, move)
"""
SETTINGS = """
game_files = ["late.py"]
tables.main.game = "late"
tables.den = {}
devices.lcd = {}
"""


def seconds_lost(way: str) -> float:
    with scratch_stack() as stack:
        (stack.folder / "late.py").write_text(GAME.format(root=str(ROOT), way=way))
        stack.settings(SETTINGS)
        play = stack.start("play", "--headless", "--mqtt-port", stack.port)
        play.wait_output("Glowboard is ready")
        client = stack.client()
        client.do("new_match", moves=["a1"])
        began = time.perf_counter()
        client.publish("tables/main/input/tester", {"type": "move", "move": "b1"})
        for number in count():
            time.sleep(RESEND_SECONDS)
            seconds = time.perf_counter() - began
            if client.heard("tables/den/reply/tester"):
                break
            assert seconds < PATIENCE_SECONDS, play.output
            client.publish("tables/den/input/tester", {"type": "sync", "id": str(number)})
        client.wait_state(lambda state: "late" in (state["notice"] or {}).get("text", ""))
        play.stop()
    return seconds


def main() -> None:
    for way, words in WAYS.items():
        report(f"Another table waits, when a game {words}", f"{seconds_lost(way):.2f} s")


if __name__ == "__main__":
    main()
