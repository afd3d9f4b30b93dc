"""Runs a display with a third-party driver, handing it Glowboard's own pictures or lines."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from glowboard.devices.common.session import Session
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import MAX_PANEL_SIDE

Frame = TypeVar("Frame")
Shown = TypeVar("Shown", contravariant=True)

COLUMNS, ROWS = range(16, 41), (2, 4)


class _OwnDriver(Protocol[Shown]):
    def show(self, shown: Shown, /) -> None: ...

    def close(self) -> None: ...


PixelDriver = _OwnDriver[list[list[tuple[int, ...]]]]
TextDriver = _OwnDriver[Sequence[str]]


def serve_pixels(
    session: Session,
    connect: Callable[[], PixelDriver],
    width: int,
    height: int,
    *,
    brightness: float = 0.3,
    gamma: float = 2.2,
    max_milliamps: int = 850,
    mirror: bool = False,
) -> None:
    """Hand each new frame to the driver, as rows of (red, green, blue) from 0 to 255.

    >>> def run(settings, session):
    ...     serve_pixels(session, MyPanel, width=16, height=16)
    """
    # Every process imports this module, and few of them draw.
    from glowboard.devices.common.display import serve
    from glowboard.devices.common.pixels import colors, display, layout, power

    if not 1 <= min(width, height) <= max(width, height) <= MAX_PANEL_SIDE:
        raise UserError(f"a panel is 1 to {MAX_PANEL_SIDE} pixels each way, not {width}x{height}")
    if not (0 <= brightness <= 1 and 1 <= gamma <= 3 and max_milliamps >= 0):
        raise UserError("brightness is 0 to 1, gamma is 1 to 3, and max_milliamps is 0 or more")
    if 0 < max_milliamps < (least := power.least_milliamps(width * height)):
        raise UserError(f"{width * height} LEDs need a max_milliamps of {least} or more, or 0")
    light = power.Light(gamma, brightness, max_milliamps)
    dimmer = power.Dimmer(light, tuple(range(width * height)))

    def rows(frame: colors.Frame, percent: int) -> list[list[tuple[int, ...]]]:
        levels = dimmer.levels(frame, percent)
        return [levels[start : start + width] for start in range(0, len(levels), width)]

    panel = layout.Panel(width, height)
    serve(display.pixel_display(panel, lambda: _OnChange(connect(), rows), mirror), session)


def serve_text(
    session: Session,
    connect: Callable[[], TextDriver],
    columns: int = 16,
    rows: int = 2,
    *,
    mirror: bool = False,
) -> None:
    """Hand each new set of lines to the driver: `rows` strings of `columns` ASCII characters.

    >>> def run(settings, session):
    ...     serve_text(session, MyDisplay, columns=20, rows=4)
    """
    from glowboard.devices.common.display import serve
    from glowboard.devices.common.text.display import text_display

    if columns not in COLUMNS or rows not in ROWS:
        raise UserError(f"a text display is 16 to 40 columns by 2 or 4 rows, not {columns}x{rows}")

    def as_they_are(lines: Sequence[str], _percent: int) -> Sequence[str]:
        return lines

    serve(text_display(columns, rows, lambda: _OnChange(connect(), as_they_are), mirror), session)


Handed = TypeVar("Handed")


class _OnChange(Generic[Frame, Handed]):
    def __init__(self, driver: _OwnDriver[Handed], prepare: Callable[[Frame, int], Handed]) -> None:
        self._driver, self._prepare = driver, prepare
        self._shown: tuple[Frame, int] | None = None

    def show(self, frame: Frame, now: float, brightness: int = 100) -> None:
        if (frame, brightness) != self._shown:
            self._driver.show(self._prepare(frame, brightness))
            self._shown = frame, brightness

    def close(self) -> None:
        self._driver.close()
