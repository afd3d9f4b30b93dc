"""The sensors as a running device."""

import logging
import time
from contextlib import ExitStack
from math import inf

from glowboard.devices.common import pi
from glowboard.devices.common.session import Session
from glowboard.devices.sensors.settings import SensorSettings
from glowboard.devices.sensors.switches import Switches
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.inputs import Sense
from glowboard.protocol.state import State

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


class Reporter:
    """Decides when to send a reading: on each change, and again if the table's state lacks it."""

    def __init__(self, device: str, size: tuple[int, int]) -> None:
        self._device, self._size = device, size
        self._sent: Sense | None = None
        self._sent_at = -inf
        self._seen: tuple[State, frozenset[str]] | None = None

    def due(self, state: State, occupied: frozenset[str], now: float) -> Sense | None:
        """A smaller game is played in the corner at a1, and what stands outside it is ignored."""
        if self._seen and self._seen[0] is state and self._seen[1] == occupied:
            return None
        width, height = size = state.board.width, state.board.height
        message = Sense(tuple(sorted(occupied & cell_indices(*size).keys())), size)
        heard = state.sensed
        is_known = heard and (heard.device != self._device or heard.occupied == message.occupied)
        if width > self._size[0] or height > self._size[1] or (message == self._sent and is_known):
            self._seen = state, occupied
            return None
        if message == self._sent and now < self._sent_at + RETRY_SECONDS:
            return None
        # Resend only once per state: if no new state follows, the engine has refused the reading.
        self._seen = (state, occupied) if message == self._sent else None
        self._sent, self._sent_at = message, now
        return message


def run(settings: SensorSettings, session: Session) -> None:
    size = settings.width, settings.height
    reporter, has_worked = Reporter(session.id, size), False
    session.announce(senses=size)
    while session.running:
        try:
            with ExitStack() as closing:
                switches = Switches(settings, closing)
                if has_worked:
                    log.info("the sensors answer again")
                has_worked = True
                _serve(switches, reporter, session)
        except OSError as error:
            log.warning("cannot read the sensors: %s", error)
            session.send(Sense(None))
        except pi.Unavailable:
            if not has_worked:
                raise
        session.wait(RETRY_SECONDS)


def _serve(switches: Switches, reporter: Reporter, session: Session) -> None:
    while session.wait(switches.pause):
        occupied, state = switches.read(), session.view().live
        if state and (message := reporter.due(state, occupied, time.monotonic())):
            session.send(message)
