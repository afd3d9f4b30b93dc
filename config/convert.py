"""From plain values to a settings type, with messages that a person can act on."""

import difflib
import json
import math
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec import inspect

from glowboard.config.reader import SettingsError

T = TypeVar("T")


class Place(NamedTuple):
    """A value's dotted key, and the folder that its relative paths start from."""

    key: str
    folder: Path
    secret: bool = False

    def below(self, name: str) -> "Place":
        return self._replace(key=f"{self.key}.{name}" if self.key else name)

    def mistake(self, problem: str) -> SettingsError:
        return SettingsError(f"{self.key}: {problem}" if self.key else problem)


def convert(value: object, kind: type[T], place: Place) -> T:
    converted: T = _convert(value, inspect.type_info(kind), place)
    return converted


def near_miss(word: str, known: Collection[str]) -> str:
    """A sentence that suggests the closest known word, or nothing."""
    spellings = {each.lower(): each for each in known}
    close = difflib.get_close_matches(word.lower(), spellings, n=1)
    return f" Did you mean '{spellings[close[0]]}'?" if close else ""


def expanded(path: str, place: Place) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise place.mistake(f"there is no home folder {Path(path).parts[0]}") from None


def tidy_keys(section: object, place: Place) -> dict[str, Any]:
    """A section with its keys in lower case, and underscores for hyphens."""
    if not isinstance(section, Mapping):
        raise place.mistake(f"must be a section, written [{place.key}]")
    tidy: dict[str, Any] = {}
    for key, value in section.items():
        name = key.strip().lower().replace("-", "_")
        if name in tidy:
            # [Devices.lcd] beside [devices.web] is one section, not a repeat.
            sections = isinstance(value, dict) and isinstance(tidy[name], dict)
            if not sections or tidy[name].keys() & value.keys():
                raise place.below(name).mistake("is given twice")
            value = tidy[name] | value
        tidy[name] = value
    return tidy


def _convert(value: Any, kind: inspect.Type, place: Place) -> Any:
    allowed = _allowed(kind)
    while isinstance(kind, inspect.Metadata):
        place = place._replace(secret=place.secret or "secret" in (kind.extra or {}))
        kind = kind.type
    match kind:
        case inspect.AnyType():
            return value
        case inspect.StructType():
            return _struct(tidy_keys(value, place), kind, place)
        case inspect.UnionType():
            return _union(value, kind, place)
        case inspect.CustomType():
            return _custom(value, kind.cls, place)
        case inspect.DictType() if isinstance(value, Mapping):
            return {
                key: _convert(each, kind.value_type, place.below(key))
                for key, each in value.items()
            }
        case inspect.TupleType() if isinstance(value, list) and len(value) == len(kind.item_types):
            pairs = zip(value, kind.item_types, strict=True)
            return tuple(_convert(each, item_type, place) for each, item_type in pairs)
        case inspect.VarTupleType() | inspect.ListType():
            listed = value if isinstance(value, list) else [value]
            if _within(len(listed), kind.min_length, kind.max_length):
                items = [_convert(each, kind.item_type, place) for each in listed]
                return items if isinstance(kind, inspect.ListType) else tuple(items)
    if (scalar := _scalar(value, kind)) is not None:
        return scalar
    raise _not_allowed(value, allowed, kind, place)


def _struct(section: dict[str, Any], kind: inspect.StructType, place: Place) -> Any:
    fields = {field.encode_name: field for field in kind.fields}
    for key in section:
        if key not in fields:
            known = f" The keys here are: {', '.join(fields)}." if fields else ""
            raise place.below(key).mistake(f"there is no such key.{near_miss(key, fields)}{known}")
    for key, field in fields.items():
        if field.required and key not in section:
            raise place.below(key).mistake(f"is missing: it must be {_allowed(field.type)}")
    values = {
        fields[key].name: _convert(value, fields[key].type, place.below(key))
        for key, value in section.items()
    }
    try:
        return kind.cls(**values)
    except ValueError as error:
        raise place.mistake(str(error)) from None


