"""One open page: whose it is, and what is waiting to be sent to it."""

import asyncio
import secrets

from glowboard.devices.web.requests import guest_id
from glowboard.protocol.messages import encode

REQUESTS_PER_SECOND = 15
BURST = 40
MAX_UNSENT = 200


def frame(kind: str, body: object) -> str:
    return encode({"type": kind, "body": body}).decode()


class Page:
    """Posting never waits: a page that falls behind skips to the newest frame of each slot."""

    def __init__(
        self, table: str, key: str, token: str, wants_mirrors: bool, is_local: bool = False
    ) -> None:
        self.id = secrets.token_hex(6)
        self.table, self.token = table, token
        self.browser, self.guest = guest_id(key), guest_id(key, table)
        self.wants_mirrors = wants_mirrors
        self.is_local = is_local
        # Board on this machine is part of the table, like the buttons.
        self.is_local_board = wants_mirrors and is_local
        self.dismissed = asyncio.Event()
        self._unsent: dict[str, str] = {}
        self._has_unsent = asyncio.Event()

    def post(self, slot: str, text: str) -> None:
        self._unsent[slot] = text
        self._has_unsent.set()
        if len(self._unsent) > MAX_UNSENT:
            self.dismissed.set()

    def tell(self, kind: str, body: object) -> None:
        self.post(kind, frame(kind, body))

    def answer(self, number: int | None, body: object, device: str = "") -> None:
        """Several AIs may answer one ask, so each `device` has a slot."""
        self.post(f"answer {number} {device}", frame("answer", {"id": number, "answer": body}))

    async def next_frame(self) -> str:
        while not self._unsent:
            self._has_unsent.clear()
            await self._has_unsent.wait()
        return self._unsent.pop(next(iter(self._unsent)))
