"""A rotary encoder. The kernel queues its edges, so none is missed while this process is busy."""

from contextlib import ExitStack

from glowboard.devices.buttons.contacts import Control
from glowboard.devices.common import pi
from glowboard.devices.common.pins import Pin

QUEUED_EDGES = 1024  # the most that the kernel allows

# The levels of A and B through one clockwise cycle.
_CYCLE = ((True, True), (False, True), (False, False), (True, False))


class Quadrature:
    """Counts edges into steps. A bounce is one edge forward and one back, so it cancels out."""

    def __init__(self, a: bool, b: bool, edges_per_step: int) -> None:
        self._levels = a, b
        self._edges_per_step = edges_per_step
        self._edges = 0

    def edge(self, on_a: bool, level: bool) -> Control | None:
        a, b = before = self._levels
        self._levels = (level, b) if on_a else (a, level)
        if self._levels != before:
            is_clockwise = _CYCLE[_CYCLE.index(self._levels) - 1] == before
            self._edges += 1 if is_clockwise else -1
        if abs(self._edges) < self._edges_per_step:
            return None
        edges, self._edges = self._edges, 0
        return "right" if edges > 0 else "left"


class Encoder:
    """Uses gpiod itself, since Blinka can only poll a pin."""

    def __init__(
        self, pins: tuple[Pin, Pin], pull: str, edges_per_step: int, closing: ExitStack
    ) -> None:
        gpiod = pi.library("gpiod")
        self._a, self._rising = pins[0].number, gpiod.EdgeEvent.Type.RISING_EDGE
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
        a, b = (self._request.get_value(line) == gpiod.line.Value.ACTIVE for line in lines)
        self._quadrature = Quadrature(a, b, edges_per_step)

    def steps(self, seconds: float) -> list[Control]:
        """Waits up to `seconds` for an edge."""
        if not self._request.wait_edge_events(seconds):
            return []
        steps = (
            self._quadrature.edge(edge.line_offset == self._a, edge.event_type == self._rising)
            for edge in self._request.read_edge_events(QUEUED_EDGES)
        )
        return [step for step in steps if step]
