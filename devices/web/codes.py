"""The six-digit codes of the Phone menu, which a phone trades for the token. Time is passed in."""

import secrets
from dataclasses import dataclass

from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Menu

LIFE_SECONDS = 120
TRIES = 5


@dataclass
class _Code:
    digits: str
    expires: float
    tries: int = TRIES
    shown: bool = False


class Codes:
    """A code works while its menu shows it. Wrong tries count against it whoever makes them."""

    def __init__(self) -> None:
        self._by_table: dict[str, _Code] = {}

    def follow(self, table: str, menu: Menu | None, now: float) -> str | None:
        """Take in a table's menu. Returns the code to send, if the menu is waiting for one."""
        code = self._by_table.get(table)
        if menu is None or menu.kind != "phone":
            self._by_table.pop(table, None)
        elif menu.ids == ("waiting",):
            if code is None or code.shown:
                code = _Code(f"{secrets.randbelow(10**6):06}", now + LIFE_SECONDS)
                self._by_table[table] = code
            return code.digits
        elif code:
            code.shown = True
        return None

    def check(self, digits: str, now: float) -> None:
        """Raises `Refusal` unless these are the digits of a live code."""
        live = [code for code in self._by_table.values() if code.tries and now < code.expires]
        if not live:
            raise Refusal("not_allowed", "No code is open. Choose Phone in the table’s menu.")
        if any(secrets.compare_digest(code.digits.encode(), digits.encode()) for code in live):
            return
        for code in live:
            code.tries -= 1
        if left := max(code.tries for code in live):
            raise Refusal("not_allowed", f"That is not the code. Tries left: {left}.")
        raise Refusal("not_allowed", "Too many wrong tries. Choose Phone again for a new code.")

    def cancel(self) -> None:
        for code in self._by_table.values():
            code.tries = 0
