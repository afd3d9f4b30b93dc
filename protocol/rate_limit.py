"""Limiting how fast someone may send. Time is passed in."""

from collections.abc import Hashable


class TokenBucket:
    """Allows `per_second` on average and `burst` at once, for each key separately.

    It forgets the keys that have refilled, so only recent senders take memory.
    """

    def __init__(self, per_second: float, burst: float | None = None) -> None:
        self._rate = per_second
        self._burst = per_second if burst is None else burst
        self._levels: dict[Hashable, tuple[float, float]] = {}
        self._forget_at = 0.0

    def __len__(self) -> int:
        return len(self._levels)

    def has_room(self, now: float, key: Hashable = None) -> bool:
        return self._tokens(now, key) >= 1

    def take(self, now: float, key: Hashable = None) -> bool:
        """Spend a token, if there is one."""
        if now >= self._forget_at:
            self._forget_at = now + self._burst / self._rate
            self._levels = {
                each: level
                for each, level in self._levels.items()
                if self._tokens(now, each) < self._burst
            }
        tokens = self._tokens(now, key)
        if tokens >= 1:
            self._levels[key] = (tokens - 1, now)
        return tokens >= 1

    def _tokens(self, now: float, key: Hashable) -> float:
        tokens, at = self._levels.get(key, (self._burst, now))
        return min(self._burst, tokens + (now - at) * self._rate)


def take_all(now: float, *limits: tuple[TokenBucket, Hashable]) -> bool:
    """Spend a token of every bucket, each for its key, or of none."""
    for bucket, key in limits:
        if not bucket.has_room(now, key):
            return False
    for bucket, key in limits:
        bucket.take(now, key)
    return True
