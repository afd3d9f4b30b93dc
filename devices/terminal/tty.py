"""Raw input and full-screen output, with the terminal restored on exit."""

import os
import select
import sys
import termios
from contextlib import suppress
from typing import Self

from rich.console import Console
from rich.control import Control
from rich.text import Text

from glowboard.devices import UserError

_ERASE_TO_END = "\x1b[K"
_LOCAL_MODES, _CONTROL_CHARACTERS = 3, 6


class Tty:
    def __init__(self) -> None:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise UserError("the terminal device needs a terminal for its input and output")
        # Apple's Terminal is the one in common use that garbles true colour.
        apple = os.environ.get("TERM_PROGRAM") == "Apple_Terminal"
        self._console = Console(color_system="256" if apple else "truecolor", no_color=False)
        self._mode = termios.tcgetattr(sys.stdin)
        self._shown: list[tuple[Text, object]] = []
        self._shown_size = (0, 0)

    def __enter__(self) -> Self:
        mode = termios.tcgetattr(sys.stdin)
        # Without ISIG, Ctrl-C arrives as a key and Ctrl-Z cannot suspend us in raw mode.
        mode[_LOCAL_MODES] &= ~(termios.ECHO | termios.ICANON | termios.ISIG)
        mode[_CONTROL_CHARACTERS][termios.VMIN] = 1
        mode[_CONTROL_CHARACTERS][termios.VTIME] = 0
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, mode)
        self._console.set_alt_screen(True)
        self._console.show_cursor(False)
        return self

    def __exit__(self, *_exception: object) -> None:
        with suppress(OSError, termios.error):
            self._console.set_alt_screen(False)
            self._console.show_cursor(True)
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, self._mode)

    @property
    def size(self) -> tuple[int, int]:
        columns, rows = os.get_terminal_size()
        return columns or 80, rows or 24

    def read(self, seconds: float) -> bytes:
        """What has been typed. Raises EOFError if the terminal has gone."""
        if not select.select([sys.stdin], [], [], seconds)[0]:
            return b""
        with suppress(OSError):
            if typed := os.read(sys.stdin.fileno(), 1024):
                return typed
        raise EOFError

    def show(self, lines: list[Text], size: tuple[int, int]) -> None:
        """Write the lines that have changed."""
        before = self._shown if size == self._shown_size else []
        # Two texts compare equal whatever their base styles.
        self._shown, self._shown_size = [(line, line.style) for line in lines], size
        self._console.size = size
        for row, line in enumerate(lines):
            if before[row : row + 1] != self._shown[row : row + 1]:
                with self._console.capture() as captured:
                    self._console.print(line, end="", soft_wrap=True)
                sys.stdout.write(f"{Control.move_to(0, row)}{captured.get()}{_ERASE_TO_END}")
        sys.stdout.flush()
