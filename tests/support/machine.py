"""What the tests need from the machine: programs, data, ports and patience."""

import os
import random
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# Reference data that is not part of the project:
# - tic-tac-toe.csv: all 958 final boards. Tic-Tac-Toe Endgame, David W. Aha, UCI Machine Learning
#   Repository, CC BY 4.0.
# - chess_games.pgn, chess_mates.csv: 100 games and 45 mates. Lichess, CC0.
# - chess_perft.json: move counts for six positions, computed with Stockfish.
# - connect4.txt, connect4_openings.txt: 300 and 359 solved positions, computed with bitbully.
DATA = Path(os.environ.get("GLOWBOARD_TEST_DATA", ROOT.parent / "shared" / "data"))
NO_DATA = "there is no reference data: set GLOWBOARD_TEST_DATA to its folder"
PATIENCE_SECONDS = 30

_ports = random.SystemRandom()


def find_program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/usr/games")


def program(name):
    """The path of a program, or skip the test."""
    return find_program(name) or pytest.skip(f"{name} is not installed")


def pip(*arguments):
    command = [sys.executable, "-m", "pip", "--quiet", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


def data_file(name):
    """The path of a reference data file, or skip the test."""
    if not DATA.is_dir():
        pytest.skip(NO_DATA)
    if not (DATA / name).exists():
        pytest.skip(f"the reference data {name} is not in GLOWBOARD_TEST_DATA")
    return DATA / name


def free_port():
    """Below the kernel's own range, so that no outgoing connection takes it before we do."""
    while True:
        port = _ports.randrange(10_000, 32_000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition, what="the condition", seconds=PATIENCE_SECONDS):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.005)
    return value
