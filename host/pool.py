"""Sharing a few hosts among many users, such as tables. Time is passed in."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from glowboard.host.process import Host

IDLE_SECONDS = 300.0
SPARE_IDLE_SECONDS = 20.0


@dataclass
class _Member:
    host: Host
    user: str
    used_at: float


class Pool:
    """Each of the first `width` users gets a host of its own, which remembers its position.

    Further users share the idle hosts. The pool grows, up to `most`, only while all are busy.
    """

    def __init__(self, new_host: Callable[[], Host], width: int, most: int) -> None:
        self._new_host = new_host
        self._width, self._most = width, most
        self._members: list[_Member] = []

    def __len__(self) -> int:
        return len(self._members)

    def free_host(self, user: str, now: float) -> Host | None:
        """An idle host, to ask at once. None if the user must wait."""
        idle = [each for each in self._members if not each.host.is_busy]
        member = next((each for each in idle if each.user == user), None)
        if member is None and len(self._members) < (self._width if idle else self._most):
            member = _Member(self._new_host(), user, now)
            self._members.append(member)
        member = member or next(iter(idle), None)
        if member is None:
            return None
        member.user, member.used_at = user, now
        return member.host

    def end_idle(self, now: float) -> float:
        """Close the hosts that have been idle for too long. Returns when to call this again."""
        again_at = inf
        for place, member in reversed(list(enumerate(self._members))):
            if member.host.is_busy:
                member.used_at = now
            ends_at = member.used_at + (IDLE_SECONDS if place < self._width else SPARE_IDLE_SECONDS)
            if ends_at <= now:
                self._members.pop(place).host.close()
            else:
                again_at = min(again_at, ends_at)
        return again_at

    def close(self) -> None:
        while self._members:
            self._members.pop().host.close()
