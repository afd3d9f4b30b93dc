"""Where the supervisor's messages go: to the log, or to files while a child has the screen."""

import logging
import sys
import termios
from collections import deque
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Self

_MAX_LOG_BYTES = 1024 * 1024
_LEAVE_FULL_SCREEN = "\x1b[0m\x1b[?1049l\x1b[?25h"

_log = logging.getLogger(__name__)


class Reporter:
    """While the screen is taken, `problem_file` holds the latest problem, for the child to show."""

    def __init__(self, log_file: Path, problem_file: Path, screen_is_taken: bool = False) -> None:
        self.screen_is_taken = screen_is_taken
        self._problem_file = problem_file
        self._problems: deque[str] = deque(maxlen=10)
        self._mode = termios.tcgetattr(sys.stdin) if screen_is_taken else None
        root = logging.getLogger()
        self._own_handlers = root.handlers
        if screen_is_taken:
            to_file = RotatingFileHandler(log_file, "a", _MAX_LOG_BYTES, 1, "utf-8", True)
            to_file.setFormatter(root.handlers[0].formatter)
            root.handlers = [to_file]
            # A full disk must not print tracebacks over the board.
            logging.raiseExceptions = False

    def __enter__(self) -> Self:
        self._clear_problem_file()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.restore_terminal()
        self.resume_printing()

    def log(self, line: str) -> None:
        _log.info("%s", line)

    def problem(self, text: str) -> None:
        self.log(text)
        if self.screen_is_taken:
            self._problems.append(text)
            with suppress(OSError):
                self._problem_file.write_text(text, encoding="utf-8")

    def restore_terminal(self) -> None:
        """Reset the terminal's mode, in case the child that had it was killed."""
        with suppress(termios.error, OSError):
            if self._mode and termios.tcgetattr(sys.stdin) != self._mode:
                termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, self._mode)
                print(_LEAVE_FULL_SCREEN, end="", flush=True)

    def resume_printing(self) -> None:
        """Log to the terminal again, starting with the problems that the screen has hidden."""
        self.screen_is_taken = False
        logging.getLogger().handlers = self._own_handlers
        self._clear_problem_file()
        while self._problems:
            self.log(self._problems.popleft())

    def _clear_problem_file(self) -> None:
        with suppress(OSError):
            self._problem_file.unlink()