def _union(value: Any, kind: inspect.UnionType, place: Place) -> Any:
    options = [each for each in kind.types if not isinstance(each, inspect.NoneType)]
    if len(options) == 1:
        return _convert(value, options[0], place)
    # Text stays text where text is allowed, though it may look like a number.
    options.sort(key=lambda each: isinstance(each, inspect.StrType) != isinstance(value, str))
    for option in options:
        try:
            return _convert(value, option, place)
        except SettingsError:
            if isinstance(value, Mapping) and isinstance(option, inspect.StructType):
                raise
    raise _not_allowed(value, _allowed(kind), kind, place)


def _custom(value: Any, cls: Any, place: Place) -> Any:
    """A type of a part's own, such as a pin, checks and tidies the value when it is made."""
    if cls is object:
        return value
    if cls is Path:
        if not isinstance(value, str) or not value.strip() or "\0" in value:
            raise place.mistake("must be a path in quotes")
        return place.folder / expanded(value, place)
    try:
        return cls(value)
    except ValueError as error:
        raise place.mistake(str(error)) from None


def _scalar(value: Any, kind: inspect.Type) -> Any:
    word = str(value).strip().lower()
    match kind:
        case inspect.LiteralType():
            spelled = re.sub(r"[_ ]", "-", word)
            same = (each for each in kind.values if str(each).lower().replace("_", "-") == spelled)
            return next(same, None)
        case inspect.BoolType():
            return {"true": True, "false": False}.get(word)
        case inspect.StrType() if isinstance(value, str):
            fits = _within(len(value), kind.min_length, kind.max_length)
            return value if fits and re.search(kind.pattern or "", value) else None
        case inspect.IntType() | inspect.FloatType():
            return _number(word, kind)
    return None


def _number(word: str, kind: inspect.IntType | inspect.FloatType) -> float | None:
    try:
        number = int(word, 16) if word.startswith("0x") else float(word)
    except ValueError:
        return None
    if not math.isfinite(number) or not _within(number, kind.ge, kind.le):
        return None
    if (kind.gt is not None and number <= kind.gt) or (kind.lt is not None and number >= kind.lt):
        return None
    if isinstance(kind, inspect.FloatType):
        return float(number)
    return int(number) if number == int(number) else None


def _within(number: float, least: float | None, most: float | None) -> bool:
    return (least is None or number >= least) and (most is None or number <= most)


def _not_allowed(value: Any, allowed: str, kind: inspect.Type, place: Place) -> SettingsError:
    shown = "that" if place.secret else json.dumps(value, default=str, ensure_ascii=False)[:60]
    words = [str(each) for each in kind.values] if isinstance(kind, inspect.LiteralType) else []
    return place.mistake(f"must be {allowed}, not {shown}.{near_miss(str(value), words)}")


def _allowed(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return (kind.extra_json_schema or {}).get("description") or _allowed(kind.type)
        case inspect.UnionType():
            real = [each for each in kind.types if not isinstance(each, inspect.NoneType)]
            return " or ".join(map(_allowed, real))
        case inspect.LiteralType():
            return "one of " + ", ".join(json.dumps(each) for each in kind.values)
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType() | inspect.FloatType():
            bounds = {"from": kind.ge, "above": kind.gt, "up to": kind.le, "below": kind.lt}
            limits = [f"{word} {limit}" for word, limit in bounds.items() if limit is not None]
            whole = isinstance(kind, inspect.IntType)
            return " ".join(["a whole number" if whole else "a number", *limits])
        case inspect.StrType():
            return "text in quotes"
        case inspect.TupleType():
            return f"a list of {len(kind.item_types)}"
        case inspect.VarTupleType() | inspect.ListType():
            sizes = {"at least": kind.min_length, "at most": kind.max_length}
            limits = [f"{word} {size}" for word, size in sizes.items() if size is not None]
            return f"a list of {' and '.join(limits)}" if limits else "a list"
    return "a section of keys and values"
