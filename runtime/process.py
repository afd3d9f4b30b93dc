"""What a process owes its supervisor: how it reports a mistake, and when it stops."""

import os
import signal
import threading
import time
from collections.abc import Callable

# After a `UserError` a process prints this prefix and the message, and exits with this status.
ERROR_PREFIX = "glowboard: "
USER_ERROR = 2
# Holds the file descriptor of a pipe that closes when the supervisor dies.
PARENT_PIPE_VARIABLE = "GLOWBOARD_PARENT_PIPE"

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_STOP_TIMEOUT_SECONDS = 5


def on_stop(stop: Callable[[], object]) -> None:
    """Call `stop` on a signal, or when the supervisor dies.

    It runs on a thread of its own, since a signal handler could interrupt a lock that it needs.
    """
    signalled, signal_end = os.pipe()
    os.set_blocking(signal_end, False)

    def await_signal() -> None:
        os.read(signalled, 1)
        stop()

    def await_parent_exit(parent_pipe: int) -> None:
        # The supervisor holds the pipe's other end and never writes: this returns when it dies.
        os.read(parent_pipe, 1)
        stop()
        time.sleep(_STOP_TIMEOUT_SECONDS)
        os._exit(1)

    for number in _SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda *_: os.write(signal_end, b"!"))
    threading.Thread(target=await_signal, daemon=True).start()
    if parent_pipe := os.environ.pop(PARENT_PIPE_VARIABLE, None):
        threading.Thread(target=await_parent_exit, args=[int(parent_pipe)], daemon=True).start()
