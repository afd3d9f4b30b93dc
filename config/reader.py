"""Reads a settings file into plain values, allowing for what editors do to its text."""

import re
import tomllib
from pathlib import Path
from typing import Any

import webencodings

MAX_FILE_BYTES = 1024 * 1024
MAX_DEPTH = 16

# Word processors and web pages put curly quotes and no-break spaces where TOML wants plain ones.
# Valid text is matched first, so that nothing in it changes.
_ENDS = r"(?=[ \t\u00a0]*+(?:[,\]}\#=.]|$))"
_TOKEN = re.compile(
    rf"""
      (?P<valid>
          \#.*
        | "{{3}} (?:[^\\]|\\[\s\S])*? (?:"{{3,5}}|\\?\Z)
        | '{{3}} [\s\S]*? (?:'{{3,5}}|\Z)
        | " (?:[^"\\\n]|\\.)*+ " {_ENDS}
        | ' [^'\n]*+ ' {_ENDS}
      )
    | ["\u201c\u201d\u201e] (?P<double> (?:[^\\\n]|\\.)*? ) ["\u201c\u201d] {_ENDS}
    | ['\u2018\u2019] (?P<single> .*? ) ['\u2018\u2019] {_ENDS}
    | (?P<unclosed> ["'\\\u2018\u2019\u201c\u201d\u201e] .* )
    | (?P<boolean> = [ \t\u00a0]*+ (?i:true|false) {_ENDS} )
    | \u00a0
    """,
    re.VERBOSE | re.MULTILINE,
)
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_DEPTH}}}")
_TOO_DEEP = f"is nested more than {MAX_DEPTH} deep"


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
    try:
        text, _ = webencodings.decode(content, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"line {line} is not UTF-8 text: save the file as UTF-8") from None
    return _parse(_TOKEN.sub(_as_toml, re.sub(r"\r\n?", "\n", text)))


def _as_toml(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "valid" | "unclosed":
            return token[0]
        case "double":
            return f'"{token["double"]}"'
        case "single":
            return f"'{token['single']}'"
    return token[0].lower().replace("\u00a0", " ")


def _parse(text: str) -> dict[str, Any]:
    # Check before parsing: tomllib's time and memory grow with the square of a key's length.
    if _DEEP_KEY.search(_TOKEN.sub("_", text)):
        raise SettingsError(_TOO_DEEP)
    try:
        settings = tomllib.loads(f"{text}\n")
    except RecursionError:
        raise SettingsError(_TOO_DEEP) from None
    except ValueError as error:
        advice = ' Text needs quotes, as in pin = "D18".' if "Invalid value" in str(error) else ""
        raise SettingsError(f"is not valid TOML: {error}.{advice}") from None
    _check_depth(settings, MAX_DEPTH)
    return settings


def _check_depth(value: object, room: int) -> None:
    if isinstance(value, dict | list):
        if not room:
            raise SettingsError(_TOO_DEEP)
        for each in value.values() if isinstance(value, dict) else value:
            _check_depth(each, room - 1)
