"""Writing a file that another program may be reading."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glowboard.protocol.errors import UserError


def write_atomically(path: Path, text: str) -> None:
    """Replace the file in one step. It is world-readable, so keep secrets in a private folder."""
    temporary = path.with_name(f".{path.name}.new")
    temporary.write_text(text, encoding="utf-8")
    temporary.chmod(0o644)
    temporary.replace(path)


@contextmanager
def reporting_file_errors(folder: Path) -> Iterator[None]:
    """Turn an error from the file system into a `UserError`."""
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot use {error.filename or folder}: {error.strerror}") from None
    except UnicodeError:
        raise UserError(f"a file in {folder}, or its name, is not UTF-8 text") from None
