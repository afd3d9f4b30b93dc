"""What an input passes before it reaches a table: decoding and rate limits."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from glowboard.engine.table.settings import EngineSettings
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import AnyInput, Input, NewMatch, UnreadableInput, read_input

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


class Allowance:
    """A token bucket for each key, which holds one second's worth."""

    def __init__(self, per_second: int) -> None:
        self._rate = per_second
        self._buckets: dict[Hashable, tuple[float, float]] = {}

    def __len__(self) -> int:
        return len(self._buckets)

    def has_room(self, key: Hashable, now: float) -> bool:
        return self._tokens(key, now) >= 1

    def spend(self, key: Hashable, now: float) -> None:
        self._buckets[key] = (self._tokens(key, now) - 1, now)

    def forget_idle(self, now: float) -> None:
        """A bucket that has refilled is the same as none, so memory follows recent senders."""
        self._buckets = {key: held for key, held in self._buckets.items() if now - held[1] < 1}

    def _tokens(self, key: Hashable, now: float) -> float:
        tokens, at = self._buckets.get(key, (self._rate, now))
        return min(self._rate, tokens + (now - at) * self._rate)


class Gate:
    def __init__(self, settings: EngineSettings) -> None:
        self._senders = Allowance(settings.sender_inputs_per_second)
        self._devices = Allowance(settings.device_inputs_per_second)
        self._warnings = Allowance(1)
        self._openings = Allowance(1)
        self._opening_moves: Counter[str] = Counter()
        self._batch_at = 0.0

    def __len__(self) -> int:
        return sum(map(len, self._allowances))

    @property
    def _allowances(self) -> tuple[Allowance, ...]:
        return self._senders, self._devices, self._warnings, self._openings

    def admit(self, table: str, device: str, payload: bytes, now: float) -> Request | None:
        """None for a flood's input that is dropped without an answer."""
        try:
            message = read_input(payload)
            request = Request(table, device, message, message)
        except UnreadableInput as unreadable:
            request = Request(table, device, unreadable.envelope, unreadable)
        sender = (table, request.sender)
        has_room = self._senders.has_room(sender, now) and self._devices.has_room(device, now)
        if has_room and not self._piles_up_openings(request, now):
            self._senders.spend(sender, now)
            self._devices.spend(device, now)
            return request
        if request.envelope.id is None:
            if not self._warnings.has_room((table, device), now):
                return None
            self._warnings.spend((table, device), now)
        return request._replace(content=Refusal("rate_limited", "too many inputs: slow down"))

    def forget_idle(self, now: float) -> None:
        for allowance in self._allowances:
            allowance.forget_idle(now)

    def _piles_up_openings(self, request: Request, now: float) -> bool:
        """A long opening is a hundred inputs' work, so a few a second could starve every table.

        A device that waits for each answer holds no one up. One whose openings pile up within a
        batch has them refused for a second.
        """
        if not (isinstance(request.content, NewMatch) and request.content.moves):
            return False
        if now != self._batch_at:
            self._batch_at, self._opening_moves = now, Counter()
        if not self._openings.has_room(request.device, now):
            return True
        if self._opening_moves[request.device] > MAX_WAITING_OPENING_MOVES:
            self._openings.spend(request.device, now)
            return True
        self._opening_moves[request.device] += len(request.content.moves)
        return False
