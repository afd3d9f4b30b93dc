"""Whether a process that the test did not start itself is gone."""

import psutil


def has_ended(process):
    """An orphan stays a zombie where, as in a container, nothing reaps it."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
