"""The few one-line files that processes leave for each other in the data folder."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

JOIN_URL_FILE = "join-url.txt"
PROBLEM_FILE = "play-problem.txt"


def read_line(path: Path) -> str:
    """Empty if the file is missing or unreadable."""
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""


def write_line(path: Path, line: str) -> None:
    """Readable by its owner alone, never half written, and not rewritten if it is unchanged."""
    if read_line(path) == line:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, temporary = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(handle, "w") as file:
            file.write(f"{line}\n")
            file.flush()
            os.fsync(handle)
        if os.geteuid() == 0:
            # After `sudo glowboard join --renew`, the table's own user must still read it.
            folder = path.parent.stat()
            with suppress(PermissionError):
                os.chown(temporary, folder.st_uid, folder.st_gid)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)
