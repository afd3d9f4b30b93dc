"""Converts the values that people type to a settings type, and explains their mistakes.

This module normalises: letter case, a number in quotes, one value where a list is expected.
msgspec then converts and checks the constraints, and its errors are put in plain words here.
"""

import json
import math
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect

from glowboard.config.reader import SettingsError

T = TypeVar("T")

_REFUSED = object()  # stands in for a value that no type may accept
_DESCRIPTIONS: dict[type, str] = {
    inspect.DateType: "a date such as 2030-01-31",
    inspect.TimeType: "a time such as 21:30:00",
    inspect.DateTimeType: "a date and time such as 2030-01-31T21:30:00",
    inspect.TimeDeltaType: 'a duration such as "PT90S"',
    inspect.DecimalType: "a number",
    inspect.UUIDType: "a UUID in quotes",
    inspect.BytesType: "base64 text in quotes",
    inspect.NamedTupleType: "a list",
}


class Place(NamedTuple):
    """A value's dotted key, and the folder that its relative paths start from.

    `top_keys` belong above every section. Typed below a header, TOML puts them in that section.
    """

    key: str
    folder: Path
    secret: bool = False
    top_keys: Collection[str] = ()

    def below(self, name: str) -> "Place":
        return self._replace(key=f"{self.key}.{name}" if self.key else name)

    def mistake(self, problem: str) -> SettingsError:
        return SettingsError(f"{self.key}: {problem}" if self.key else problem)


def convert(value: object, annotation: type[T], place: Place) -> T:
    kind = inspect.type_info(annotation)
    normal = _normalised(value, kind, place)
    try:
        return msgspec.convert(normal, annotation)
    except msgspec.ValidationError as error:
        path = str(error).partition(" - at `$")[2]
    if path.startswith("[...]") and isinstance(value, Mapping) and len(value) > 1:
        # msgspec does not say which key was wrong, so try them one at a time.
        for key, each in value.items():
            convert({key: each}, annotation, place)
    raise _explain(value, kind, place, re.findall(r"\[[^]]*\]|\.\w+", path))


def near_miss(word: str, known: Collection[str]) -> str:
    """A sentence that suggests the closest known word, or nothing."""
    import difflib  # Imported late, since it is needed only for a mistake.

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


def _normalised(value: Any, kind: inspect.Type, place: Place) -> Any:
    """The value as msgspec expects it. What is not recognised is left for msgspec to judge."""
    normal = _recognised(value, kind, place)
    if normal is not None:
        return normal
    # msgspec would accept nan and inf as numbers.
    return _REFUSED if isinstance(value, float) and not math.isfinite(value) else value


def _recognised(value: Any, kind: inspect.Type, place: Place) -> Any:
    kind, place = _unwrapped(kind, place)
    word = str(value).strip().lower()
    match kind:
        case inspect.AnyType():
            return value
        case inspect.StrType() if isinstance(value, str):
            return value
        case inspect.BoolType():
            return {"true": True, "false": False}.get(word)
        case inspect.IntType() | inspect.FloatType():
            return _number(word, whole=isinstance(kind, inspect.IntType))
        case inspect.LiteralType() | inspect.EnumType():
            same = (each for each in _choices(kind) if _spelling(each) == _spelling(word))
            return next(same, None)
        case inspect.CustomType():
            return _custom(value, kind.cls, place)
        case inspect.UnionType():
            return _union(value, kind, place)
        case inspect.StructType():
            return _struct(_checked_keys(value, kind.fields, place), kind.cls, place)
        case inspect.DataclassType() | inspect.TypedDictType():
            kinds = {field.encode_name: field.type for field in kind.fields}
            section = _checked_keys(value, kind.fields, place)
            return {k: _normalised(v, kinds[k], place.below(k)) for k, v in section.items()}
        case inspect.DictType() if isinstance(value, Mapping):
            return {k: _normalised(v, kind.value_type, place.below(k)) for k, v in value.items()}
        case inspect.TupleType() if isinstance(value, list) and len(value) == len(kind.item_types):
            pairs = zip(value, kind.item_types, strict=True)
            return [_normalised(each, item_type, place) for each, item_type in pairs]
        case inspect.CollectionType():
            return [_normalised(each, kind.item_type, place) for each in _as_list(value)]
    return None


def _unwrapped(kind: inspect.Type, place: Place) -> tuple[inspect.Type, Place]:
    """The type without its metadata or its `| None`, which TOML cannot write."""
    if isinstance(kind, inspect.Metadata):
        secret = place.secret or "secret" in (kind.extra or {})
        return _unwrapped(kind.type, place._replace(secret=secret))
    if isinstance(kind, inspect.UnionType) and len(options := _options(kind)) == 1:
        return _unwrapped(options[0], place)
    return kind, place


