"""Stopping a plug-in that takes too long, and ending an engine that no longer answers.

Three steps, each for what the one before cannot stop:

1. A signal raises `Stopped` in the game. The engine goes on.
2. If the call still does not return, the watchdog's thread ends the process.
3. C code that holds the interpreter's lock stops that thread too. Then a timer of the kernel's,
   which the thread would have kept putting off, ends the process.
"""

import logging
import os
import signal
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn, Self

from glowboard.engine.service.call_note import CallNote
from glowboard.engine.service.disabled_games import DisabledGames
from glowboard.games.faults import (
    Call,
    Frame,
    GameFault,
    Stopped,
    Watcher,
    Watching,
    frames_of,
    games_own,
    place_in,
)

log = logging.getLogger(__name__)

# EX_SOFTWARE. `play` and the systemd units restart a process that ends with any status but 2.
STUCK_STATUS = 70
TICK_SECONDS = 0.05
# With several tables, what a game takes beyond this for each call adds up towards its limit.
FREE_SECONDS = 0.05
# How long a game has to let `Stopped` through.
GRACE_SECONDS = 0.2
# How long the loop may go without a pass, and how long after it was asked to stop.
STALL_SECONDS, STOP_SECONDS = 30.0, 3.0

_INTERRUPT = signal.SIGUSR2
_exit = os._exit


class Meter:
    """The time that the main thread has spent computing or waiting of its own accord.

    It leaves out waits for a processor or a disk, and any time that the process was frozen.
    """

    def __init__(self) -> None:
        self.seconds = 0.0
        self._cpu_seconds: float | None = None

    def tick(self) -> float:
        before, self._cpu_seconds = self._cpu_seconds, _cpu_seconds()
        if before is not None:
            used = self._cpu_seconds - before
            is_asleep = _is_asleep(otherwise=used < TICK_SECONDS / 10)
            self.seconds += max(used, TICK_SECONDS if is_asleep else 0)
        return self.seconds


@dataclass
class _Running:
    call: Call
    meter: Meter = field(default_factory=Meter)
    verdict: str | None = None
    frames: list[Frame] = field(default_factory=list)
    was_traced: bool = False


