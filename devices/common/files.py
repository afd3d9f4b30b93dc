"""The few one-line files that processes leave for each other in the data folder."""

from pathlib import Path

from glowboard.protocol.atomic import write_atomically

JOIN_URL_FILE = "join-url.txt"
PROBLEM_FILE = "play-problem.txt"


def read_line(path: Path) -> str:
    """Empty if the file is missing or unreadable."""
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""


def write_line(path: Path, line: str) -> None:
    """Write the file atomically, readable only by its owner. Does nothing if it is unchanged."""
    if read_line(path) == line:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, f"{line}\n", mode=0o600)