def _options(kind: inspect.UnionType) -> list[inspect.Type]:
    return [each for each in kind.types if not isinstance(each, inspect.NoneType)]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _checked_keys(value: Any, fields: Sequence[inspect.Field], place: Place) -> dict[str, Any]:
    section, known = tidy_keys(value, place), [field.encode_name for field in fields]
    for key in section:
        if key not in known and key in place.top_keys:
            raise place.below(key).mistake("it belongs at the top of the file, above any [section]")
        if key not in known:
            listed = f" The keys here are: {', '.join(known)}." if known else ""
            raise place.below(key).mistake(f"there is no such key.{near_miss(key, known)}{listed}")
    for field in fields:
        if field.required and field.encode_name not in section:
            problem = f"is missing: it must be {_allowed(field.type)}"
            raise place.below(field.encode_name).mistake(problem)
    return section


def _struct(section: dict[str, Any], cls: Any, place: Place) -> Any:
    """Convert one field at a time, so that a mistake is reported under its own key."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(cls)}
    values = {
        fields[key].name: convert(value, fields[key].type, place.below(key))
        for key, value in section.items()
    }
    for field in fields.values():
        # A default of `Path()` means what "." means when it is typed: the settings file's folder.
        if field.default == Path():
            values.setdefault(field.name, place.folder)
    try:
        return cls(**values)
    except ValueError as error:
        raise place.mistake(str(error)) from None


def _union(value: Any, kind: inspect.UnionType, place: Place) -> Any:
    options = _options(kind)
    if sum(isinstance(each, inspect.StructType) for each in options) > 1:
        return None  # msgspec chooses among structs by their tag
    # Text stays text where text is allowed, though it may look like a number.
    options.sort(key=lambda each: isinstance(each, inspect.StrType) != isinstance(value, str))
    for option in options:
        try:
            if (normal := _recognised(value, option, place)) is not None:
                return normal
        except SettingsError:
            if isinstance(value, Mapping):
                raise
    return None


def _custom(value: Any, cls: Any, place: Place) -> Any:
    """A type that msgspec does not know, such as a pin, checks the value in its constructor."""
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


def _choices(kind: inspect.Type) -> Sequence[object]:
    if isinstance(kind, inspect.EnumType):
        return [member.value for member in kind.cls]
    return kind.values if isinstance(kind, inspect.LiteralType) else ()


def _spelling(choice: object) -> str:
    return re.sub(r"[_ ]", "-", str(choice).lower())


def _number(word: str, *, whole: bool) -> float | None:
    with suppress(ValueError):
        return int(word, 16 if word.startswith("0x") else 10)
    with suppress(ValueError):
        number = float(word)
        if number.is_integer():
            return int(number)
        if math.isfinite(number) and not whole:
            return number
    return None


def _explain(value: Any, kind: inspect.Type, place: Place, path: Sequence[str]) -> SettingsError:
    """Say what is allowed at the end of msgspec's path, whose steps are like `[0]` or `.name`."""
    inner, place = _unwrapped(kind, place)
    step, rest = path[0].strip("[].") if path else None, path[1:]
    match inner:
        case inspect.CollectionType() if step:
            return _explain(_as_list(value)[int(step)], inner.item_type, place, rest)
        case inspect.TupleType() if step:
            return _explain(value[int(step)], inner.item_types[int(step)], place, rest)
        case inspect.DictType() if path and len(value) == 1:
            ((key, each),) = value.items()
            return _explain(each, inner.value_type, place.below(key), rest)
        case inspect.DataclassType() | inspect.TypedDictType() if step:
            for field in inner.fields:
                if field.encode_name == step:
                    each = tidy_keys(value, place)[step]
                    return _explain(each, field.type, place.below(step), rest)
    shown = "that" if place.secret else json.dumps(value, default=str, ensure_ascii=False)[:60]
    advice = near_miss(str(value), [str(each) for each in _choices(inner)])
    return place.mistake(f"must be {_allowed(kind)}, not {shown}.{advice}")


def _allowed(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return (kind.extra_json_schema or {}).get("description") or _allowed(kind.type)
        case inspect.UnionType():
            return " or ".join(map(_allowed, _options(kind)))
        case inspect.LiteralType() | inspect.EnumType():
            return "one of " + ", ".join(map(json.dumps, _choices(kind)))
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType() | inspect.FloatType():
            bounds = {"from": kind.ge, "above": kind.gt, "up to": kind.le, "below": kind.lt}
            bounds["in steps of"] = kind.multiple_of
            limits = [f"{word} {limit}" for word, limit in bounds.items() if limit is not None]
            whole = isinstance(kind, inspect.IntType)
            return " ".join(["a whole number" if whole else "a number", *limits])
        case inspect.StrType():
            return "text in quotes"
        case inspect.TupleType():
            return f"a list of {len(kind.item_types)}"
        case inspect.CollectionType():
            sizes = {"at least": kind.min_length, "at most": kind.max_length}
            limits = [f"{word} {size}" for word, size in sizes.items() if size is not None]
            return f"a list of {' and '.join(limits)}" if limits else "a list"
    return _DESCRIPTIONS.get(type(kind), "a section of keys and values")
