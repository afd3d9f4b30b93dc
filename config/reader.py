"""From the bytes of a settings file, however it was saved, to plain values."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

MAX_FILE_BYTES = 1024 * 1024

# What word processors and web pages put in place of the characters that TOML wants.
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0", '"""\'\' ')
_BOOLEAN = re.compile(r"(=\s*)(true|false)(\s*(?:#.*)?)$", re.IGNORECASE)
_MAX_REPAIRS = 200


class SettingsError(Exception):
    """A mistake in the settings. The message names the key, but not the file."""


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SettingsError(f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise SettingsError(f"is larger than the limit of {MAX_FILE_BYTES} bytes")
    return _parse(re.split(r"\r\n|\r|\n", _decode(content)))


def _decode(content: bytes) -> str:
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"line {line} is not UTF-8 text: save the file as UTF-8") from None


def _parse(lines: list[str]) -> dict[str, Any]:
    """Only a line that TOML rejects is repaired, so text inside valid strings never changes."""
    for _ in range(_MAX_REPAIRS):
        try:
            return tomllib.loads("\n".join([*lines, ""]))
        except RecursionError:
            raise SettingsError("is nested too deeply") from None
        except ValueError as error:
            problem = str(error)
        place = re.search(r"at line (\d+)", problem)
        index = min(int(place[1]), len(lines)) - 1 if place else len(lines) - 1
        repaired = _BOOLEAN.sub(_lower_boolean, lines[index].translate(_TYPOGRAPHY))
        if repaired == lines[index]:
            break
        lines[index] = repaired
    advice = ' Text needs quotes, as in pin = "D18".' if "Invalid value" in problem else ""
    raise SettingsError(f"is not valid TOML: {problem}.{advice}")


def _lower_boolean(found: re.Match[str]) -> str:
    return f"{found[1]}{found[2].lower()}{found[3]}"
