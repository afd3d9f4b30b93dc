"""Buttons, keys and an encoder on the Pi's pins."""

import time
from contextlib import ExitStack
from itertools import combinations
from typing import Any

from glowboard.devices.buttons.contacts import Contacts, Control
from glowboard.devices.buttons.encoder import Encoder
from glowboard.devices.buttons.settings import ButtonSettings, Matrix
from glowboard.devices.common import pi
from glowboard.devices.common.pins import Pin
from glowboard.protocol.cells import cell_names

# A push lasts much longer than either interval. Polling speeds up while a button is down.
RESTING_POLL_SECONDS = 0.01
POLL_SECONDS = 0.002


class Wires:
    """The pins are claimed until `closing` closes."""

    def __init__(self, settings: ButtonSettings, closing: ExitStack) -> None:
        pull, edges = settings.pull, settings.edges_per_step
        self._down_level = pull == "down"
        self._lines = {each: _input(pin, pull, closing) for each, pin in settings.wired().items()}
        self._keypad = Keypad(settings.matrix, closing) if settings.matrix else None
        self._encoder = settings.encoder and Encoder(settings.encoder, pull, edges, closing)
        controls = [*self._lines, *(self._keypad.cells if self._keypad else ())]
        self._contacts = Contacts(controls, settings.debounce_seconds, settings.cooldown)
        self._contacts.read(self.down(), time.monotonic())

    def down(self) -> set[Control]:
        down = {each for each, line in self._lines.items() if line.value == self._down_level}
        return down | self._keypad.down() if self._keypad else down

    def read(self, at_once: bool = False) -> list[Control]:
        """Waits a moment, and returns what has fired."""
        pause = RESTING_POLL_SECONDS if self._contacts.is_resting else POLL_SECONDS
        steps = []
        if self._encoder:
            steps = self._encoder.steps(pause)
        else:
            time.sleep(pause)
        return steps + self._contacts.read(self.down(), time.monotonic(), at_once)


class Keypad:
    """A scanned matrix. At rest every row is low, so one look at the columns is enough.

    During a scan the other rows are inputs: were they high, two keys in one
    column would short two pins.
    """

    def __init__(self, matrix: Matrix, closing: ExitStack) -> None:
        self.cells = cell_names(len(matrix.columns), len(matrix.rows))
        self._columns = [_input(pin, "up", closing) for pin in matrix.columns]
        self._rows = [_input(pin, "up", closing) for pin in matrix.rows]
        self._pull = self._columns[0].pull
        self._down: set[Control] = set()
        closing.callback(self._release_rows)
        self._drive_rows()

    def down(self) -> set[Control]:
        rows = self._scan() if self._active_columns() else []
        # Three keys at the corners of a rectangle look like four, so ignore such a scan.
        if not any(len(one & other) > 1 for one, other in combinations(rows, 2)):
            width = len(self._columns)
            self._down = {self.cells[y * width + x] for y, row in enumerate(rows) for x in row}
        return self._down

    def _scan(self) -> list[set[int]]:
        self._release_rows()
        found = []
        for row in self._rows:
            row.switch_to_output(False)
            found.append(self._active_columns())
            row.switch_to_input(self._pull)
        self._drive_rows()
        return found

    def _active_columns(self) -> set[int]:
        return {x for x, column in enumerate(self._columns) if not column.value}

    def _drive_rows(self) -> None:
        for row in self._rows:
            row.switch_to_output(False)

    def _release_rows(self) -> None:
        for row in self._rows:
            row.switch_to_input(self._pull)


def _input(pin: Pin, pull: str, closing: ExitStack) -> Any:
    line = pi.open_pin(pin, closing)
    line.pull = getattr(pi.library("digitalio").Pull, pull.upper())
    return line
