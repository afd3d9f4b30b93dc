"""Capitals five pixels high, for menus and results on displays of pixels."""

from functools import lru_cache
from typing import NamedTuple

from glowboard.devices.common.timing import scroll_offset, scroll_seconds
from glowboard.devices.common.words import countdown, to_ascii
from glowboard.protocol.state import State

HEIGHT = 5

_SHEETS = {
    "ABCDEFGHIJKLM": """
        .#. ##. .## ##. ### ### .## #.# ### ..# #.# #.. #...#
        #.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.# #.. ##.##
        ### ##. #.. #.# ##. ##. #.# ### .#. ..# ##. #.. #.#.#
        #.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.# #.. #...#
        #.# ##. .## ##. ### #.. .## #.# ### .#. #.# ### #...#""",
    "NOPQRSTUVWXYZ": """
        #..# .#. ##. .#. ##. .## ### #.# #.# #...# #.# #.# ###
        ##.# #.# #.# #.# #.# #.. .#. #.# #.# #...# #.# #.# ..#
        #.## #.# ##. #.# ##. .#. .#. #.# #.# #.#.# .#. .#. .#.
        #..# #.# #.. ##. #.# ..# .#. #.# #.# ##.## #.# .#. #..
        #..# .#. #.. .## #.# ##. .#. ### .#. #...# #.# .#. ###""",
    "0123456789": """
        ### .#. ### ### #.# ### ### ### ### ###
        #.# ##. ..# ..# #.# #.. #.. ..# #.# #.#
        #.# .#. ### .## ### ### ### ..# ### ###
        #.# .#. #.. ..# ..# ..# #.# ..# #.# ..#
        ### ### ### ### ..# ### ### ..# ### ###""",
    " .,:!?'-+=/()_": """
        . . . . # ##. # .. ... ... ..# .# #. ...
        . . . # # ..# # .. .#. ### ..# #. .# ...
        . . . . # .#. . ## ### ... .#. #. .# ...
        . . # # . ... . .. .#. ### #.. #. .# ...
        . # # . # .#. . .. ... ... #.. .# #. ###""",
    '%<>[]"*#;': """
        #.# ..# #.. ## ## #.# #.# .#.#. .
        ..# .#. .#. #. .# #.# .#. ##### #
        .#. #.. ..# #. .# ... #.# .#.#. .
        #.. .#. .#. #. .# ... ... ##### #
        #.# ..# #.. ## ## ... ... .#.#. #""",
}
_LETTERS = {
    letter: rows
    for letters, sheet in _SHEETS.items()
    for letter, *rows in zip(letters, *map(str.split, sheet.strip().splitlines()), strict=True)
}


@lru_cache(maxsize=64)
def bitmap(text: str) -> tuple[str, ...]:
    """Rows of `#` and `.`, like a piece's glyph."""
    letters = [_LETTERS.get(letter, _LETTERS["?"]) for letter in to_ascii(text).upper()]
    return tuple(".".join(letter[row] for letter in letters) for row in range(HEIGHT))


def waiting_sign(state: State) -> tuple[str, ...]:
    """In real time, a bitmap for the countdown or for a pause."""
    if state.real_time and state.paused:
        return ("#.#",) * HEIGHT
    return bitmap(str(count)) if (count := countdown(state)) else ()


class Marquee(NamedTuple):
    """A window that centres a short text, and scrolls a long one `rate` steps a second."""

    width: int
    step: int
    rate: float

    def seconds(self, text: str) -> float:
        return scroll_seconds(self._overflow(text), self.step, self.rate)

    def rows(self, text: str, elapsed: float) -> tuple[str, ...]:
        overflow = self._overflow(text)
        if overflow <= 0:
            return tuple(
                ("." * (-overflow // 2) + row).ljust(self.width, ".") for row in bitmap(text)
            )
        start = scroll_offset(overflow, self.step, self.rate, elapsed)
        return tuple(row[start : start + self.width] for row in bitmap(text))

    def _overflow(self, text: str) -> int:
        return len(bitmap(text)[0]) - self.width
