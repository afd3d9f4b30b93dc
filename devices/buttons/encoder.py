"""A rotary encoder. The kernel queues its edges, so none is missed while this process is busy."""

from contextlib import ExitStack
from math import fmod

from glowboard.devices.buttons.contacts import Control
from glowboard.devices.common import pi
from glowboard.devices.common.pins import Pin

QUEUED_EDGES = 1024  # the most that the kernel allows

# Whether contacts A and B are open, at each stage of a clockwise turn from one click to the next.
_CYCLE = ((True, True), (False, True), (False, False), (True, False))


class Quadrature:
    """Counts edges into steps. A bounce is one edge forward and one back, so it cancels out.

    The count starts from the nearest click. Otherwise a knob that starts between two clicks would
    lose a step at every reversal.
    """

    def __init__(self, a: bool, b: bool, edges_per_step: int) -> None:
        self._levels = a, b
        self._edges_per_step = edges_per_step
        self._edges = int(fmod((0, 1, 2, -1)[_CYCLE.index((a, b))], edges_per_step))
        # A knob that starts with both contacts closed is usually between clicks, but some models
        # click there. Firing left steps at that position works for both kinds.
        self._left_at = -2 if self._edges == 2 else -edges_per_step

    def edge(self, on_a: bool, is_open: bool) -> Control | None:
        a, b = before = self._levels
        self._levels = (is_open, b) if on_a else (a, is_open)
        if self._levels != before:
            is_clockwise = _CYCLE[_CYCLE.index(self._levels) - 1] == before
            self._edges += 1 if is_clockwise else -1
        if self._left_at < self._edges < self._edges_per_step:
            return None
        is_right = self._edges > 0
        self._edges += -self._edges_per_step if is_right else self._edges_per_step
        return "right" if is_right else "left"


class Encoder:
    """Uses gpiod directly, since Blinka can only poll a pin."""

    def __init__(
        self, pins: tuple[Pin, Pin], pull: str, edges_per_step: int, closing: ExitStack
    ) -> None:
        gpiod = pi.library("gpiod")
        edges, is_high_when_open = gpiod.EdgeEvent.Type, pull == "up"
        self._a = pins[0].number
        self._opening = edges.RISING_EDGE if is_high_when_open else edges.FALLING_EDGE
        lines = tuple(pin.number for pin in pins)
        watched = gpiod.LineSettings(
            direction=gpiod.line.Direction.INPUT,
            edge_detection=gpiod.line.Edge.BOTH,
            bias=gpiod.line.Bias[f"PULL_{pull.upper()}"],
        )
        try:
            chip = gpiod.Chip(f"/dev/gpiochip{pi.board_pin(pins[0]).chip_index}")
            closing.callback(chip.close)
            self._request = chip.request_lines(
                {lines: watched}, consumer="glowboard", event_buffer_size=QUEUED_EDGES
            )
        except (OSError, RuntimeError) as error:
            raise pi.pin_fault(" or ".join(pins), error) from None
        closing.callback(self._request.release)
        open_value = gpiod.line.Value(int(is_high_when_open))
        a, b = (self._request.get_value(line) == open_value for line in lines)
        self._quadrature = Quadrature(a, b, edges_per_step)

    def steps(self, seconds: float) -> list[Control]:
        """Waits up to `seconds` for an edge."""
        if not self._request.wait_edge_events(seconds):
            return []
        steps = (
            self._quadrature.edge(edge.line_offset == self._a, edge.event_type == self._opening)
            for edge in self._request.read_edge_events(QUEUED_EDGES)
        )
        return [step for step in steps if step]
