"""Turning a picture for a panel that is mounted sideways or upside down."""

from collections.abc import Sequence
from typing import Literal, TypeVar

Rotation = Literal[0, 90, 180, 270]
T = TypeVar("T")


def rotate(rows: Sequence[Sequence[T]], rotation: Rotation) -> list[list[T]]:
    """A panel's rows, reordered so that a picture drawn on them is turned clockwise."""
    turned = [list(row) for row in rows]
    for _ in range(rotation // 90):
        turned = [list(column) for column in zip(*turned, strict=True)][::-1]
    return turned
