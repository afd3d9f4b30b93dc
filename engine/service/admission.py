"""Decoding and rate-limiting each input before it reaches a table."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from glowboard.engine.service.settings import EngineSettings
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import AnyInput, Input, NewMatch, UnreadableInput, read_input
from glowboard.protocol.rate_limit import TokenBucket, take_all

MAX_OPENING_MOVES_PER_BATCH = 500
MAX_GATEWAY_OPENING_MOVES_PER_BATCH = 2000
# As fast as a person taps: a guest may send this much however much other guests send.
ASSURED_GUEST_INPUTS_PER_SECOND = 5


class Request(Struct, frozen=True):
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
        self._assured = TokenBucket(ASSURED_GUEST_INPUTS_PER_SECOND)
        self._reserves = TokenBucket(settings.device_inputs_per_second)
        self._warnings = TokenBucket(1)
        self._openings = TokenBucket(1)
        self._opening_moves: Counter[str] = Counter()
        self._batch_at = 0.0

    def admit(self, table: str, device: str, payload: bytes, now: float) -> Request | None:
        """Returns None for an input that is over a limit and gets no reply.

        An input over a limit is refused. Those with no `id` get one refusal a second at most.
        """
        try:
            message = read_input(payload)
            request = Request(table, device, message, message)
        except UnreadableInput as unreadable:
            request = Request(table, device, unreadable.envelope, unreadable)
        if self._takes_allowance(request, now) and not self._exceeds_opening_limit(request, now):
            return request
        if request.envelope.id is None and not self._warnings.take(now, (table, device)):
            return None
        return replace(request, content=Refusal("rate_limited", "too many inputs: slow down"))

    def _takes_allowance(self, request: Request, now: float) -> bool:
        """A device has an allowance at each table. A guest has one allowance for all tables."""
        is_guest, device = request.envelope.guest is not None, request.device
        sender = request.sender if is_guest else (request.table, device)
        own, is_assured = (self._senders, sender), is_guest and self._assured.take(now, sender)
        return take_all(now, own, (self._devices, device)) or (
            is_assured and take_all(now, own, (self._reserves, device))
        )

    def _exceeds_opening_limit(self, request: Request, now: float) -> bool:
        """Limit the opening `moves` of `new_match`: each costs as much as a separate input.

        A sender that waits for each reply never meets the limit. One that sends too many opening
        moves in one batch has its openings refused for a second, so other tables are not delayed.
        """
        if not (isinstance(request.content, NewMatch) and request.content.moves):
            return False
        if now != self._batch_at:
            self._batch_at, self._opening_moves = now, Counter()
        sender, gateway = request.sender, f"{request.device}/"
        if not self._openings.has_room(now, sender):
            return True
        if self._opening_moves[sender] > MAX_OPENING_MOVES_PER_BATCH:
            self._openings.take(now, sender)
            return True
        if self._opening_moves[gateway] > MAX_GATEWAY_OPENING_MOVES_PER_BATCH:
            return True
        self._opening_moves.update(dict.fromkeys((sender, gateway), len(request.content.moves)))
        return False
