"""Hexapawn: pawns step ahead and capture diagonally. Win by crossing the board or moving last."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from glowboard.games import Game, GameOptions, Outcome, Piece, Preset

Step = tuple[int, int]


class Size(GameOptions, frozen=True):
    size: Annotated[int, Meta(ge=3, le=8, title="Size")] = 3


class Pawns(NamedTuple):
    owners: tuple[int | None, ...]
    side: int


class Hexapawn(Game[Pawns, Step]):
    id = "hexapawn"
    title = "Hexapawn"
    sides = ("South", "North")
    options_type = Size
    presets = (Preset("Hexapawn", {}), Preset("Hexapawn 5×5", {"size": 5}))
    checkered = facing = True
    pieces: ClassVar[Mapping[str, Piece]] = {"pawn": Piece("pawn", "P", ((".#.", ".#.", "###"),))}

    def __init__(self, options: Size) -> None:
        super().__init__(options)
        self.width = self.height = options.size

    def start(self) -> Pawns:
        row = self.width
        return Pawns((1,) * row + (None,) * row * (row - 2) + (0,) * row, side=0)

    def to_move(self, position: Pawns) -> int:
        return position.side

    def legal_moves(self, position: Pawns) -> list[Step]:
        owners, side = position
        ahead = self.width if side else -self.width
        return [
            (cell, cell + ahead + aside)
            for cell, owner in enumerate(owners)
            for aside in (-1, 0, 1)
            if owner == side and 0 <= cell % self.width + aside < self.width
            if owners[cell + ahead + aside] == (1 - side if aside else None)
        ]

    def play(self, position: Pawns, move: Step) -> Pawns:
        owners = list(position.owners)
        owners[move[0]], owners[move[1]] = None, position.side
        return Pawns(tuple(owners), 1 - position.side)

    def outcome(self, position: Pawns) -> Outcome | None:
        if 0 in position.owners[: self.width] or 1 in position.owners[-self.width :]:
            return Outcome(1 - position.side, "crossed")
        return None if self.legal_moves(position) else Outcome(1 - position.side, "blocked")

    def cells(self, position: Pawns) -> list[tuple[int, str] | None]:
        return [None if owner is None else (owner, "pawn") for owner in position.owners]

    def move_text(self, move: Step) -> str:
        return self.cell_name(move[0]) + self.cell_name(move[1])

    def picks(self, position: Pawns, move: Step) -> tuple[str, str]:
        return self.cell_name(move[0]), self.cell_name(move[1])
