"""What an input passes before it reaches a table: decoding and rate limits."""

from collections.abc import Hashable
from typing import NamedTuple

from glowboard.engine.settings import EngineSettings
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import AnyInput, Input, UnreadableInput, read_input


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

    def __len__(self) -> int:
        return len(self._senders) + len(self._devices) + len(self._warnings)

    def admit(self, table: str, device: str, payload: bytes, now: float) -> Request | None:
        """None for a flood's input that is dropped without an answer."""
        try:
            message = read_input(payload)
            request = Request(table, device, message, message)
        except UnreadableInput as unreadable:
            request = Request(table, device, unreadable.envelope, unreadable)
        sender = (table, request.sender)
        if self._senders.has_room(sender, now) and self._devices.has_room(device, now):
            self._senders.spend(sender, now)
            self._devices.spend(device, now)
            return request
        if request.envelope.id is None:
            if not self._warnings.has_room((table, device), now):
                return None
            self._warnings.spend((table, device), now)
        return request._replace(content=Refusal("rate_limited", "too many inputs: slow down"))

    def forget_idle(self, now: float) -> None:
        for allowance in (self._senders, self._devices, self._warnings):
            allowance.forget_idle(now)
