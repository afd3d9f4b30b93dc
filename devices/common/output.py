"""Sends frames to a display's hardware, and reconnects to it after a failure."""

import logging
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Generic, Protocol, Self, TypeVar

from glowboard.protocol.errors import UserError

log = logging.getLogger(__name__)

Frame = TypeVar("Frame")
Shown = TypeVar("Shown", contravariant=True)

RETRY_SECONDS = 0.5
_FAULTS = (OSError, RuntimeError, UserError)


class Driver(Protocol[Shown]):
    """A new driver knows nothing of what its hardware shows, so its first frame is a whole one.

    `brightness` is a percentage of the brightness in its settings.
    """

    def show(self, frame: Shown, now: float, brightness: int = 100) -> None: ...

    def close(self) -> None: ...


class Output(Generic[Frame]):
    """Only a `UserError` from the first connection ends the device; any other fault is retried.

    `last_frame` is what the display is left showing.
    """

    def __init__(self, connect: Callable[[], Driver[Frame]] | None, dark: Frame) -> None:
        self._connect = connect
        self.last_frame = dark
        self._driver: Driver[Frame] | None = None
        self._retry_at = -inf
        self._failing = False

    def __enter__(self) -> Self:
        if self._connect:
            with suppress(OSError):  # `show` tries again, and reports it
                self._driver = self._connect()
        return self

    def __exit__(self, *_exception: object) -> None:
        if self._driver:
            with suppress(*_FAULTS):
                self._driver.show(self.last_frame, -inf)
        self._disconnect()

    def show(self, frame: Frame, now: float, brightness: int = 100) -> None:
        if self._connect is None or now < self._retry_at:
            return
        try:
            self._driver = self._driver or self._connect()
            self._driver.show(frame, now, brightness)
        except _FAULTS as error:
            if not self._failing:
                log.warning("the display failed: %s. Setting it up again until it works", error)
            self._failing, self._retry_at = True, now + RETRY_SECONDS
            self._disconnect()
        else:
            if self._failing:
                log.info("the display works again")
            self._failing = False

    def _disconnect(self) -> None:
        driver, self._driver = self._driver, None
        if driver:
            with suppress(*_FAULTS):
                driver.close()
