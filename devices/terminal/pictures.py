"""Pixels as text: each character is two pixels, one above the other."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

from rich.color import Color
from rich.style import Style
from rich.text import Text

from glowboard.protocol.messages import PixelMirror

_UNLIT = 14
_BLACK, _WHITE = b"\x00\x00\x00", b"\xff\xff\xff"


def grid_picture(mirror: PixelMirror, columns: int, rows: int) -> list[Text]:
    """The panel as large as it fits, at a whole scale unless it must shrink."""
    scale = min(columns / mirror.width, 2 * rows / mirror.height)
    scale = int(scale) or scale
    # An unlit LED is not quite black, so that the panel shows on a black terminal.
    rgb = bytes(max(level, _UNLIT) for level in mirror.rgb)

    def pixel(x: int, y: int) -> bytes:
        at = 3 * (min(int(y / scale), mirror.height - 1) * mirror.width + int(x / scale))
        return rgb[at : at + 3]

    return _picture(int(mirror.width * scale), int(mirror.height * scale), pixel)


@lru_cache(maxsize=1)
def qr_picture(text: str) -> list[Text]:
    import segno

    code = segno.make(text, error="L", micro=False, boost_error=False)
    dark = [list(row) for row in code.matrix_iter(border=2)]
    size = len(dark)
    return _picture(size, size, lambda x, y: _BLACK if y < size and dark[y][x] else _WHITE)


def _picture(width: int, height: int, pixel: Callable[[int, int], bytes]) -> list[Text]:
    lines = []
    for y in range(0, height, 2):
        line = Text()
        for (top, bottom), run in groupby((pixel(x, y), pixel(x, y + 1)) for x in range(width)):
            # Some fonts leave a seam around a half block, so use one only where it is needed.
            line.append((" " if top == bottom else "▀") * len(list(run)), _style(top, bottom))
        lines.append(line)
    return lines


@lru_cache(maxsize=4096)
def _style(top: bytes, bottom: bytes) -> Style:
    return Style.from_color(Color.from_rgb(*top), Color.from_rgb(*bottom))
