"""The timing of blinks, slides and scrolling text, shared by the displays."""

from collections.abc import Sequence
from math import ceil

HOLD_SECONDS = 1.0
NOTICE_PAUSE_SECONDS = 5.0


def hint_is_lit(elapsed: float) -> bool:
    """Two short blinks and a rest: no mark and no cursor has that rhythm."""
    beat = elapsed % 1.8
    return beat < 0.25 or 0.45 <= beat < 0.7


def current_slide(spans: Sequence[float], elapsed: float) -> tuple[int, float]:
    """For a loop of slides lasting `spans` seconds: the current index, and its time so far."""
    elapsed %= sum(spans)
    for index, span in enumerate(spans[:-1]):
        if elapsed < span:
            return index, elapsed
        elapsed -= span
    return len(spans) - 1, elapsed


def scroll_seconds(overflow: int, step: int, rate: float) -> float:
    """How long it takes to show a text that is `overflow` too long, with a rest at each end."""
    return 2 * HOLD_SECONDS + ceil(max(overflow, 0) / step) / rate


def scroll_offset(overflow: int, step: int, rate: float, elapsed: float) -> int:
    moving = elapsed % scroll_seconds(overflow, step, rate) - HOLD_SECONDS
    return max(0, min(overflow, step * ceil(moving * rate)))
