"""Limiting how fast someone may send. Time is passed in."""

from collections.abc import Hashable


class TokenBucket:
    """Allows `per_second` on average and `burst` at once, for each key separately."""

    def __init__(self, per_second: float, burst: float | None = None) -> None:
        self._rate = per_second
        self._burst = per_second if burst is None else burst
        self._levels: dict[Hashable, tuple[float, float]] = {}

    def __len__(self) -> int:
        return len(self._levels)

    def has_room(self, now: float, key: Hashable = None) -> bool:
        return self._tokens(now, key) >= 1

    def take(self, now: float, key: Hashable = None) -> bool:
        """Spend a token, if there is one."""
        tokens = self._tokens(now, key)
        if tokens >= 1:
            self._levels[key] = (tokens - 1, now)
        return tokens >= 1

    def forget_idle(self, now: float) -> None:
        """Drop the keys that have refilled, so that only recent senders take memory."""
        refill_seconds = self._burst / self._rate
        self._levels = {
            key: level for key, level in self._levels.items() if now - level[1] < refill_seconds
        }

    def _tokens(self, now: float, key: Hashable) -> float:
        tokens, at = self._levels.get(key, (self._burst, now))
        return min(self._burst, tokens + (now - at) * self._rate)
