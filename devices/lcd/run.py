"""The LCD as a running device, and its wiring test."""

from functools import partial

from glowboard.devices.common.display import Display, serve, show_pattern
from glowboard.devices.common.session import Session
from glowboard.devices.lcd.hd44780 import Hd44780
from glowboard.devices.lcd.render import Lines, render
from glowboard.devices.lcd.settings import LcdSettings
from glowboard.protocol.messages import TextMirror

FRAMES_A_SECOND = 10
LEGEND = """\
Each row should read "[Row N", then dots, and end with "]" in the last column.
  The backlight is dark          check the power, the backpack's jumper and `backlight_inverted`
  Lit, but blank or all blocks   turn the contrast screw; then try the other I2C `driver`
  One row of blocks              no data arrives: check `driver`, or RS, E, and R/W to ground
  Wrong characters               check the order of `d4` to `d7`
  "]" is missing or misplaced    check `columns` and `rows`"""


def display_of(settings: LcdSettings) -> Display[Lines]:
    return Display(
        draw=partial(render, settings.columns, settings.rows),
        dark=(" " * settings.columns,) * settings.rows,
        frames_a_second=FRAMES_A_SECOND,
        connect=None if settings.driver == "virtual" else partial(Hd44780, settings),
        mirror=TextMirror,
        mirrored=settings.mirror,
    )


def run(settings: LcdSettings, session: Session) -> None:
    serve(display_of(settings), session)


def test(settings: LcdSettings, session: Session) -> None:
    print(LEGEND, flush=True)
    rows = (
        f"[Row {row + 1}".ljust(settings.columns - 1, ".") + "]" for row in range(settings.rows)
    )
    show_pattern(display_of(settings), [tuple(rows)], 1, session)
