"""Settings as plain values that are safe to print."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct, inspect

MASK = "***"


def masked(value: Any, secret: object = None) -> Any:
    """A field marked `Meta(extra={"secret": True})` is hidden; with `"url"`, its password is."""
    if isinstance(value, Struct):
        kind = inspect.type_info(type(value))
        assert isinstance(kind, inspect.StructType)
        return {
            field.encode_name: masked(getattr(value, field.name), _secrecy(field.type))
            for field in kind.fields
        }
    if isinstance(value, Mapping):
        return {key: masked(each, secret) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [masked(each, secret) for each in value]
    if secret == "url" and isinstance(value, str):
        return ",".join(map(_without_password, re.split(r",(?=\s*\w+://)", value)))
    if secret and value is not None:
        return MASK
    return str(value) if isinstance(value, Path) else value


def _without_password(url: str) -> str:
    return re.sub(r"^(\s*\w+://)?+([^:]*):.*@", rf"\1\2:{MASK}@", url, flags=re.DOTALL)


def _secrecy(kind: inspect.Type) -> object:
    return (kind.extra or {}).get("secret") if isinstance(kind, inspect.Metadata) else None
