"""Who takes part in a tournament, and under what name."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from glowboard.protocol.errors import UserError
from glowboard.protocol.state import LEVELS, Level
from glowboard.protocol.text import MAX_NAME_LENGTH, clean_name, name_key, plain

MAX_ENTRANTS = 64


class Entrant(NamedTuple):
    """A bot's `file` or a built-in `level`. With neither, a bot that is online under this name."""

    name: str
    file: Path | None = None
    level: Level | None = None

    @property
    def is_online(self) -> bool:
        return self.file is None and self.level is None


def read_entrants(words: Sequence[str]) -> list[Entrant]:
    """Files with one name, such as ada/bot.py and ben/bot.py, are named after their folders."""
    entrants = list(map(_entrant, words))
    if not 2 <= len(words) <= MAX_ENTRANTS:
        raise UserError(f"a tournament has 2 to {MAX_ENTRANTS} entrants, not {len(words)}")
    uses = Counter(name_key(each.name) for each in entrants)
    entrants = [
        each._replace(name=_name(f"{each.file.resolve().parent.name}/{each.name}"))
        if each.file and uses[name_key(each.name)] > 1
        else each
        for each in entrants
    ]
    known: dict[str, str] = {}
    for word, entrant in zip(words, entrants, strict=True):
        if (key := name_key(entrant.name)) in known:
            raise UserError(f"{known[key]} and {word} would both be called '{entrant.name}'")
        known[key] = word
    return entrants


def file_entrant(word: str) -> Entrant:
    path = Path(word).expanduser()
    if path.is_dir():
        raise UserError(f"{word} is a folder: name the files in it, as in {path / '*.py'}")
    try:
        path.open("rb").close()
    except OSError as error:
        raise UserError(f"cannot read the bot {word}: {error.strerror}") from None
    if plain(str(path.absolute())) != str(path.absolute()):
        raise UserError(f"the path {word} holds characters that are not text: rename it")
    return Entrant(_name(path.stem), file=path)


def _entrant(word: str) -> Entrant:
    kind, colon, rest = word.partition(":")
    if kind.lower() == "computer" and (colon or not Path(word).exists()):
        for level in LEVELS:
            if level == rest.strip().lower():
                return Entrant(f"Computer ({level})", level=level)
        raise UserError(f"'{word}' needs a level: computer:{', computer:'.join(LEVELS)}")
    if kind.lower() == "online" and colon:
        return Entrant(_name(rest))
    return file_entrant(word)


def _name(text: str) -> str:
    try:
        return clean_name(text.strip()[:MAX_NAME_LENGTH])
    except ValueError as error:
        raise UserError(f"a bot cannot be called '{text}': {error}") from None
