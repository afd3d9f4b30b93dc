"""A terminal's keys."""

from blessed import Terminal

# An arrow starts with the same byte as Esc, so Esc counts once nothing has followed it.
_ESCAPE_SECONDS = 0.05
# Another program may have left the terminal sending arrows as Esc O A instead of Esc [ A. Without
# styling, blessed knows only Esc [ A.
_OTHER_FORM, _USUAL_FORM = "\x1bO", "\x1b["


class Keyboard:
    """Call `read` inside `terminal.raw()` or `terminal.cbreak()`."""

    def __init__(self) -> None:
        self.terminal = _terminal()

    def read(self, seconds: float | None = None) -> str:
        """A name such as `KEY_LEFT`, a character in lower case, or "" if none came in time.

        Raises EOFError if the terminal has gone.
        """
        try:
            key = self.terminal.inkey(seconds, _ESCAPE_SECONDS)
            if key == _OTHER_FORM:
                self.terminal.ungetch(_USUAL_FORM + self.terminal.flushinp())
                key = self.terminal.inkey(0, _ESCAPE_SECONDS)
        except OSError:
            raise EOFError from None
        except UnicodeDecodeError:
            # blessed would keep the bad byte, and fail at every later key.
            self.terminal = _terminal()
            return ""
        return key.name or key.lower()


def _terminal() -> Terminal:
    """With styling on, blessed would question the terminal and wait for its answers."""
    return Terminal(force_styling=None)
