"""Settings as plain values that are safe to print."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from msgspec import Struct, inspect

MASK = "***"


def masked(value: Any, secret: object = None) -> Any:
    """A field marked `Meta(extra={"secret": True})` is hidden.

    In place of True, a function gives the printable form of each of the field's values.
    """
    if isinstance(value, Struct) or is_dataclass(value):
        kind = inspect.type_info(type(value))
        assert isinstance(kind, inspect.StructType | inspect.DataclassType)
        return {
            field.encode_name: masked(getattr(value, field.name), _secret_mark(field.type))
            for field in kind.fields
        }
    if isinstance(value, Mapping):
        return {key: masked(each, secret) for key, each in value.items()}
    if isinstance(value, tuple | list | set | frozenset):
        return [masked(each, secret) for each in value]
    if secret and value is not None:
        return secret(value) if callable(secret) else MASK
    if isinstance(value, Enum):
        return value.value
    return str(value) if isinstance(value, Path) else value


def _secret_mark(kind: inspect.Type) -> object:
    if isinstance(kind, inspect.UnionType):
        return next(filter(None, map(_secret_mark, kind.types)), None)
    return (kind.extra or {}).get("secret") if isinstance(kind, inspect.Metadata) else None