class Watchdog(Watcher):
    """Watches the calls of plug-ins while it is entered. The main thread alone may do either.

    A call may take `disabled.seconds`. If it `adds_up` slow calls, they share that limit.
    """

    def __init__(
        self,
        disabled: DisabledGames,
        adds_up: bool,
        is_stopping: Callable[[], bool] = lambda: False,
    ) -> None:
        self._disabled, self._seconds = disabled, disabled.seconds
        self._adds_up = adds_up
        self._is_stopping = is_stopping
        self._note = CallNote(disabled.folder)
        self._main, self._pid = threading.main_thread(), os.getpid()
        self._running: _Running | None = None
        self._overrun: dict[str, float] = {}
        self._lock = threading.Lock()
        self._passes = 0
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)

    def __enter__(self) -> Self:
        signal.signal(_INTERRUPT, self._interrupt)
        for timer in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(timer, signal.SIG_DFL)
        os._exit = self._exit_unless_a_game_asks
        Watching.watcher = self
        self._thread.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        Watching.watcher = Watcher()
        os._exit = _exit
        self._closed.set()
        self._thread.join()
        self._running = None
        self._set_timers()
        self._note.close()

    def note_pass(self) -> None:
        """The loop calls this on every pass. From the first, it must keep doing so."""
        self._passes += 1

    def blame_last_death(self, is_certain: bool = False) -> None:
        """Disable the game in whose call the last process ended.

        A `kill -9` or a power cut can fall within any call, so a death that left no trace counts
        only if it `is_certain`, or is the second in a row.
        """
        death, entries = self._note.take_death(), self._disabled.entries
        suspects = {name for name, entry in entries.items() if entry.is_suspect}
        self._disabled.remove(suspects - {death.call.name} if death else suspects)
        if death is None or death.call.name in self._disabled.faults:
            return
        call, crash, frames, stamp = death
        if stamp != self._disabled.stamp_as_loaded(call.file or ""):
            return  # It has been mended since.
        if crash or frames:
            self._disable(call, f"it crashed: {crash}" if crash else self._too_long(call), frames)
        elif is_certain or call.name in suspects:
            self._disable(call, "it ended the process", [])
        else:
            log.warning("the engine last ended while it was calling %s", call.name)
            self._disabled.add(call.name, "", [call.file or ""], call.is_loading, is_suspect=True)

    def begin(self, call: Call) -> None:
        if fault := self._disabled.faults.get(call.name):
            raise GameFault(call.name, fault)
        self._note.write(call, self._disabled.stamp_as_loaded(call.file or ""))
        self._running = _Running(call)
        self._set_timers()

    def end(self, call: Call, error: BaseException | None) -> None:
        running, self._running = self._running, None
        self._set_timers()
        if running and running.was_traced:
            sys.settrace(None)
        self._note.write(None)
        if running is None:
            return
        if running.verdict:
            frames = running.frames or (frames_of(error) if error else [])
            raise GameFault(call.name, self._disable(call, running.verdict, frames)) from error
        if self._shares_limit(running):
            overrun = self._overrun.get(call.name, 0) + running.meter.seconds - FREE_SECONDS
            # One quick call among slow ones must not wipe the slate, so it repays little.
            repaid = self._overrun.get(call.name, 0) - FREE_SECONDS / 5
            self._overrun[call.name] = max(overrun, repaid, 0)

    def _watch(self) -> None:
        passes, stall, stop = 0, Meter(), Meter()
        quiet_ticks = 0
        while not self._closed.wait(TICK_SECONDS):
            if running := self._running:
                self._set_timers()
                self._check(running)
            if self._passes != passes:
                passes, quiet_ticks, stall = self._passes, 0, Meter()
            quiet_ticks += 1
            is_quiet = passes and quiet_ticks > 1 / TICK_SECONDS
            if is_quiet and stall.tick() > STALL_SECONDS + self._seconds:
                self._end_process("the engine has stopped answering")
            if self._is_stopping() and stop.tick() > STOP_SECONDS:
                self._end_process("the engine did not stop when asked")

    def _check(self, running: _Running) -> None:
        call, spent, limit = running.call, running.meter.tick(), self._limit(running.call)
        earlier = self._overrun.get(call.name, 0) if self._shares_limit(running) else 0
        if spent <= max(limit - earlier, FREE_SECONDS):
            return
        if running.verdict is None:
            running.frames = _main_stack()
            is_slow = earlier > limit / 4
            running.verdict = "it is too slow, move after move" if is_slow else self._too_long(call)
        if spent > max(limit - earlier, FREE_SECONDS) + GRACE_SECONDS:
            self._disable(call, running.verdict, running.frames)
            self._end_process(f"{call.name} cannot be interrupted")
        if self._main.ident:
            signal.pthread_kill(self._main.ident, _INTERRUPT)

    def _limit(self, call: Call) -> float:
        return self._seconds + call.extra_seconds

    def _shares_limit(self, running: _Running) -> bool:
        is_a_move = not (running.call.is_loading or running.call.extra_seconds)
        return self._adds_up and is_a_move

    def _too_long(self, call: Call) -> str:
        return f"it took more than {self._limit(call):g} s"

    def _set_timers(self) -> None:
        """The first counts processor time. The second is for C code that waits using none."""
        with self._lock:  # so that the watching thread cannot set them for a call that has ended
            running = self._running
            left = max(0, self._limit(running.call) - running.meter.seconds) if running else 0
            signal.setitimer(signal.ITIMER_PROF, left + GRACE_SECONDS if running else 0)
            signal.setitimer(signal.ITIMER_REAL, left + STALL_SECONDS if running else 0)

    def _interrupt(self, _number: int, frame: FrameType | None) -> None:
        running = self._running
        if running and running.verdict and games_own(_frames(frame)):
            raise self._stopping(running)

    def _stopping(self, running: _Running) -> Stopped:
        """A bare `except:` would swallow it, so the game's next line raises another.

        Python stops tracing when a trace function raises. So tracing starts again whenever one of
        these is discarded, and they work their way out through any number of `except`s.
        """
        stopped = Stopped(running.verdict)
        weakref.finalize(stopped, self._stop_at_next_line, running)
        self._stop_at_next_line(running)
        return stopped

    def _stop_at_next_line(self, running: _Running) -> None:
        if self._running is not running or threading.current_thread() is not self._main:
            return

        def trace(_frame: FrameType, event: str, _argument: object) -> Any:
            if event == "line":
                raise self._stopping(running)
            return trace

        running.was_traced = True
        sys.settrace(lambda *_: None)
        own = {each.file for each in games_own(_main_stack())}
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if frame.f_code.co_filename in own:
                frame.f_trace = trace

    def _exit_unless_a_game_asks(self, status: int) -> NoReturn:
        """Stands in for `os._exit`. With status 2 a game could even prevent a restart."""
        if self._running and os.getpid() == self._pid and threading.current_thread() is self._main:
            raise Stopped(f"it called os._exit({status})")
        _exit(status)

    def _disable(self, call: Call, cause: str, frames: list[Frame]) -> str:
        place = place_in(frames, call.file or "") or Path(call.file or "").name
        fault = f"{cause} ({place})" if place else cause
        files = {call.file or "", *(each.file for each in games_own(frames))}
        self._disabled.add(call.name, fault, files, call.is_loading)
        log.error(
            "%s is disabled: %s. Mend its file, or run 'glowboard games --enable %s'; then restart",
            *(call.name, fault, call.name),
        )
        return fault

    def _end_process(self, why: str) -> NoReturn:
        self._note.write(None)
        places = [f"{Path(file).name}:{line}" for file, line, _ in _main_stack()[-4:]]
        log.error("%s (at %s), so the process ends", why, " > ".join(places))
        _exit(STUCK_STATUS)


def _main_stack() -> list[Frame]:
    return _frames(sys._current_frames().get(threading.main_thread().ident or 0))


def _frames(innermost: FrameType | None) -> list[Frame]:
    frames = traceback.walk_stack(innermost) if innermost else ()
    return [Frame(each.f_code.co_filename, line, each.f_code.co_name) for each, line in frames][
        ::-1
    ]


def _cpu_seconds() -> float:
    if hasattr(time, "pthread_getcpuclockid"):
        return time.clock_gettime(time.pthread_getcpuclockid(threading.main_thread().ident or 0))
    return time.process_time()


def _is_asleep(otherwise: bool) -> bool:
    """Linux tells a sleep (S) from a wait for a processor (R) or for a disk (D)."""
    with suppress(OSError):
        status = Path(f"/proc/self/task/{os.getpid()}/stat").read_bytes()
        return status.rpartition(b") ")[2].startswith(b"S")
    return otherwise
