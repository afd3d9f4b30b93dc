"""One open page: what is waiting to be sent to it, and how fast it may send."""

import asyncio
import secrets

from glowboard.protocol.messages import encode
from glowboard.protocol.rate_limit import TokenBucket

REQUESTS_PER_SECOND = 15
BURST = 40
MAX_UNSENT = 200


def frame(kind: str, body: object) -> str:
    return encode({"type": kind, "body": body}).decode()


class Page:
    """Posting never waits: a page that falls behind skips to the newest frame of each slot."""

    def __init__(self, table: str, guest: str, token: str, wants_mirrors: bool) -> None:
        self.id = secrets.token_hex(6)
        self.table, self.guest, self.token = table, guest, token
        self.wants_mirrors = wants_mirrors
        self.requests = TokenBucket(REQUESTS_PER_SECOND, BURST)
        self.asks = TokenBucket(1, 5)  # Each costs the AI a search.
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

    def answer(self, number: int | None, body: object) -> None:
        self.post(f"answer {number}", frame("answer", {"id": number, "answer": body}))

    async def next_frame(self) -> str:
        while not self._unsent:
            self._has_unsent.clear()
            await self._has_unsent.wait()
        return self._unsent.pop(next(iter(self._unsent)))
