"""A whole `glowboard tournament`: ten bots that move at random, ten games a pairing.

The time runs from the command's start to its exit, so it includes starting the broker, the engine
and ten bots, and moving the games into the history. CPU time is that of all those processes.
"""

import json
import resource
import shutil
import subprocess
import time

from benchmarks.rig import report, scratch_stack
from glowboard.engine.store import history
from tests.support.machine import ROOT
from tests.support.stack import GLOWBOARD

BOTS = 10
GAMES = 10


def main() -> None:
    with scratch_stack() as stack:
        files = [stack.folder / f"bot{number}.py" for number in range(BOTS)]
        for file in files:
            shutil.copy(ROOT / "examples" / "bots" / "lucky.py", file)
        command = [*GLOWBOARD, "tournament", *map(str, files), "--games", str(GAMES), "--json"]
        began = time.perf_counter()
        done = subprocess.run(command, env=stack.env, capture_output=True, text=True)
        seconds = time.perf_counter() - began
        assert done.returncode == 0, done.stderr
        games = list(history.finished_games(stack.data))
    assert len(games) == GAMES * BOTS * (BOTS - 1) // 2
    assert len(games) == sum(each["points"] for each in json.loads(done.stdout))
    assert {game.reason for game in games} <= {"line", "full"}, "a game was forfeited"
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    moves = sum(len(game.moves) for game in games)
    report(f"{len(games)} games of tic-tac-toe, {moves} moves", f"{seconds:.1f} s")
    report("CPU time", f"{used.ru_utime + used.ru_stime:.1f} s")


if __name__ == "__main__":
    main()
