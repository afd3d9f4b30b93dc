"""The `[devices.buttons]` section."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from glowboard.devices.common.device import TopicAccess
from glowboard.devices.common.pins import Pin
from glowboard.protocol.inputs import BUTTONS, Button

_COOLDOWN_SECONDS = {"gpio": 0.05, "mqtt": 0.15}


class ClickRule(Struct, frozen=True):
    """Which messages are a click. `field` and `counter` are dotted paths into their JSON."""

    topic: str = ""
    field: str = ""
    value: str = ""
    counter: str = "event_cnt"

    def __post_init__(self) -> None:
        levels = self.topic.split("/")
        misplaced = any(each != "+" and {"+", "#"} & set(each) for each in levels)
        if not self.topic or misplaced or "\0" in self.topic:
            raise ValueError("a match needs the button's topic, in which + may stand for one level")
        if not self.value:
            raise ValueError('a match needs the value that means a click, such as "single"')


class ClickRules(Struct, frozen=True):
    left: ClickRule | None = None
    right: ClickRule | None = None
    ok: ClickRule | None = None
    menu: ClickRule | None = None
    up: ClickRule | None = None
    down: ClickRule | None = None

    def given(self) -> dict[Button, ClickRule]:
        return {button: rule for button in BUTTONS if (rule := getattr(self, button))}


class ButtonSettings(Struct, frozen=True):
    driver: Literal["gpio", "mqtt"] = "gpio"
    left: Pin | None = None
    right: Pin = Pin(6)
    ok: Pin = Pin(13)
    pull: Literal["up", "down"] = "up"
    debounce_seconds: Annotated[float, Meta(ge=0, le=0.2)] = 0.01
    cooldown_seconds: Annotated[float, Meta(ge=0, le=5)] | None = None
    match: ClickRules = ClickRules()

    def __post_init__(self) -> None:
        if self.driver == "mqtt" and not self.match.given():
            raise ValueError(
                'driver = "mqtt" needs a match, such as '
                'match.ok = { topic = "zigbee2mqtt/button", field = "action", value = "single" }'
            )
        if self.driver == "gpio" and self.match.given():
            raise ValueError('match is for wireless buttons: add driver = "mqtt"')

    @property
    def cooldown(self) -> float:
        given = self.cooldown_seconds
        return _COOLDOWN_SECONDS[self.driver] if given is None else given

    def wired(self) -> dict[Button, Pin]:
        pins: dict[Button, Pin | None] = {"left": self.left, "right": self.right, "ok": self.ok}
        return {button: pin for button, pin in pins.items() if pin and self.driver == "gpio"}

    def outside_topics(self) -> dict[str, TopicAccess]:
        return {rule.topic: "read" for rule in self.match.given().values()}

    def pins(self) -> dict[str, Pin]:
        return {f"{button} button": pin for button, pin in self.wired().items()}
