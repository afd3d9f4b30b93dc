"""The `[devices.sensors]` section."""

from collections import Counter
from math import ceil
from typing import Annotated, Literal

from msgspec import Meta, Struct

from glowboard.devices.common import pi
from glowboard.devices.common.pins import Pin
from glowboard.protocol.cells import cell_names
from glowboard.protocol.state import Side

_FIRST_ADDRESS, _LAST_ADDRESS = 0x20, 0x27

Address = Annotated[int, Meta(ge=_FIRST_ADDRESS, le=_LAST_ADDRESS)]


class SensorSettings(Struct, frozen=True):
    """`cells` names the square on each input, in order; "" marks an unused input."""

    driver: Literal["mcp23017", "matrix", "74hc165"] = "mcp23017"
    width: Side = 8
    height: Side = 8
    rows: tuple[Pin, ...] = ()
    columns: tuple[Pin, ...] = ()
    addresses: tuple[Address, ...] = ()
    pin7: bool = False
    load: Pin = Pin(25)
    cells: tuple[str, ...] = ()
    occupied: Literal["low", "high"] = "low"
    debounce_seconds: Annotated[float, Meta(ge=0, le=0.5)] = 0.03

    def __post_init__(self) -> None:
        names, count = cell_names(self.width, self.height), len(self.inputs)
        for cell, times in Counter(filter(None, self.cells)).items():
            if cell not in names:
                raise ValueError(f"cells: there is no '{cell}' on {self.width}×{self.height}")
            if times > 1:
                raise ValueError(f"cells: {cell} is given twice")
        if self.driver != "matrix" and (self.rows or self.columns):
            raise ValueError('rows and columns are for driver = "matrix"')
        if self.driver != "mcp23017" and self.addresses:
            raise ValueError('addresses are for driver = "mcp23017"')
        if self.driver == "matrix" and len(self.rows) * len(self.columns) != count:
            raise ValueError(
                f"{len(self.rows)} rows and {len(self.columns)} columns do not make {count} "
                "switches: give a pin for each row from the top, and each column from the left"
            )
        if self.driver == "mcp23017":
            chips, needed = self.expanders, ceil(count / len(self.expander_bits))
            if not len(set(chips)) == len(chips) == needed:
                raise ValueError(
                    f"{count} switches need {needed} MCP23017s, each with an address of its own "
                    f"from 0x20 to 0x27. With pin7 = {str(self.pin7).lower()}, one reads "
                    f"{len(self.expander_bits)}"
                )

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.cells or cell_names(self.width, self.height)

    @property
    def expanders(self) -> tuple[int, ...]:
        needed = ceil(len(self.inputs) / len(self.expander_bits))
        return self.addresses or tuple(range(_FIRST_ADDRESS, _LAST_ADDRESS + 1)[:needed])

    @property
    def expander_bits(self) -> list[int]:
        """The bits used as inputs. GPA7 and GPB7 need `pin7`, since they can corrupt the bus."""
        return [bit for bit in range(16) if self.pin7 or bit % 8 != 7]

    def pins(self) -> dict[str, Pin]:
        if self.driver == "mcp23017":
            return pi.I2C_PINS
        if self.driver == "74hc165":
            bus = {"SPI MISO": Pin(9), "SPI SCLK": Pin(11)}
            idle = {"SPI MOSI (reserved)": Pin(10)}
            idle |= {purpose: pin for purpose, pin in pi.SPI_PINS.items() if "CE" in purpose}
            return {"sensors' load": self.load, **bus, **idle}
        return {
            f"sensor {kind} {number}": pin
            for kind, lines in (("row", self.rows), ("column", self.columns))
            for number, pin in enumerate(lines, 1)
        }
