"""Who gets in: anyone on this machine, or with `lan` whoever has the token."""

import logging
import secrets
import time
from functools import lru_cache
from pathlib import Path

from glowboard.devices.web.addresses import phone_address
from glowboard.devices.web.codes import Codes
from glowboard.devices.web.invitation import issue, withdraw
from glowboard.devices.web.settings import WebSettings
from glowboard.protocol.errors import UserError
from glowboard.protocol.inputs import PhoneCode
from glowboard.protocol.state import Menu

log = logging.getLogger(__name__)


class Door:
    def __init__(self, settings: WebSettings, port: int, data: Path) -> None:
        self._settings, self._port, self._data = settings, port, data
        self._trouble = ""
        self._codes = Codes()
        self.invitation = issue(data, phone_address(settings, port)) if settings.lan else None
        if not settings.lan:
            withdraw(data)

    def admits(self, token: str) -> bool:
        if self.invitation is None:
            return True
        return token.isascii() and secrets.compare_digest(token, self.invitation.token)

    def answer_menu(self, table: str, menu: Menu | None) -> PhoneCode | None:
        """Follow a table's menu. Returns what to send, if it is waiting for a code."""
        if self.invitation and (code := self._codes.follow(table, menu, time.monotonic())):
            return PhoneCode(self.invitation.address, code)
        return None

    def trade(self, digits: str) -> str:
        """The token, for the Phone menu's code. Raises `Refusal`."""
        self._codes.check(digits, time.monotonic())
        return self.invitation.token if self.invitation else ""

    def refresh(self) -> bool:
        """Follow a renewed token or a new network address. Returns whether either changed."""
        before = self.invitation
        if before is None:
            return False
        try:
            self.invitation = issue(self._data, phone_address(self._settings, self._port))
        except UserError as error:
            if str(error) != self._trouble:
                self._trouble = str(error)
                log.warning("%s", error)
        if not self.admits(before.token):
            log.info("the join code was renewed: every phone must scan again")
            self._codes.cancel()
        return self.invitation != before

    def poster(self) -> dict[str, object] | None:
        """What the Board page shows to invite phones."""
        if self.invitation is None:
            return None
        return {"address": self.invitation.address, "qr": _qr_rows(self.invitation.url)}


@lru_cache(maxsize=1)
def _qr_rows(url: str) -> list[str]:
    import segno  # Only a table that is open to phones pays for it.

    matrix = segno.make_qr(url, error="L").matrix
    return ["".join("#" if dark else "." for dark in row) for row in matrix]
