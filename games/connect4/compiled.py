"""Finds the compiled form of prover.py. setup.py runs this file too, for the module's name."""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from zlib import crc32

SOURCE = Path(__file__).with_name("prover.py")
PREFIX = "_prover_"
# The cells of a board, and a spare one for each column, must fit a signed machine word.
MAX_BITS = 62


def module_name() -> str:
    """It changes with the source, so a module compiled before an edit is never loaded."""
    return f"{PREFIX}{crc32(SOURCE.read_bytes()):08x}"


def compiled_prover() -> ModuleType | None:
    try:
        return import_module(f"{__package__}.{module_name()}")
    except (ImportError, OSError):
        return None
