"""Finding the clicks among a wireless button's MQTT messages."""

from math import inf

from glowboard.devices.buttons.settings import ClickRule
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import decode


class Clicks:
    """One click may bring several messages: a counter tells them apart, or else the cooldown."""

    def __init__(self, rule: ClickRule, cooldown: float) -> None:
        self._rule, self._cooldown = rule, cooldown
        self._counts: dict[str, object] = {}
        self._clicked_at = -inf

    def is_click(self, message: Message, now: float) -> bool:
        rule = self._rule
        body = decode(message.payload, object)
        value = _at(body, rule.field) if rule.field else message.payload.decode(errors="replace")
        count = _at(body, rule.counter) if rule.counter else None
        if count is None:
            is_new = now - self._clicked_at >= self._cooldown
        else:
            is_new = count != self._counts.get(message.topic)
            self._counts[message.topic] = count
        matches = value is not None and str(value).strip().casefold() == rule.value.casefold()
        if message.retained or not (matches and is_new):
            return False
        self._clicked_at = now
        return True


def _at(body: object, path: str) -> object:
    for key in path.split("."):
        body = body.get(key) if isinstance(body, dict) else None
    return body
