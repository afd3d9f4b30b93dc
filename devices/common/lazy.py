"""Every process imports every device's settings, so the rest of a device loads on first use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy(package: str, path: str) -> Callable[..., Any]:
    """Stand in for the function `module.name` of a package."""
    module, name = path.split(".")
    return lambda *arguments: getattr(import_module(f"{package}.{module}"), name)(*arguments)
