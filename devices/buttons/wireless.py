"""Finding the clicks among a wireless button's MQTT messages."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf

from glowboard.devices.buttons.settings import ClickRule
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import decode


class Clicks:
    """One click may send several messages. Repeats are found by a counter, or else the cooldown."""

    def __init__(self, rule: ClickRule, cooldown: float) -> None:
        self._rule, self._cooldown = rule, cooldown
        self._values = _words(rule.values)
        self._where = list(_conditions(rule.where))
        self._counts: dict[str, object] = {}
        self._last: tuple[set[str], float] = set(), -inf

    def is_click(self, message: Message, now: float) -> bool:
        rule = self._rule
        body = decode(message.payload, object)
        found = self._fields(body) if rule.field else [message.payload.decode(errors="replace")]
        matched = self._values & _words(found)
        if count := _at(body, rule.counter.split(".")) if rule.counter else None:
            # The first count may be a repeat of a click from long ago.
            is_new = count != self._counts.get(message.topic, count)
            self._counts[message.topic] = count
        else:
            is_new = matched != self._last[0] or now - self._last[1] >= self._cooldown
        if message.retained or not (matched and is_new):
            return False
        self._last = matched, now
        return True

    def _fields(self, body: object) -> list[object]:
        """The field's values in the records that meet every `where` condition.

        A condition's path is looked up beside the field, or else from the top of the message.
        """
        *above, name = self._rule.field.split(".")
        return [
            value
            for parent in _at(body, above)
            for record in ([parent] if name.isdecimal() else _items(parent))
            if all(
                wanted & _words(_at(record, path) or _at(body, path))
                for path, wanted in self._where
            )
            for value in _at(record, [name])
        ]


def _at(body: object, path: Sequence[str]) -> list[object]:
    """The values at a path. In a list, a number is an index, and a name is sought in every item."""
    found = [body]
    for key in path:
        found = [child for parent in found for child in _children(parent, key)]
    return [each for each in found if each is not None]


def _children(parent: object, key: str) -> list[object]:
    if isinstance(parent, list) and key.isdecimal():
        return parent[int(key) : int(key) + 1]
    return [each.get(key) for each in _items(parent) if isinstance(each, dict)]


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _words(values: Sequence[object]) -> set[str]:
    return {str(each).strip().casefold() for each in values if isinstance(each, str | int | float)}


def _conditions(where: Mapping[str, object]) -> Iterator[tuple[list[str], set[str]]]:
    """Flatten `where` into paths and values: TOML reads an unquoted dotted key as nested tables."""
    for key, wanted in where.items():
        if isinstance(wanted, Mapping):
            yield from ((key.split(".") + path, words) for path, words in _conditions(wanted))
        else:
            yield key.split("."), _words(_items(wanted))
