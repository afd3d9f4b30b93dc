"""Straight lines of cells, for games that are won by making one."""

from collections.abc import Iterator


def line_masks(width: int, height: int, length: int) -> list[int]:
    """Every run of `length` cells along a row, column or diagonal, as a set of bits."""
    return [
        sum(1 << ((row + step * down) * width + column + step * across) for step in range(length))
        for row in range(height)
        for column in range(width)
        for across, down in ((1, 0), (0, 1), (1, 1), (-1, 1))
        if 0 <= column + (length - 1) * across < width and row + (length - 1) * down < height
    ]


def bits(mask: int) -> Iterator[int]:
    """The indices of the set bits, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
