"""Finds a game's own code in a stack, to name the method and line of a fault."""

import re
from collections.abc import Sequence
from pathlib import Path

Frame = tuple[str, int, str]  # file, line and function

_SEARCH = Path(__file__).parent
# The games themselves are in folders below `games`.
_OUR_FOLDERS = (_SEARCH, _SEARCH.with_name("games"))
_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)


def blame(stack: Sequence[Frame]) -> str:
    """Words such as " in evaluate (mine.py, line 7)", or none. The outermost frame comes first."""
    for index, (file, _, function) in enumerate(stack):
        is_import = function == "<module>"
        if Path(file).parent in _OUR_FOLDERS or file.startswith("<") or "/importlib/" in file:
            continue
        line = [frame[1] for frame in stack[index:] if frame[0] == file][-1]
        return f" {'while loading' if is_import else f'in {function}'} ({file}, line {line})"
    return ""


def dumped_stack(text: str) -> list[Frame]:
    """The stack that `faulthandler` wrote."""
    return [(file, int(line), name) for file, line, name in _DUMPED_FRAME.findall(text)][::-1]
