"""Chess's section of the AI's settings, which says what UCI engine to run and how."""

import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

# Debian installs Stockfish in /usr/games, which is not on a service's PATH.
EXTRA_PATH = "/usr/games"
KEYS = ("uci", "uci_options")


class MissingEngine(Exception):
    """The settings are sound, but the program that they name is not on this machine."""


class EngineCommand(NamedTuple):
    """The program and its arguments, the folder that it runs in, and its UCI options."""

    words: tuple[str, ...]
    folder: Path
    options: tuple[tuple[str, str | int], ...]

    def __str__(self) -> str:
        return " ".join(self.words)


def engine_command(settings: Mapping[str, Any]) -> EngineCommand | None:
    """None if there is to be no engine. Raises `MissingEngine`, or ValueError for a bad setting."""
    if unknown := [key for key in settings if key not in (*KEYS, "settings_folder")]:
        raise ValueError(f"chess has no setting '{unknown[0]}': it has {' and '.join(KEYS)}")
    folder = Path(settings.get("settings_folder") or ".").absolute()
    options = _options(settings.get("uci_options", {}))
    match settings.get("uci"):
        case False:
            return None
        case None | True if not options and not _find("stockfish", folder):
            return None
        case None | True:
            words = ["stockfish"]
        case str(line) if _is_text(line):
            words = [line] if _find(line, folder) else _split(line)
        case [*listed] if listed and all(map(_is_text, listed)):
            words = listed
        case other:
            raise ValueError(
                f"uci is an engine's path or name, a list of that and its arguments, or false, "
                f"not {other!r}"
            )
    name, *arguments = words
    program = _find(name, folder)
    if program is None:
        raise MissingEngine(_why_missing(name, folder))
    # A program on the PATH has no folder of its own, and its arguments may name the user's files.
    return EngineCommand(
        (str(program), *arguments), folder if _on_path(name) else program.parent, options
    )


def _options(section: object) -> tuple[tuple[str, str | int], ...]:
    if not isinstance(section, Mapping):
        raise ValueError("uci_options is a table, such as { Threads = 2, Hash = 16 }")
    options = []
    for name, given in section.items():
        value = str(given) if isinstance(given, float) else given
        if not (isinstance(value, int) or (isinstance(value, str) and value.isprintable())):
            raise ValueError(f"uci_options.{name} is a number, true, false or a line of text")
        options.append((name, value))
    return tuple(options)


def _find(name: str, folder: Path) -> Path | None:
    """A relative path starts from the settings' folder or, failing that, the working folder."""
    path = os.path.expanduser(name)  # noqa: PTH111 (pathlib's raises for an unknown user)
    found = _on_path(name) or shutil.which(folder / path) or shutil.which(path)
    return Path(found).absolute() if found else None


def _on_path(name: str) -> str | None:
    path = os.pathsep.join([*os.get_exec_path(), EXTRA_PATH])
    return None if os.sep in name else shutil.which(name, path=path)


def _why_missing(name: str, folder: Path) -> str:
    path = folder / os.path.expanduser(name)  # noqa: PTH111
    if os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for a name that is too long)
        return f"the chess engine {path} is not executable (see chmod +x)"
    if os.sep in name:
        return f"there is no chess engine at {path}"
    return f"there is no chess engine '{name}' on the PATH, in {EXTRA_PATH} or in {folder}"


def _split(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        return [line]


def _is_text(word: object) -> bool:
    return isinstance(word, str) and bool(word.strip()) and word.isprintable()
