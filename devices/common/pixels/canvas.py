"""A frame being drawn."""

from collections.abc import Iterable
from functools import lru_cache

from glowboard.devices.common.pixels.colors import BLACK, Frame, Rgb
from glowboard.devices.common.pixels.layout import Box, Panel

Bitmap = tuple[str, ...]


class Canvas:
    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        self.frame: Frame = [BLACK] * (panel.width * panel.height)

    def fill(self, pixels: Iterable[int], color: Rgb) -> None:
        frame = self.frame
        for pixel in pixels:
            frame[pixel] = color

    def stamp(self, bitmap: Bitmap, box: Box, color: Rgb) -> None:
        """Draw a bitmap that fits the box in its middle, as large as it will go."""
        origin = box.top * self.panel.width + box.left
        offsets = bitmap_offsets(bitmap, box.width, box.height, self.panel.width)
        self.fill([origin + offset for offset in offsets], color)


def scale_in(bitmap: Bitmap, width: int, height: int) -> int:
    """How many times over a bitmap fits; 0 if it does not."""
    columns = max(map(len, bitmap), default=0)
    return max(0, min(width // columns, height // len(bitmap))) if columns else 0


@lru_cache(maxsize=256)
def bitmap_offsets(bitmap: Bitmap, width: int, height: int, stride: int) -> tuple[int, ...]:
    scale = scale_in(bitmap, width, height)
    left = (width - scale * max(map(len, bitmap))) // 2
    top = (height - scale * len(bitmap)) // 2
    return tuple(
        (top + y * scale + down) * stride + left + x * scale + across
        for y, row in enumerate(bitmap)
        for x, mark in enumerate(row)
        if mark == "#"
        for down in range(scale)
        for across in range(scale)
    )
