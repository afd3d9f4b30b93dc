"""Where `play` says things: on its output, or in files while the terminal device has the screen."""

import logging
import sys
import termios
from collections import deque
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Self

from glowboard.devices.common.files import PROBLEM_FILE

LOG_FILE = "play.log"
_MAX_LOG_BYTES = 1024 * 1024
_LEAVE_FULL_SCREEN = "\x1b[0m\x1b[?1049l\x1b[?25h"

_log = logging.getLogger(__name__)


class Reporter:
    def __init__(self, data: Path, screen_is_taken: bool) -> None:
        self.screen_is_taken = screen_is_taken
        self._problem_file = data / PROBLEM_FILE
        self._problems: deque[str] = deque(maxlen=10)
        self._mode = termios.tcgetattr(sys.stdin) if screen_is_taken else None
        root = logging.getLogger()
        self._own_handlers = root.handlers
        if screen_is_taken:
            to_file = RotatingFileHandler(data / LOG_FILE, "a", _MAX_LOG_BYTES, 1, "utf-8", True)
            to_file.setFormatter(root.handlers[0].formatter)
            root.handlers = [to_file]
            # A full disk must not print tracebacks over the board.
            logging.raiseExceptions = False

    def __enter__(self) -> Self:
        self._forget_problem()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.restore_terminal()
        self.take_back_terminal()

    def log(self, line: str) -> None:
        _log.info("%s", line)

    def problem(self, text: str) -> None:
        self.log(text)
        if self.screen_is_taken:
            self._problems.append(text)
            with suppress(OSError):
                self._problem_file.write_text(text, encoding="utf-8")

    def restore_terminal(self) -> None:
        """Undo what a terminal device that was killed could not."""
        with suppress(termios.error, OSError):
            if self._mode and termios.tcgetattr(sys.stdin) != self._mode:
                termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, self._mode)
                print(_LEAVE_FULL_SCREEN, end="", flush=True)

    def take_back_terminal(self) -> None:
        """Speak on the output again, starting with the problems that the screen has hidden."""
        self.screen_is_taken = False
        logging.getLogger().handlers = self._own_handlers
        self._forget_problem()
        while self._problems:
            self.log(self._problems.popleft())

    def _forget_problem(self) -> None:
        with suppress(OSError):
            self._problem_file.unlink()
