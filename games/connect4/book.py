"""The opening books of the 7×6 board, read in place from the package `bitbully-databases`.

Each file is sorted records of one size. A record begins with the position or its mirror image,
big-endian: column by column from the bottom, `10` for a disc of the first player's, `11` for one of
the second's and `0` to end the column, then one more `0`. The first player is always to move.

- 8 moves: 3 bytes, whose last bit is 1 for a loss and 0 for a draw. Wins are left out.
- 12 moves: 4 bytes, signed, then a signed byte: 0 for a draw, 100 - n for a win in n moves of
  either side, and n - 100 for a loss. Wins in one are left out.

The package's own reader takes hundreds of MiB, and a mapping would add the file to the size of
every worker, so a look-up reads one small block.
"""

import os
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from typing import Literal

WIDTH, HEIGHT = 7, 6
STRIDE = HEIGHT + 1
BOTTOM = sum(1 << column * STRIDE for column in range(WIDTH))
RECORDS_PER_BLOCK = 256

Book = Callable[[int, int], tuple[int, int]]


class MissingBook(Exception):
    pass


class _Records:
    def __init__(
        self, name: Literal["8-ply", "12-ply-dist"], count: int, size: int, signed: bool
    ) -> None:
        try:
            from bitbully_databases import BitBullyDatabases  # type: ignore[import-untyped]

            path = BitBullyDatabases.get_database_path(name)
            self._file = open(path, "rb", buffering=0)  # noqa: SIM115, PTH123
        except (ImportError, OSError) as error:
            raise MissingBook(str(error)) from None
        if os.fstat(self._file.fileno()).st_size != count * size:
            self._file.close()
            raise MissingBook(f"{path} is not of the expected size")
        self._size, self._signed = size, signed
        self._block_size = RECORDS_PER_BLOCK * size
        self._blocks = range(0, count * size, self._block_size)
        self._first_in = cache(self._record_at)

    def find(self, prefix: bytes) -> bytes | None:
        """The record that begins with these bytes."""
        last = int.from_bytes(prefix.ljust(self._size, b"\xff"), signed=self._signed)
        index = max(0, bisect_right(self._blocks, last, key=self._first_in) - 1)
        block = os.pread(self._file.fileno(), self._block_size, self._blocks[index])
        at = block.find(prefix)
        while at > 0 and at % self._size:
            at = block.find(prefix, at + 1)
        return block[at : at + self._size] if at >= 0 else None

    def _record_at(self, offset: int) -> int:
        record = os.pread(self._file.fileno(), self._size, offset)
        return int.from_bytes(record, signed=self._signed)


@cache
def open_books() -> dict[int, Book]:
    """By free cells, functions from `mine` and `taken` to bounds on the score, as in prover.py."""
    eight = _Records("8-ply", 34_515, 3, signed=False)
    twelve = _Records("12-ply-dist", 4_200_899, 5, signed=True)

    def after_eight(mine: int, taken: int) -> tuple[int, int]:
        for code in _codes(mine, taken):
            if eight.find((code | 1).to_bytes(3)):
                return -34, -1
            if eight.find(code.to_bytes(3)):
                return 0, 0
        return 1, 34

    def after_twelve(mine: int, taken: int) -> tuple[int, int]:
        for code in _codes(mine, taken):
            if record := twelve.find(code.to_bytes(4)):
                value = int.from_bytes(record[4:], signed=True)
                score = value - 69 if value > 0 else value + 69 if value else 0
                return score, score
        return -30, 30

    return {34: after_eight, 30: after_twelve}


def _column_code(column: int) -> tuple[int, int]:
    """The code and its length, for the first player's discs with a bit above the topmost disc."""
    code, height = 0, max(0, column.bit_length() - 1)
    for rank in range(height):
        code = code << 2 | 3 - (column >> rank & 1)
    return code << 1, 2 * height + 1


_COLUMN_CODES = [_column_code(column) for column in range(1 << STRIDE)]


def _codes(mine: int, taken: int) -> tuple[int, int]:
    """Those of the position and of its mirror image."""
    columns, code, mirrored, used = mine + taken + BOTTOM, 0, 0, 0
    while columns:
        bits, length = _COLUMN_CODES[columns & (1 << STRIDE) - 1]
        code, mirrored = code << length | bits, mirrored | bits << used
        used += length
        columns >>= STRIDE
    return code << 1, mirrored << 1
