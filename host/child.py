"""The child process of a `Host`. It does one request at a time, and may be killed at any moment."""

import faulthandler
import fcntl
import logging
import os
import pickle
import select
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from types import GeneratorType
from typing import NoReturn

from msgspec import Raw

from glowboard.games.check.answers import CheckedGame
from glowboard.games.check.faults import GameFault, cause_of, frames_of
from glowboard.host import wire
from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.messages import encode
from glowboard.protocol.text import plain

BEAT_SECONDS = 0.02
_MOST_FRAMES = 50


class _Parent(logging.Handler):
    """The connection to the parent. It is also a log handler: the parent writes the log lines."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._socket = socket.socket(fileno=descriptor)
        self._sending = threading.Lock()
        self._beat_at = 0.0
        self._is_cancelled = self._is_working = False

    def serve(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        while length := self._socket.recv(wire.LENGTH_BYTES, socket.MSG_WAITALL):
            if size := int.from_bytes(length):
                self._send(self._attempt(self._socket.recv(size, socket.MSG_WAITALL)))

    def beat(self) -> bool:
        if (now := time.monotonic()) >= self._beat_at:
            self._beat_at = now + BEAT_SECONDS
            self._send(wire.Beat())
            # While a request is being done, the parent sends nothing but a cancellation.
            poller = select.poll()
            poller.register(self._socket, select.POLLIN)
            self._is_cancelled = bool(poller.poll(0))
        return self._is_cancelled

    def emit(self, record: logging.LogRecord) -> None:
        self._send(wire.Logged(record.levelno, self.format(record)))

    def _interrupt(self, _number: int, _frame: object) -> None:
        if self._is_working:
            raise KeyboardInterrupt

    def _attempt(self, pickled: bytes) -> wire.Report:
        try:
            function, arguments, is_new = pickle.loads(pickled)
            if is_new:
                self._send(wire.Beat())
            self._beat_at, self._is_cancelled = time.monotonic() + BEAT_SECONDS, False
            self._is_working = True
            try:
                value = function(*arguments)
            finally:
                self._is_working = False
            if isinstance(value, GeneratorType):
                for item in value:
                    self._send(wire.Yielded(Raw(encode(item))))
                value = None
            return wire.Returned(Raw(encode(value)))
        except GameFault as fault:
            return wire.Refused(fault.detail, fault.code, plain(fault.game))
        except Refusal as refusal:
            return wire.Refused(plain(refusal.message), refusal.code)
        except UserError as error:
            return wire.Refused(plain(str(error)))
        except BaseException as error:  # a game may call sys.exit
            return wire.Raised(cause_of(error), frames_of(error)[:_MOST_FRAMES])

    def _send(self, report: wire.Report) -> None:
        line = encode(report) + b"\n"
        with self._sending:
            self._socket.sendall(line)


_parent: _Parent | None = None


def beat() -> bool:
    """Tell the host that the work is progressing, and return whether it has been cancelled.

    Pass this function to a `Budget` as `cancelled`. Outside a host it does nothing.
    """
    return _parent.beat() if _parent else False


def main(requests: int, lifeline: int, stack: int) -> None:
    global _parent
    for descriptor in (requests, lifeline, stack):
        os.set_inheritable(descriptor, False)
    _end_with_parent(lifeline)
    _write_last_stack_to(stack)
    # systemd sends SIGTERM to every process of a service. That must not look like a game's crash.
    signal.signal(signal.SIGTERM, lambda *_: None)
    _parent = _Parent(requests)
    CheckedGame.on_call = beat
    logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=[_parent])
    with suppress(OSError):
        _parent.serve()


def _end_with_parent(lifeline: int) -> None:
    """Kill this process's group when `lifeline` closes, even if `kill -9` ended the parent."""
    if sys.platform == "linux":
        # The kernel sends the signal, so it works even on code that is stuck in C.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        with suppress(BlockingIOError):
            _end_when_closed(lifeline)  # The parent may have gone already.
    else:
        threading.Thread(target=_end_when_closed, args=[lifeline], daemon=True).start()


def _end_when_closed(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def _write_last_stack_to(file: int) -> None:
    """Dump the stack on a crash, on `os._exit`, and on SIGUSR1, which a host sends on a hang."""
    faulthandler.enable(file, all_threads=False)
    faulthandler.register(signal.SIGUSR1, file, all_threads=False, chain=True)
    exit_at_once = os._exit

    def leaving_stack(status: int) -> NoReturn:
        faulthandler.dump_traceback(file, all_threads=False)
        exit_at_once(status)

    os._exit = leaving_stack
