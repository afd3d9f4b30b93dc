"""The `[devices.max7219]` section."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from glowboard.devices.common import pi
from glowboard.devices.common.pins import Pin
from glowboard.devices.common.rotation import Rotation


class MatrixSettings(Struct, frozen=True):
    driver: Literal["virtual", "spi"] = "virtual"
    cs: Pin = Pin(4)
    intensity: Annotated[int, Meta(ge=0, le=15)] = 3
    rotation: Rotation = 0
    flip: bool = False
    mirror: bool | None = None

    def __post_init__(self) -> None:
        if self.cs in pi.SPI_PINS.values():
            raise ValueError(
                f"cs cannot be {self.cs}: the kernel's SPI driver holds D7 to D11, CE0 and CE1 "
                'among them. Use an ordinary pin, such as "D4"'
            )

    def pins(self) -> dict[str, Pin]:
        return {"matrix CS": self.cs, **pi.SPI_PINS} if self.driver == "spi" else {}
