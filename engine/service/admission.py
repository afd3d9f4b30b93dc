"""Decoding and rate-limiting each input before it reaches a table."""

from collections import Counter
from typing import NamedTuple

from glowboard.engine.service.settings import EngineSettings
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import AnyInput, Input, NewMatch, UnreadableInput, read_input
from glowboard.protocol.rate_limit import TokenBucket

MAX_OPENING_MOVES_PER_BATCH = 500


class Request(NamedTuple):
    """An input for a table. `content` is a `Refusal` if it was unreadable or over a limit."""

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
        """None if the input is over a limit and gets no reply.

        Of such inputs without an `id`, only one a second is answered.
        """
        try:
            message = read_input(payload)
            request = Request(table, device, message, message)
        except UnreadableInput as unreadable:
            request = Request(table, device, unreadable.envelope, unreadable)
        sender = (table, request.sender)
        has_room = self._senders.has_room(now, sender) and self._devices.has_room(now, device)
        if has_room and not self._exceeds_opening_limit(request, now):
            self._senders.take(now, sender)
            self._devices.take(now, device)
            return request
        if request.envelope.id is None and not self._warnings.take(now, (table, device)):
            return None
        return request._replace(content=Refusal("rate_limited", "too many inputs: slow down"))

    def forget_idle(self, now: float) -> None:
        for bucket in self._buckets:
            bucket.forget_idle(now)

    def _exceeds_opening_limit(self, request: Request, now: float) -> bool:
        """Limit the opening `moves` of `new_match`: each costs as much as a separate input.

        A device that waits for each reply never meets the limit. One that sends too many opening
        moves in one batch has its openings refused for a second, so other tables are not delayed.
        """
        if not (isinstance(request.content, NewMatch) and request.content.moves):
            return False
        if now != self._batch_at:
            self._batch_at, self._opening_moves = now, Counter()
        if not self._openings.has_room(now, request.device):
            return True
        if self._opening_moves[request.device] > MAX_OPENING_MOVES_PER_BATCH:
            self._openings.take(now, request.device)
            return True
        self._opening_moves[request.device] += len(request.content.moves)
        return False
