"""Pin names in the settings."""

import re
from typing import Self

HIGHEST_PIN = 27
_ALIASES = {"SDA": 2, "SCL": 3, "CE1": 7, "CE0": 8, "MISO": 9, "MOSI": 10, "SCK": 11, "SCLK": 11}


class Pin(str):
    """A Blinka pin name. `18`, `"GPIO18"` and `"d18"` all become `"D18"`.

    >>> Pin("GPIO18")
    'D18'
    """

    def __new__(cls, value: object) -> Self:
        text = str(value).strip().upper()
        digits = re.fullmatch(r"(?:D|GPIO|BCM)?[ _]?([0-9]{1,2})", text)
        number = int(digits[1]) if digits else _ALIASES.get(text)
        if number is None or number > HIGHEST_PIN:
            raise ValueError(
                f'{value!r} is not a pin: give its GPIO number, "D0" to "D{HIGHEST_PIN}", '
                "not its place on the header"
            )
        return super().__new__(cls, f"D{number}")

    @property
    def number(self) -> int:
        return int(self[1:])
