"""The faces of dice, in pixels and in characters."""

from collections.abc import Sequence

_PIPS = (
    ("...", ".#.", "..."),
    ("..#", "...", "#.."),
    ("..#", ".#.", "#.."),
    ("#.#", "...", "#.#"),
    ("#.#", ".#.", "#.#"),
    ("#.#", "#.#", "#.#"),
)
_IN_ASCII = ("[ . ]", "[ : ]", "[...]", "[: :]", "[:.:]", "[:::]")


def pips(face: int) -> tuple[str, ...]:
    """A face as 3×3 pixels. A number outside 1 to 6 is blank."""
    return _PIPS[face - 1] if 1 <= face <= len(_PIPS) else ("...",) * 3


def bitmap(face: int) -> tuple[str, ...]:
    """A face as 5×5 pixels, so that no two pips touch."""
    top, middle, bottom = (".".join(row) for row in pips(face))
    return top, ".....", middle, ".....", bottom


def in_ascii(roll: Sequence[int]) -> str:
    """A single die is drawn with its pips, as in `[:.:]5`. Several are drawn as `[3][4]`."""
    if len(roll) == 1 and 1 <= roll[0] <= len(_IN_ASCII):
        return f"{_IN_ASCII[roll[0] - 1]}{roll[0]}"
    return "".join(f"[{face}]" for face in roll)
