"""Keeping control characters out of names and other text from the network."""

import re
import unicodedata

# Control characters, line separators, and the bidirectional overrides that reorder what follows.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Letters and symbols that are drawn as nothing: the Braille blank and the Hangul fillers.
_BLANKS = "\u2800\u115f\u1160\u3164\uffa0"
MAX_NAME_LENGTH = 24


def plain(text: str) -> str:
    """Make text from the network safe for a terminal or a log line."""
    return _CONTROL.sub("\ufffd", text)


def clean_name(name: str) -> str:
    """Return a player's name without surrounding spaces, or raise ValueError."""
    if _CONTROL.search(name):
        raise ValueError("a name cannot hold control characters")
    name = name.strip()
    if len(name) > MAX_NAME_LENGTH or not any(map(_is_visible, name)):
        raise ValueError(f"a name is 1 to {MAX_NAME_LENGTH} characters, not all blank")
    return name


def name_key(name: str) -> str:
    """What names of one player share, whatever their letter case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    kept = (each for each in folded if each not in _BLANKS and unicodedata.category(each) != "Cf")
    return " ".join("".join(kept).split())


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] not in "ZM" and category != "Cf" and character not in _BLANKS
