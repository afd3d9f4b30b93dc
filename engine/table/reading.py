"""Which move a hand has made, from nothing but the cells that are occupied."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Literal

from msgspec import Struct

from glowboard.host.picture import Effect, Picture
from glowboard.protocol.cells import cell_names

Cells = frozenset[str]
# A piece that is put down off centre can close two switches.
_MOST_STRAYS = 2


class Sensed(Struct, frozen=True):
    """The cells that a `device` last saw `occupied`, and those `wanted` by the game's `position`.

    stage: moves are read only while `reading`. The pieces are `behind` until they first match the
        position, and `lost` once they rest where no legal move could put them.
    is_wrong: the pieces are at rest, and not part of the way through any legal move.
    stale: occupied cells whose piece the player has yet to swap for another.
    trail: the cells that have changed since the pieces matched the position, the latest last.
    effects: what each legal move does to the cells. The game is asked when a piece is first moved.
    found: the moves that the pieces show now. They count at `settles_at`.
    passed: a move that the pieces showed too briefly to count, and the trail since then.
    """

    device: str
    occupied: Cells
    position: Picture
    wanted: Cells
    changed_at: float
    stage: Literal["behind", "reading", "lost"]
    settles_at: float = inf
    is_wrong: bool = False
    stale: Cells = frozenset()
    trail: tuple[str, ...] = ()
    effects: dict[str, Effect] | None = None
    found: tuple[str, ...] = ()
    passed: tuple[str, tuple[str, ...]] | None = None
    holds_clock: bool = False

    @property
    def missing(self) -> Cells:
        return self.wanted - self.occupied

    @property
    def extra(self) -> Cells:
        return self.occupied - self.wanted

    @property
    def is_asking(self) -> bool:
        return len(self.found) > 1 and self.settles_at == inf


def occupied_in(position: Picture) -> Cells:
    board = position.board
    named = zip(cell_names(board.width, board.height), board.cells, strict=True)
    return frozenset([name for name, cell in named if cell])


def replaced(before: Picture, after: Picture) -> Cells:
    """The cells whose piece differs. Sides are compared, as seats change sides between games."""
    board = after.board
    cells = zip(cell_names(board.width, board.height), before.board.cells, board.cells, strict=True)
    return frozenset(
        name
        for name, old, new in cells
        if old and new
        if old.piece != new.piece
        or (old.seat and before.side_of(old.seat)) != (new.seat and after.side_of(new.seat))
    )


def extended(trail: Iterable[str], changed: Cells) -> tuple[str, ...]:
    return (*[cell for cell in trail if cell not in changed], *sorted(changed))


def moves_shown(sensed: Sensed) -> tuple[str, ...]:
    """The moves that leave just these cells occupied.

    A capture leaves the same cells occupied as a piece that is held in the air. So it counts only
    if the captured piece was lifted too. If several were lifted, the last one was captured.
    """
    missing, extra, trail = sensed.missing, sensed.extra, sensed.trail
    latest = {
        text: max(map(trail.index, effect.swaps), default=-1)
        for text, effect in (sensed.effects or {}).items()
        if effect.clears == missing and effect.fills == extra and effect.swaps.issubset(trail)
    }
    last = max(latest.values(), default=0)
    return tuple([text for text, at in latest.items() if at == last]) if missing or extra else ()


def under_way(sensed: Sensed, strays: int = 0) -> Mapping[str, Effect]:
    """The moves that the player could be making, allowing for `strays` pieces on wrong cells."""
    missing, extra = sensed.missing, sensed.extra
    return {
        text: effect
        for text, effect in (sensed.effects or {}).items()
        if missing <= effect.cells and len(extra - effect.cells) <= strays
    }


def can_be_corrected(sensed: Sensed) -> bool:
    """Whether the player can still reach a legal move by shifting the piece just put down."""
    return bool(under_way(sensed, _MOST_STRAYS))
