"""What an input passes before it reaches a table: decoding and rate limits."""

from collections import Counter
from typing import NamedTuple

from glowboard.engine.service.settings import EngineSettings
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import AnyInput, Input, NewMatch, UnreadableInput, read_input
from glowboard.protocol.rate_limit import TokenBucket

MAX_WAITING_OPENING_MOVES = 500


class Request(NamedTuple):
    """An input on its way to a table, or the refusal that it has already earned."""

    table: str
    device: str
    envelope: Input
    content: AnyInput | Refusal

    @property
    def sender(self) -> str:
        guest = self.envelope.guest
        return f"{self.device}/{guest}" if guest else self.device


class Admission:
    def __init__(self, settings: EngineSettings) -> None:
        self._senders = TokenBucket(settings.sender_inputs_per_second)
        self._devices = TokenBucket(settings.device_inputs_per_second)
        self._warnings = TokenBucket(1)
        self._openings = TokenBucket(1)
        self._opening_moves: Counter[str] = Counter()
        self._batch_at = 0.0

    def __len__(self) -> int:
        return sum(map(len, self._buckets))

    @property
    def _buckets(self) -> tuple[TokenBucket, ...]:
        return self._senders, self._devices, self._warnings, self._openings

    def admit(self, table: str, device: str, payload: bytes, now: float) -> Request | None:
        """None for a flood's input that is dropped without an answer."""
        try:
            message = read_input(payload)
            request = Request(table, device, message, message)
        except UnreadableInput as unreadable:
            request = Request(table, device, unreadable.envelope, unreadable)
        sender = (table, request.sender)
        has_room = self._senders.has_room(now, sender) and self._devices.has_room(now, device)
        if has_room and not self._piles_up_openings(request, now):
            self._senders.take(now, sender)
            self._devices.take(now, device)
            return request
        if request.envelope.id is None and not self._warnings.take(now, (table, device)):
            return None
        return request._replace(content=Refusal("rate_limited", "too many inputs: slow down"))

    def forget_idle(self, now: float) -> None:
        for bucket in self._buckets:
            bucket.forget_idle(now)

    def _piles_up_openings(self, request: Request, now: float) -> bool:
        """A long opening is a hundred inputs' work, so a few a second could starve every table.

        A device that waits for each answer holds no one up. One whose openings pile up within a
        batch has them refused for a second.
        """
        if not (isinstance(request.content, NewMatch) and request.content.moves):
            return False
        if now != self._batch_at:
            self._batch_at, self._opening_moves = now, Counter()
        if not self._openings.has_room(now, request.device):
            return True
        if self._opening_moves[request.device] > MAX_WAITING_OPENING_MOVES:
            self._openings.take(now, request.device)
            return True
        self._opening_moves[request.device] += len(request.content.moves)
        return False
