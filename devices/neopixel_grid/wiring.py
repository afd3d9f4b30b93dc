"""Which pixel of the picture each LED along the strip shows."""

from typing import NamedTuple

from glowboard.devices.common.pixels.layout import Panel
from glowboard.devices.common.rotation import rotate
from glowboard.devices.neopixel_grid.settings import NO_LED, Corner, GridSettings, Leds

Rows = list[list[int]]


class Wiring(NamedTuple):
    """`sources` has a pixel's index for each LED, or `NO_LED` for one that stays dark."""

    panel: Panel
    sources: tuple[int, ...]


def wiring_of(settings: GridSettings) -> Wiring:
    rows = rotate(_leds(settings), settings.rotation)
    ring = settings.ring.leds
    margin = 1 if ring else 0
    panel = Panel(
        len(rows[0]) + 2 * margin,
        len(rows) + 2 * margin,
        "ring" if ring else "shared" if settings.border else "none",
    )
    pixel_of = {
        led: y * panel.width + x
        for y, row in enumerate(rows, margin)
        for x, leds in enumerate(row, margin)
        for led in leds
    }
    edge = panel.ring()
    pixel_of |= {led: edge[place * len(edge) // len(ring)] for place, led in enumerate(ring)}
    return Wiring(panel, tuple(pixel_of.get(led, NO_LED) for led in range(max(pixel_of) + 1)))


def _leds(settings: GridSettings) -> list[list[Leds]]:
    """The LEDs under each pixel."""
    group = settings.group
    return settings.map_rows() or [
        [tuple(range(place * group, (place + 1) * group)) for place in row]
        for row in _places(settings)
    ]


def _places(settings: GridSettings) -> Rows:
    if settings.driver in ("wled", "sense_hat"):  # these map pixels to LEDs themselves
        return _path(settings.width, settings.height, "top-left", False, False)
    tiles = settings.tiles
    width, height = settings.width // tiles.across, settings.height // tiles.down
    upright = _path(width, height, settings.start, settings.vertical, settings.serpentine)
    ways_up = upright, rotate(upright, 180) if tiles.turned else upright
    chain = _path(tiles.across, tiles.down, tiles.start, tiles.vertical, tiles.serpentine)
    run = tiles.down if tiles.vertical else tiles.across
    return [
        [tile * width * height + led for tile in tile_row for led in ways_up[tile // run % 2][y]]
        for tile_row in chain
        for y in range(height)
    ]


def _path(width: int, height: int, start: Corner, vertical: bool, serpentine: bool) -> Rows:
    """How far along a strip each place in a rectangle is."""

    def number(x: int, y: int) -> int:
        x = width - 1 - x if start.endswith("right") else x
        y = height - 1 - y if start.startswith("bottom") else y
        run, step, length = (x, y, height) if vertical else (y, x, width)
        return run * length + (length - 1 - step if serpentine and run % 2 else step)

    return [[number(x, y) for x in range(width)] for y in range(height)]
