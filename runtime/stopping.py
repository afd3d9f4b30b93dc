"""Knowing when a process should finish: on a signal, or when the `play` that started it is gone."""

import os
import signal
import threading
import time
from collections.abc import Callable

LIFELINE_VARIABLE = "GLOWBOARD_LIFELINE"
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_PATIENCE_SECONDS = 5


def on_stop(stop: Callable[[], object]) -> None:
    """Call `stop` on a thread of its own: a signal handler could interrupt a lock that it needs."""
    signalled, signal_end = os.pipe()
    os.set_blocking(signal_end, False)

    def await_signal() -> None:
        os.read(signalled, 1)
        stop()

    def await_orphaning(lifeline: int) -> None:
        # `play` holds the pipe's other end and never writes: this returns when it dies.
        os.read(lifeline, 1)
        stop()
        time.sleep(_PATIENCE_SECONDS)
        os._exit(1)

    for number in _SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda *_: os.write(signal_end, b"!"))
    threading.Thread(target=await_signal, daemon=True).start()
    if lifeline := os.environ.pop(LIFELINE_VARIABLE, None):
        threading.Thread(target=await_orphaning, args=[int(lifeline)], daemon=True).start()
