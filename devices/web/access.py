"""Who gets in: anyone on this machine, or with `lan` whoever has the token.

A phone gets the token from the join code, or in exchange for the Phone menu's six digits.
"""

import logging
import secrets
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from glowboard.devices.common.join_code import remove_join_code, write_join_code
from glowboard.devices.web.addresses import lacks_network, phone_address
from glowboard.devices.web.settings import WebSettings
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.inputs import PhoneCode
from glowboard.protocol.state import Menu

log = logging.getLogger(__name__)

CODE_SECONDS = 120
CODE_TRIES = 5
NO_NETWORK = "No network"


@dataclass
class _MenuCode:
    digits: str
    expires: float
    tries: int = CODE_TRIES
    shown: bool = False

    def is_live(self, now: float) -> bool:
        return self.tries > 0 and now < self.expires


class MenuCodes:
    """A code works while its menu shows it. Wrong tries count against it whoever makes them."""

    def __init__(self) -> None:
        self._by_table: dict[str, _MenuCode] = {}

    def follow(self, table: str, menu: Menu | None, now: float) -> str | None:
        """Track a table's menu. Returns the code to send, if the menu is waiting for one."""
        code = self._by_table.get(table)
        if menu is None or menu.kind != "phone":
            self._by_table.pop(table, None)
        elif menu.ids == ("waiting",):
            if code is None or code.shown:
                code = _MenuCode(f"{secrets.randbelow(10**6):06}", now + CODE_SECONDS)
                self._by_table[table] = code
            return code.digits
        elif code:
            code.shown = True
        return None

    def is_live(self, table: str, now: float) -> bool:
        return table in self._by_table and self._by_table[table].is_live(now)

    def dead(self, now: float) -> list[str]:
        """The tables whose menu shows a code that no longer works."""
        return [
            table for table, code in self._by_table.items() if code.shown and not code.is_live(now)
        ]

    def check(self, digits: str, now: float) -> str:
        """The table whose menu shows these digits. Raises `Refusal` unless they are live."""
        live = {table: code for table, code in self._by_table.items() if code.is_live(now)}
        if not live:
            raise Refusal("not_allowed", "No code is open. Choose Phone in the table’s menu.")
        for table, code in live.items():
            if secrets.compare_digest(code.digits.encode(), digits.encode()):
                return table
        for code in live.values():
            code.tries -= 1
        if left := max(code.tries for code in live.values()):
            raise Refusal("not_allowed", f"That is not the code. Tries left: {left}.")
        raise Refusal("not_allowed", "Too many wrong tries. Choose Phone again for a new code.")

    def cancel(self) -> None:
        for code in self._by_table.values():
            code.tries = 0


class Access:
    """Checks tokens, and keeps the join code up to date. Without `lan` there is none."""

    def __init__(self, settings: WebSettings, port: int, data: Path) -> None:
        self._settings, self._port, self._data = settings, port, data
        self._last_error = ""
        self._codes = MenuCodes()
        self.join_code = (
            write_join_code(data, phone_address(settings, port)) if settings.lan else None
        )
        if not settings.lan:
            remove_join_code(data)

    def admits(self, token: str) -> bool:
        if self.join_code is None:
            return True
        return token.isascii() and secrets.compare_digest(token, self.join_code.token)

    @property
    def token(self) -> str:
        return self.join_code.token if self.join_code else ""

    def answer_menu(self, table: str, menu: Menu | None) -> PhoneCode | None:
        """Follow a table's menu. Returns what to send, if it wants a code or shows a dead one."""
        if self.join_code is None:
            return None
        address, now = self.join_code.address, time.monotonic()
        if digits := self._codes.follow(table, menu, now):
            is_cut_off = lacks_network(self._settings, address)
            return PhoneCode(NO_NETWORK) if is_cut_off else PhoneCode(address, digits)
        # A code beside another address is another gateway's.
        shows_ours = menu and menu.ids == ("code",) and menu.title == address
        return PhoneCode() if shows_ours and not self._codes.is_live(table, now) else None

    def tables_with_dead_codes(self) -> list[str]:
        return self._codes.dead(time.monotonic())

    def table_of_code(self, digits: str) -> str:
        """The table whose Phone menu shows this code. Raises `Refusal`."""
        return self._codes.check(digits, time.monotonic())

    def refresh(self) -> bool:
        """Follow a renewed token or a new network address. Returns whether either changed."""
        before = self.join_code
        if before is None:
            return False
        try:
            self.join_code = write_join_code(self._data, phone_address(self._settings, self._port))
        except UserError as error:
            if str(error) != self._last_error:
                self._last_error = str(error)
                log.warning("%s", error)
        if not self.admits(before.token):
            log.info("the join code was renewed: every phone must scan again")
            self._codes.cancel()
        return self.join_code != before

    def poster(self, table: str | None) -> dict[str, object] | None:
        """The address and QR code that the Board page shows. With no network there is no code."""
        if self.join_code is None:
            return None
        address = self.join_code.address
        is_cut_off = lacks_network(self._settings, address)
        return {
            "address": address,
            "qr": [] if is_cut_off else _qr_rows(self.join_code.link(table)),
        }


@lru_cache(maxsize=16)
def _qr_rows(url: str) -> list[str]:
    import segno  # Slow to import, and needed only with `lan`.

    matrix = segno.make_qr(url, error="L").matrix
    return ["".join("#" if dark else "." for dark in row) for row in matrix]
