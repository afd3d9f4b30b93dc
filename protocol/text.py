"""Keeping control characters out of names and other text from the network."""

import re

# Control characters, line separators, and the bidirectional overrides that reorder what follows.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
MAX_NAME_LENGTH = 24


def plain(text: str) -> str:
    """Make text from the network safe for a terminal or a log line."""
    return _CONTROL.sub("\ufffd", text)


def clean_name(name: str) -> str:
    """Return a player's name without surrounding spaces, or raise ValueError."""
    if _CONTROL.search(name):
        raise ValueError("a name cannot hold control characters")
    name = name.strip()
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise ValueError(f"a name is 1 to {MAX_NAME_LENGTH} characters")
    return name
