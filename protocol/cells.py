"""Cell names. As in chess `a1` is bottom left, while indices run in reading order."""

from functools import lru_cache
from string import ascii_lowercase

MAX_SIDE = len(ascii_lowercase)


@lru_cache(maxsize=64)
def cell_names(width: int, height: int) -> tuple[str, ...]:
    """Every cell's name, in reading order from the top left."""
    return tuple(
        f"{letter}{rank}" for rank in range(height, 0, -1) for letter in ascii_lowercase[:width]
    )


@lru_cache(maxsize=64)
def cell_indices(width: int, height: int) -> dict[str, int]:
    """Each cell's index by name. A pick that is missing here is a word, not a cell."""
    return {name: index for index, name in enumerate(cell_names(width, height))}
