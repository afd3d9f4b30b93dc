"""Writing a file that another program may be reading."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glowboard.protocol.errors import UserError


def write_whole(path: Path, text: str) -> None:
    """It is never seen half written. Its folder decides who may read it."""
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    draft.chmod(0o644)
    draft.replace(path)


@contextmanager
def explaining(folder: Path) -> Iterator[None]:
    """Turn the disk's refusal into a message."""
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot use {error.filename or folder}: {error.strerror}") from None
    except UnicodeError:
        raise UserError(f"a file in {folder}, or its name, is not UTF-8 text") from None
