"""Finds a game's own code in a stack, to name the method and line of a fault."""

import re
import sysconfig
from collections.abc import Sequence
from pathlib import Path

Frame = tuple[str, int, str]  # file, line and function

_SEARCH = Path(__file__).parent
_CALLERS = {
    _SEARCH.with_name("games") / f"{name}.py"
    for name in ("checked", "faults", "game", "library", "notation", "solver")
}
_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)


def blame(stack: Sequence[Frame]) -> str:
    """Words such as " in evaluate (mine.py, line 7)", or none. The outermost frame comes first."""
    for index, (file, _, function) in enumerate(stack):
        if _is_game_code(file):
            line = [frame[1] for frame in stack[index:] if frame[0] == file][-1]
            doing = "while loading" if function == "<module>" else f"in {function}"
            return f" {doing} ({file}, line {line})"
    return ""


def dumped_stack(text: str) -> list[Frame]:
    """The stack that `faulthandler` wrote."""
    return [(file, int(line), name) for file, line, name in _DUMPED_FRAME.findall(text)][::-1]


def _is_game_code(file: str) -> bool:
    is_standard = file.startswith(("<", sysconfig.get_path("stdlib"))) and "-packages/" not in file
    return not (is_standard or Path(file).parent == _SEARCH or Path(file) in _CALLERS)
