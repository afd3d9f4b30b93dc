"""Turning a wired button's level over time into presses: debounce, repeat and hold."""

from math import inf

from glowboard.protocol.inputs import Button

HOLD_SECONDS = 0.8
REPEAT_AFTER_SECONDS = 0.5
REPEAT_SECONDS = 0.2


class Contact:
    """Left and right fire as they go down, and repeat. Ok fires as it comes up, unless it is held.

    A level counts once it has been steady for `debounce`. A push that begins within `cooldown` of
    the previous push's beginning is ignored, and so is one that was under way at the start.
    """

    def __init__(self, button: Button, debounce: float, cooldown: float) -> None:
        self._button = button
        self._debounce, self._cooldown = debounce, cooldown
        self._level = self._down = True
        self._level_at = self._pushed_at = -inf
        self._due: float | None = None

    def read(self, down: bool, now: float) -> Button | None:
        if down != self._level:
            self._level, self._level_at = down, now
        if down != self._down and now - self._level_at >= self._debounce:
            self._down = down
            return self._push(now) if down else self._release()
        if down and self._due is not None and now >= self._due:
            return self._hold(now)
        return None

    def _push(self, now: float) -> Button | None:
        if now - self._pushed_at < self._cooldown:
            return None
        self._pushed_at = now
        if self._button == "ok":
            self._due = now + HOLD_SECONDS
            return None
        self._due = now + REPEAT_AFTER_SECONDS
        return self._button

    def _release(self) -> Button | None:
        was_short, self._due = self._due is not None, None
        return "ok" if self._button == "ok" and was_short else None

    def _hold(self, now: float) -> Button:
        if self._button == "ok":
            self._due = None
            return "menu"
        self._due = now + max(REPEAT_SECONDS, self._cooldown)
        return self._button
