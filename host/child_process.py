"""A child process as its parent sees it: starting it, its socket, and ending it."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from glowboard.games.check.faults import Frame
from glowboard.host import wire

# -P keeps the working folder off the import path.
_PYTHON = (sys.executable, "-P", "-u", "-m", "glowboard.host")
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_decode_report = msgspec.json.Decoder(wire.Report).decode


class ChildProcess:
    """No method blocks. The child has its own process group, so whatever it starts ends with it."""

    def __init__(self, launcher: Sequence[str], options: dict[str, Any]) -> None:
        self.functions: set[object] = set()
        self.unsent, self._unread = bytearray(), bytearray()
        self.has_closed = False
        self._stack = tempfile.TemporaryFile()  # noqa: SIM115
        self.socket, theirs = socket.socketpair()
        self.socket.setblocking(False)
        their_lifeline, lifeline = map(os.fdopen, os.pipe(), ("rb", "wb"))
        with theirs, their_lifeline:
            passed = theirs.fileno(), their_lifeline.fileno(), self._stack.fileno()
            self.process = subprocess.Popen(
                [*launcher, *_PYTHON, *map(str, passed)],
                stdin=subprocess.DEVNULL,
                pass_fds=passed,
                start_new_session=True,
                **options,
            )
        self.kill = weakref.finalize(self, _kill, self.process, self.socket, lifeline, self._stack)
        self.pid, self._may_be_launcher = self.process.pid, bool(launcher)

    @property
    def has_report(self) -> bool:
        return b"\n" in self._unread

    @property
    def status(self) -> int | None:
        """Like `Popen.returncode`. A launcher's status of 128 + N is read as signal N."""
        status = self.process.returncode
        return 128 - status if status and status > 128 and self.pid != self.process.pid else status

    def find_python(self) -> None:
        """Point `pid` at Python, which may be a launcher's child. Call once Python has started."""
        if self._may_be_launcher:
            import psutil

            self._may_be_launcher = False
            with suppress(psutil.Error):
                top = psutil.Process(self.pid)
                family = (top, *top.children(recursive=True))
                found = (each.pid for each in family if each.cmdline()[:1] == [sys.executable])
                self.pid = next(found, self.pid)

    def signal(self, number: int) -> None:
        if self.process.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def send(self, request: bytes) -> None:
        self.unsent += len(request).to_bytes(wire.LENGTH_BYTES) + request
        self._flush()

    def reports(self) -> Iterator[wire.Report]:
        """The reports that have arrived. Reads the socket only once, so a flood delays nobody."""
        if self.unsent:
            self._flush()
        if not self.has_report:
            self._receive()
        while (end := self._unread.find(b"\n")) >= 0:
            line = bytes(self._unread[:end])
            del self._unread[: end + 1]
            yield _decode_report(line)
        if len(self._unread) > wire.MAX_REPORT_BYTES:
            raise msgspec.DecodeError("it is too long")

    def last_stack(self) -> list[Frame]:
        self._stack.seek(0)
        text = self._stack.read(wire.MAX_REPORT_BYTES).decode(errors="replace")
        found = _DUMPED_FRAME.findall(text)
        return [Frame(file, int(line), name) for file, line, name in reversed(found)]

    def _flush(self) -> None:
        with suppress(OSError):  # The socket is full, or `_receive` will find it closed.
            del self.unsent[: self.socket.send(self.unsent)]

    def _receive(self) -> None:
        try:
            received = self.socket.recv(64 * 1024)
        except BlockingIOError:
            return
        except OSError:
            received = b""
        self._unread += received
        self.has_closed = not received


def _kill(process: subprocess.Popen[bytes], *files: Any) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    for file in files:
        file.close()
    try:
        # A process that is blocked on a disk may be slow to die, and the engine must not wait.
        threading.Thread(target=process.wait, daemon=False).start()
    except RuntimeError:  # Python is exiting.
        process.wait()
