"""The wiring test: a picture that looks right only when the settings match the panel."""

from glowboard.devices.common.pixels.canvas import Canvas
from glowboard.devices.common.pixels.colors import BLUE, FAINT, GREEN, RED, WHITE, Frame, dim
from glowboard.devices.common.pixels.layout import Box
from glowboard.devices.neopixel_grid.settings import NO_LED
from glowboard.devices.neopixel_grid.wiring import Wiring

LEGEND = """\
The grid takes turns between two pictures.

1. A red top left corner, a green top row and a blue left column. The other LEDs are dim.
     The odd corner is elsewhere      set `start` to that corner (or turn it with `rotation`)
     The row and column are swapped   flip `vertical`
     The column zigzags               flip `serpentine`
     The lines are slanted            check `width`, `height` and `tiles`
     Red and green are swapped        swap R and G in `order`, and likewise for blue
     Colours change along a line      add or drop the W in `order`: only some strips have white
2. The first LED on the strip is white, and a dot runs from it in the strip's direction.

Nothing lit: check the 5 V supply, the shared ground, and that the data goes to DIN."""


def frames(wiring: Wiring) -> list[Frame]:
    panel, room = wiring.panel, wiring.panel.whole
    axes = Canvas(panel)
    axes.fill(range(len(axes.frame)), FAINT)
    axes.fill(panel.pixels(Box(room.left, room.top, room.width, 1)), dim(GREEN, 0.7))
    axes.fill(panel.pixels(Box(room.left, room.top, 1, room.height)), dim(BLUE, 0.7))
    axes.fill(panel.pixels(room)[:1], RED)
    along = [pixel for pixel in wiring.sources if pixel != NO_LED]
    walk = []
    for pixel in along[: room.width + 4]:
        canvas = Canvas(panel)
        canvas.frame[pixel] = dim(WHITE, 0.5)
        canvas.frame[along[0]] = WHITE
        walk.append(canvas.frame)
    return [axes.frame] * 15 + walk
