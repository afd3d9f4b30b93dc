"""Rows of characters as a `Display`."""

from collections.abc import Callable
from functools import partial

from glowboard.devices.common.display import Display
from glowboard.devices.common.output import Driver
from glowboard.devices.common.text.render import Lines, render, unplug_lines
from glowboard.protocol.messages import TextMirror

FRAMES_A_SECOND = 10


def text_display(
    columns: int,
    rows: int,
    connect: Callable[[], Driver[Lines]] | None = None,
    mirrored: bool | None = None,
) -> Display[Lines]:
    return Display(
        draw=partial(render, columns, rows),
        dark=(" " * columns,) * rows,
        frames_a_second=FRAMES_A_SECOND,
        connect=connect,
        mirror=lambda lines, _scene: TextMirror(lines),
        mirrored=mirrored,
        shutdown_frame=unplug_lines(columns, rows),
    )
