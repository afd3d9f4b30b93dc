"""Turning the levels of buttons and keys over time into presses: debounce, repeat and hold."""

from collections.abc import Collection, Iterable
from math import inf

# The name of a button, or of the cell that a key lies under.
Control = str

ARROWS = ("left", "right", "up", "down")
HOLD_SECONDS = 0.8
REPEAT_AFTER_SECONDS = 0.5
REPEAT_SECONDS = 0.2
SETTLING_SECONDS = 0.05


class Contact:
    """Arrows and menu fire as they go down, and arrows repeat. Ok and keys fire as they come up,
    or give menu if they are held. With `at_once`, all fire as they go down and none repeats.

    A level counts once it has been steady for `debounce`. A push that begins within `cooldown` of
    the previous push's beginning is ignored, and so is a button that is already down at start-up.
    """

    def __init__(self, control: Control, debounce: float, cooldown: float) -> None:
        self._control = control
        self._fires_on_release = control not in (*ARROWS, "menu")
        self._debounce, self._cooldown = debounce, cooldown
        self._level = self._down = True
        self._level_at = self._pushed_at = -inf
        self._due: float | None = None
        self._has_fired = False

    def read(self, down: bool, now: float, at_once: bool = False) -> Control | None:
        if down != self._level:
            self._level, self._level_at = down, now
        if down != self._down and now - self._level_at >= self._debounce:
            self._down = down
            return self._push(now, at_once) if down else self._release()
        if down and self._due is not None and now >= self._due:
            return self._hold(now, at_once)
        return None

    def cancel(self) -> None:
        """Stop the current push, if any, from repeating or from firing when held or released."""
        self._due = None

    def _push(self, now: float, at_once: bool) -> Control | None:
        if now - self._pushed_at < self._cooldown:
            return None
        self._pushed_at = now
        if self._fires_on_release:
            self._due, self._has_fired = now + HOLD_SECONDS, at_once
            return self._control if at_once else None
        if self._control in ARROWS:
            self._due = now + REPEAT_AFTER_SECONDS
        return self._control

    def _release(self) -> Control | None:
        was_short, self._due = self._due is not None, None
        return (
            self._control if self._fires_on_release and was_short and not self._has_fired else None
        )

    def _hold(self, now: float, at_once: bool) -> Control | None:
        if self._fires_on_release:
            self._due = None
            return "menu"
        if at_once:
            self._due = None
            return None
        self._due = now + max(REPEAT_SECONDS, self._cooldown)
        return self._control


class Contacts:
    """One set of buttons and keys. It `is_resting` once all are up and nothing is still to fire."""

    def __init__(self, controls: Iterable[Control], debounce: float, cooldown: float) -> None:
        self._contacts = {each: Contact(each, debounce, cooldown) for each in controls}
        self._settling = debounce + SETTLING_SECONDS
        self._up_since = inf
        self.is_resting = False

    def read(self, down: Collection[Control], now: float, at_once: bool = False) -> list[Control]:
        if self.is_resting and not down:
            return []
        self._up_since = inf if down else min(self._up_since, now)
        self.is_resting = now - self._up_since > self._settling
        fired = []
        for control, contact in self._contacts.items():
            if press := contact.read(control in down, now, at_once):
                fired.append(press)
            if press == "menu":
                # A hand that lies on several keys opens the menu once, and picks nothing in it.
                for each in self._contacts.values():
                    each.cancel()
        return fired
