"""A WLED controller as the grid, over DDP."""

import socket
import struct
import threading
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, cycle

from glowboard.devices.common.pixels.power import Levels

MAX_DATA_BYTES = 1440
LOOK_UP_SECONDS = 10.0
NAME_ADVICE = (
    "Set host to the address that the WLED app shows, or to its name, which looks like "
    "wled-1a2b3c.local"
)
_HEADER = struct.Struct(">BBBBIH")
_VERSION_1, _LAST_OF_FRAME = 0x40, 0x01
_RGB_8_BITS, _DEFAULT_OUTPUT = 0x0B, 1


def find(
    host: str, port: int, family: int = socket.AF_UNSPEC
) -> tuple[socket.AddressFamily, tuple[object, ...]]:
    """Look up the controller's address, preferring IPv4, on which WLED listens."""
    try:
        found = socket.getaddrinfo(host, port, family, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError) as error:
        raise OSError(f"cannot find the WLED controller '{host}' ({error})") from None
    best = min(found, key=lambda each: each[0] != socket.AF_INET)
    return best[0], best[-1]


class Wled:
    def __init__(self, host: str, port: int) -> None:
        family, self._address = find(host, port)
        self._socket = socket.socket(family, socket.SOCK_DGRAM)
        self._sequence = cycle(range(1, 16))
        self._closed = threading.Event()
        threading.Thread(target=self._follow, args=(host, port, family), daemon=True).start()

    def send(self, levels: Sequence[Levels]) -> None:
        data = bytes(chain.from_iterable(levels))
        for offset in range(0, len(data), MAX_DATA_BYTES):
            part = data[offset : offset + MAX_DATA_BYTES]
            flags = _VERSION_1 | (_LAST_OF_FRAME if offset + len(part) == len(data) else 0)
            header = _HEADER.pack(
                flags, next(self._sequence), _RGB_8_BITS, _DEFAULT_OUTPUT, offset, len(part)
            )
            self._socket.sendto(header + part, self._address)

    def close(self) -> None:
        self._closed.set()
        self._socket.close()

    def _follow(self, host: str, port: int, family: int) -> None:
        """Keep looking up the host: DHCP may change its address, and UDP would report no error.

        This runs on its own thread, since a look-up can take seconds.
        """
        while not self._closed.wait(LOOK_UP_SECONDS):
            with suppress(OSError):
                _, self._address = find(host, port, family)
