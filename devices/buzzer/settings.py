"""The `[devices.buzzer]` section."""

from typing import Literal

from msgspec import Struct

from glowboard.devices.common.pins import Pin

Sound = Literal["click", "move", "refusal", "draw", "win"]


class BuzzerSettings(Struct, frozen=True):
    """A `passive` buzzer plays any pitch. An `active` one has its own, so only rhythms differ."""

    driver: Literal["virtual", "passive", "active"] = "virtual"
    pin: Pin = Pin(4)
    active_low: bool = False
    sounds: tuple[Sound, ...] = ("click", "move", "refusal", "draw", "win")

    def pins(self) -> dict[str, Pin]:
        return {} if self.driver == "virtual" else {"buzzer": self.pin}
