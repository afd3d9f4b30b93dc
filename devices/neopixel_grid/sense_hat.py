"""A Sense HAT's 8×8 panel as the grid, through the kernel's framebuffer."""

import os
import struct
from collections.abc import Sequence
from pathlib import Path

from glowboard.devices.common import pi
from glowboard.devices.common.pixels.power import Levels

FULL_LEVEL = 31
_NAME = "RPi-Sense FB"
# The level that the kernel's rpisense-fb gives an LED for each five-bit value.
_KERNEL_GAMMA = (
    *(0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7),
    *(8, 9, 10, 11, 12, 14, 15, 17, 18, 20, 21, 23, 25, 27, 29, 31),
)
# Levels have had the grid's own gamma already, so the kernel's is undone.
_VALUES = [
    min((abs(given - level), value) for value, given in enumerate(_KERNEL_GAMMA))[1]
    for level in range(FULL_LEVEL + 1)
]


def find() -> Path:
    """The Sense HAT's /dev/fb device, whose number depends on which screens are plugged in."""
    for name in sorted(pi.ROOT.glob("sys/class/graphics/fb*/name")):
        if name.read_text().strip() == _NAME:
            node = pi.ROOT / "dev" / name.parent.name
            if node.exists() and not os.access(node, os.W_OK):
                raise pi.Unavailable("this user may not use the Sense HAT", pi.join_group("video"))
            if node.exists():
                return node
    raise pi.Unavailable(
        "there is no Sense HAT",
        "Switch off, and press it onto all 40 pins. If it is there, add dtoverlay=rpi-sense to "
        "/boot/firmware/config.txt and reboot. A container must be given its /dev/fb device",
    )


class SenseHat:
    """Each pixel is 16 bits of RGB565, of which the kernel drops the lowest bit of green."""

    def __init__(self) -> None:
        self._file = os.open(find(), os.O_WRONLY)
        self._shown = b""

    def send(self, levels: Sequence[Levels]) -> None:
        pixels = [_VALUES[r] << 11 | _VALUES[g] << 6 | _VALUES[b] for r, g, b in levels]
        # Each write keeps the I2C bus busy for 193 bytes.
        if (data := struct.pack("=64H", *pixels)) != self._shown:
            os.pwrite(self._file, data, 0)
            self._shown = data

    def close(self) -> None:
        os.close(self._file)
