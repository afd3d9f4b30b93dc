"""Which tables a change of presence can affect. A gateway may list a thousand of them."""

from msgspec.structs import replace

from glowboard.protocol.messages import Presence

_ABSENT = Presence(online=False)


class Changes:
    """`tables` have gained, lost or changed a device. `senders` have come, gone or changed."""

    def __init__(self) -> None:
        self.tables: set[str] = set()
        self.senders: set[str] = set()

    def note(self, device: str, before: Presence | None, after: Presence | None) -> None:
        if before and after and _offer(before) == _offer(after):
            self.tables |= set(before.tables) ^ set(after.tables)
            guests = set(before.guests) ^ set(after.guests)
            self.senders.update(f"{device}/{guest}" for guest in guests)
        else:
            self.tables.update((before or _ABSENT).tables, (after or _ABSENT).tables)
            self.senders.add(device)


def _offer(presence: Presence) -> Presence:
    """What it is to every table that it lists."""
    return replace(presence, tables=(), guests=(), standings=())
