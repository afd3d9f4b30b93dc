"""What the engine's benchmarks share: Mosquitto, the echo, and a very light driver."""

import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.stack import Stack

# A benchmark's one driver sends faster than any real device may.
NO_RATE_LIMITS = (
    "[engine]\nsender_inputs_per_second = 1000000\ndevice_inputs_per_second = 1000000\n"
)

_CONNECT, _PUBLISH_QOS_1, _PUBACK, _SUBSCRIBE, _SUBACK = 0x10, 0x32, 0x40, 0x82, 0x90


@contextmanager
def scratch_stack(kind: str = "mosquitto") -> Iterator[Stack]:
    # Each part has a process group of its own, so only leaving this block ends it.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("The benchmark was stopped"))
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder), kind) as stack:
        yield stack


def start_echo(stack: Stack, prefix: str, size: int, commits: bool = False) -> None:
    echo = Path(__file__).with_name("echo.py")
    database = [stack.folder / f"{prefix}.sqlite3"] if commits else []
    stack.spawn(sys.executable, echo, stack.port, prefix, size, *database).wait_output("ready")


def report(what: str, figure: str) -> None:
    print(f"{what:<52}{figure:>16}")


class Driver:
    """Just enough MQTT to send inputs and hear live states at QoS 1.

    paho here would cost as much as the echo itself, and hide the difference being measured.
    """

    def __init__(self, port: int) -> None:
        self._stream = socket.create_connection(("127.0.0.1", port), timeout=30)
        self._stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._unread, self._unsent, self._last_id = b"", bytearray(), 0
        self._queue(_CONNECT, _text(b"MQTT") + b"\x04\x02\x00\x00" + _text(b""))
        self._queue(_SUBSCRIBE, b"\x00\x01" + _text(b"+/tables/+/state") + b"\x01")
        while not any(kind == _SUBACK for kind, _ in self._packets()):
            pass

    def send(self, topic: bytes, payload: bytes) -> None:
        """Queue an input; it leaves with the next `receive`."""
        self._last_id = self._last_id % 65535 + 1
        self._queue(_PUBLISH_QOS_1, _text(topic) + self._last_id.to_bytes(2) + payload)

    def receive(self) -> list[tuple[bytes, bytes]]:
        """Wait for the broker, and return any live states with their topics."""
        states = []
        for kind, body in self._packets():
            if kind & 0xF6 == _PUBLISH_QOS_1:
                end = 2 + int.from_bytes(body[:2])
                self._queue(_PUBACK, body[end : end + 2])
                if kind == _PUBLISH_QOS_1:
                    states.append((body[2:end], body[end + 2 :]))
        return states

    def flush(self) -> None:
        if self._unsent:
            self._stream.sendall(self._unsent)
            self._unsent.clear()

    def _queue(self, kind: int, body: bytes) -> None:
        self._unsent.append(kind)
        length = len(body)
        while length > 127:
            length, low = divmod(length, 128)
            self._unsent.append(low | 128)
        self._unsent += bytes([length]) + body

    def _packets(self) -> list[tuple[int, bytes]]:
        self.flush()
        data, at, packets = self._unread + self._stream.recv(1 << 20), 0, []
        while True:
            start, length = at + 1, 0
            for place, byte in enumerate(data[start : start + 4]):
                length |= (byte & 127) << (7 * place)
                if byte < 128:
                    start += place + 1
                    break
            else:
                break
            if start + length > len(data):
                break
            packets.append((data[at], data[start : start + length]))
            at = start + length
        self._unread = data[at:]
        return packets


def _text(text: bytes) -> bytes:
    return len(text).to_bytes(2) + text
