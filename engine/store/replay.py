"""A finished game's board after any of its moves. This runs the game's own code."""

from msgspec.structs import replace

from glowboard.engine.store.history import StoredGame
from glowboard.engine.table.game_adapter import set_up
from glowboard.games.library import Library
from glowboard.protocol.messages import ReplayStep


class Replayed:
    """Raises `Refusal` if the game is missing or broken, or no longer allows these moves."""

    def __init__(self, library: Library, stored: StoredGame) -> None:
        self.stored = stored
        self._end, _ = set_up(library, stored.game, stored.options, stored.first, stored.moves)
        written, ply = [], self._end.ply
        while ply.before is not None:
            written.append(ply.recent[-1])
            ply = ply.before
        self._move_list = tuple(reversed(written))

    def step(self, ply: int | None = None, export: bool = False) -> ReplayStep:
        """With no `ply`, or one past the end, it is the last position. `points` go by seat."""
        stored, game, length = self.stored, self._end.game, len(self.stored.moves)
        ply = length if ply is None else min(ply, length)
        position = self._end.rewound(length - ply)
        points = position.scores
        if points and stored.first == 2:
            points = points[1], points[0]
        summary = stored.summary(game.title)
        ending = self._end.result
        if ending and (ending.winner, ending.reason) == (
            stored.result.winner,
            stored.result.reason,
        ):
            summary = replace(summary, result=ending)
        return ReplayStep(
            summary=summary,
            moves=stored.moves,
            move_list=self._move_list,
            ply=ply,
            sides=position.sides,
            board=position.board,
            pieces=position.pieces,
            highlights=position.highlights,
            points=points,
            game_status=position.status,
            export_format=game.export_format or None,
            export=self._export() if export and game.export_format else None,
        )

    def _export(self) -> str | None:
        with self._end.rules.call:
            return self._end.rules.export(self.stored.by_side())
