"""A host: a child process that calls functions for its parent, within a time limit."""

import logging
import pickle
import select
import signal
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from inspect import isgeneratorfunction
from math import inf
from typing import Any, NamedTuple, TypeVar, cast, get_args, get_type_hints

import msgspec

from glowboard.games.check.faults import GameFault
from glowboard.host import wire
from glowboard.host.child_process import ChildProcess
from glowboard.host.faults import Fault, OurFault, fault_for
from glowboard.host.meter import Meter
from glowboard.protocol.errors import Refusal, UserError

log = logging.getLogger(__name__)

T = TypeVar("T")

# How long a child has to write its stack and exit, and how often the parent checks meanwhile.
DYING_SECONDS, _DYING_TICK = 0.5, 0.002
_EARNS_NO_TIME = wire.Logged, wire.Returned
_is_generator = cache(isgeneratorfunction)


class Answer(NamedTuple):
    """What a function returned or yielded. A generator's last answer has the value None."""

    value: Any
    is_last: bool


class Host:
    """Calls one function at a time in a child, which starts on demand and again after a fault.

    The function must be at module level, and its return annotation says how to decode its answer.
    It may go `seconds` without an answer or a `child.beat`, as a `Meter` counts time.
    In a `strict` host a beat does not reset that limit. One thread uses a host; any may close it.
    `launcher` is a command that starts Python, and `options` are for `subprocess.Popen`.
    """

    def __init__(self, strict: bool = False, launcher: Sequence[str] = (), **options: Any) -> None:
        self._strict, self._launcher = strict, launcher
        # What a game prints must not get into a command's own output.
        self._options = {"stdout": 2, **options}
        self._child: ChildProcess | None = None
        self._function: Callable[..., Any] | None = None
        self._seconds = inf
        self._meter: Meter | None = None
        self._is_timed = self._is_hung = False

    @property
    def is_busy(self) -> bool:
        return self._function is not None

    @property
    def has_begun(self) -> bool:
        """Whether the child has started, and has imported the function that it is to call."""
        return self._is_timed

    @property
    def has_child(self) -> bool:
        """Whether the child is alive. If not, the next call starts a new one with no state."""
        return self._child is not None and self._child.process.poll() is None

    def ask(self, seconds: float, function: Callable[..., Any], *arguments: object) -> None:
        """Returns at once. Call `poll` for the answers."""
        assert not self.is_busy
        if self._child is None or not self.has_child:
            self.close()
            try:
                self._child = ChildProcess(self._launcher, self._options)
            except OSError as error:
                raise OurFault(f"no process could be started: {error.strerror}") from None
        child = self._child
        self._is_timed, self._is_hung = function in child.functions, False
        child.functions.add(function)
        child.send(pickle.dumps(wire.Request(function, arguments, not self._is_timed)))
        self._function, self._seconds = function, seconds
        self._start_meter(child)

    def cancel(self) -> None:
        """Make `child.beat` return True. The function's last answer still has to be collected."""
        if self._child and self.is_busy:
            self._child.send(b"")

    def interrupt(self) -> None:
        """Raise `KeyboardInterrupt` in the function. If it goes on, it counts as hanging."""
        if (child := self._child) and self.is_busy and not self._is_hung:
            self._seconds = DYING_SECONDS
            self._start_meter(child)
            if self._is_timed:
                child.signal(signal.SIGINT)

    def poll(self) -> Answer | None:
        """The next answer, if it has come. Call it when `wait` returns.

        Raises the function's `Refusal` or `UserError`, or else a `Fault` or an `OurFault`.
        """
        child, function = self._child, self._function
        if child is None or function is None:
            return None
        try:
            answer = self._hear(child, function)
            if answer is None:
                self._watch(child)
        except msgspec.MsgspecError as error:
            self.close()
            raise Fault(f"it sent something that cannot be read: {error}") from None
        except BaseException:
            self._function = None
            raise
        if answer and answer.is_last:
            self._function = None
        return answer

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        (answer,) = self._answers(seconds, function, arguments)
        return cast(T, answer.value)

    def stream(
        self, seconds: float, function: Callable[..., Iterator[T]], *arguments: object
    ) -> Iterator[T]:
        answers = self._answers(seconds, function, arguments)
        return (answer.value for answer in answers if not answer.is_last)

    def close(self) -> None:
        child, self._child, self._function = self._child, None, None
        if child:
            child.kill()

    def _answers(
        self, seconds: float, function: Callable[..., Any], arguments: Sequence[object]
    ) -> Iterator[Answer]:
        self.ask(seconds, function, *arguments)
        try:
            while self.is_busy:
                wait([self])
                if answer := self.poll():
                    yield answer
        finally:
            if self.is_busy:  # The caller has gone, as after Ctrl-C.
                self.close()

    def _hear(self, child: ChildProcess, function: Callable[..., Any]) -> Answer | None:
        for report in child.reports():
            earns_time = not (self._strict or self._is_hung or isinstance(report, _EARNS_NO_TIME))
            if earns_time or not self._is_timed:
                self._is_timed = True
                child.find_python()
                self._start_meter(child)
            match report:
                case _ if self._is_hung:
                    pass
                case wire.Logged(level, text):
                    log.log(level, "%s", text)
                case wire.Yielded(value):
                    return Answer(_decoder_for(function).decode(value), False)
                case wire.Returned(value):
                    has_value = not _is_generator(function)
                    return Answer(_decoder_for(function).decode(value) if has_value else None, True)
                case wire.Refused(text, code, game):
                    if code is None:
                        raise UserError(text)
                    raise GameFault(game, text) if game else Refusal(code, text)
                case wire.Raised(cause, frames):
                    raise fault_for(cause, frames)
        return None

    def _watch(self, child: ChildProcess) -> None:
        """Raise if the child has ended. If its time is up, signal it to end."""
        meter, now = self._meter, time.monotonic()
        assert meter
        is_dying = self._is_hung or child.has_closed
        if now < meter.due and not is_dying:
            return
        if child.process.poll() is not None or (is_dying and meter.seconds > DYING_SECONDS):
            raise self._ending(child)
        if not (self._is_timed or is_dying):  # A child has as long as it needs to start.
            meter.skip(now)
        elif now >= meter.due:
            meter.tick(now)
        if self._is_timed and meter.seconds > self._seconds and not is_dying:
            self._is_hung = True
            self._start_meter(child)
            child.signal(signal.SIGUSR1)

    def _start_meter(self, child: ChildProcess) -> None:
        self._meter = Meter(child.pid, time.monotonic(), self._seconds)

    def _ending(self, child: ChildProcess) -> Exception:
        frames, status = child.last_stack(), child.status
        self.close()
        if self._is_hung:
            return Fault(f"it took more than {self._seconds:g} s", frames, "hung")
        if status == -signal.SIGKILL:  # sent by a person, or by a system short of memory
            return Fault("its process was killed", how="killed")
        if not self._is_timed:
            return OurFault(f"a child process could not start: status {status}")
        if status is not None and status < 0:
            return Fault(f"it crashed: {signal.strsignal(-status)}", frames, "crashed")
        return Fault(f"it ended its process with status {status}", frames, "crashed")


def watch_list(hosts: Iterable[Host], timeout: float) -> tuple[dict[int, int], float]:
    """For a loop with I/O of its own: the `select.poll` events to wait for, and for how long."""
    events = {}
    for host in hosts:
        child, meter = host._child, host._meter
        if child and meter and host.is_busy:
            timeout = min(timeout, 0 if child.has_report else meter.due - time.monotonic())
            if child.has_closed:
                timeout = min(timeout, _DYING_TICK)
            else:
                events[child.socket.fileno()] = select.POLLIN | select.POLLOUT * bool(child.unsent)
    return events, max(timeout, 0)


def wait(hosts: Iterable[Host], timeout: float = 1) -> None:
    """Sleep until one of these busy hosts should be polled."""
    events, timeout = watch_list(hosts, timeout)
    poller = select.poll()
    for descriptor, wanted in events.items():
        if descriptor >= 0:  # Another thread may have closed it.
            poller.register(descriptor, wanted)
    poller.poll(timeout * 1000)


@cache
def _decoder_for(function: Callable[..., Any]) -> "msgspec.json.Decoder[Any]":
    returned = get_type_hints(function)["return"]
    return msgspec.json.Decoder(
        get_args(returned)[0] if isgeneratorfunction(function) else returned
    )
