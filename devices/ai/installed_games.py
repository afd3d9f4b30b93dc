"""Which games load here. A child process imports them, to keep the idle AI small."""

import json
import logging
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from glowboard.games.library import Library

log = logging.getLogger(__name__)

_PROBE = """
import json, pathlib, sys
from glowboard.games.library import Library
print("\\n" + json.dumps(Library(map(pathlib.Path, sys.argv[1:])).failures()))
"""


def loadable_games(library: Library, files: Sequence[Path]) -> tuple[str, ...]:
    """The ids of the games that load. Each one that does not is logged."""
    command = [sys.executable, "-P", "-c", _PROBE, *map(str, files)]
    try:
        probe = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
        failures = json.loads(probe.stdout.splitlines()[-1])
    except (OSError, subprocess.TimeoutExpired, IndexError, ValueError):
        failures = library.failures()
    for failure in failures.values():
        log.warning("%s", failure)
    return tuple(name for name in library.names() if name not in failures)
