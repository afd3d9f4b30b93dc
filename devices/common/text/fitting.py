"""Making text fit a line."""

from collections.abc import Sequence

from glowboard.devices.common.timing import current_slide, scroll_offset, scroll_seconds
from glowboard.devices.common.words import to_ascii

# Liquid crystal is slow: a few large steps read better than many small ones.
_STEP, _STEPS_A_SECOND = 2, 2.5


def spread(left: str, right: str, width: int) -> str:
    """One text at each end. The result is too long if they do not fit."""
    left, right = to_ascii(left), to_ascii(right)
    return f"{left} {right.rjust(width - len(left) - 1)}" if right else left


def window(text: str, width: int, elapsed: float) -> str:
    """The part of a text that is in sight as it scrolls."""
    text = to_ascii(text)
    start = scroll_offset(len(text) - width, _STEP, _STEPS_A_SECOND, elapsed)
    return text[start : start + width].ljust(width)


def alternate(pages: Sequence[str], width: int, elapsed: float) -> str:
    """Show each page for as long as it takes to read."""
    spans = [scroll_seconds(len(to_ascii(page)) - width, _STEP, _STEPS_A_SECOND) for page in pages]
    index, elapsed = current_slide(spans, elapsed)
    return window(pages[index], width, elapsed)
