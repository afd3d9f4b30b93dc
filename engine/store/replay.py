"""A stored or written game's board after any of its moves. This runs the game's own code."""

from msgspec.structs import replace

from glowboard.engine.store.history import StoredGame
from glowboard.host.loader import GameSpec
from glowboard.host.referee import line_of, read_game
from glowboard.protocol.messages import ReplayStep
from glowboard.protocol.state import Color, Result

_WHOLE = "the whole replay"


def replay_step(
    spec: GameSpec, stored: StoredGame, ply: int | None = None, export: bool = False
) -> ReplayStep:
    """Gives the last position if `ply` is None or past the end. `points` go by seat.

    Raises `Refusal` if the game is broken, or no longer allows these moves.
    """
    whole = line_of(spec, _WHOLE, stored.moves)
    ply = len(stored.moves) if ply is None else min(ply, len(stored.moves))
    position = line_of(spec, "a replay's step", stored.moves[:ply]).picture(stored.first)
    summary, result = stored.summary(position.variant.title), stored.result
    ending = whole.rules.outcome(whole.position, stored.first)
    if ending and (ending.winner, ending.reason) == (result.winner, result.reason):
        summary = replace(summary, result=replace(ending, places=result.places))
    export_format = whole.rules.game.export_format or None
    return ReplayStep(
        summary=summary,
        moves=stored.moves,
        move_list=tuple(
            (each and each.written) or move
            for each, move in zip(whole.plies[1:], stored.moves, strict=True)
        ),
        ply=ply,
        sides=position.sides,
        board=position.board,
        pieces=position.pieces,
        highlights=position.highlights,
        points=position.points,
        game_status=position.status,
        export_format=export_format,
        export=whole.rules.export(stored.by_side()) if export and export_format else None,
    )


def written_step(
    spec: GameSpec,
    moves: tuple[str, ...] | str,
    ply: int | None,
    table: str,
    colors: tuple[Color, ...],
) -> ReplayStep:
    """Replay moves that are not in the store, as if they had been played at this table."""
    if isinstance(moves, str):
        line = read_game(spec, _WHOLE, (moves,))
    else:
        line = line_of(spec, _WHOLE, moves)
    end = line.picture(1)
    stored = StoredGame(
        number=0,
        table=table,
        finished_at="",
        game=spec.id,
        options=end.variant.options,
        moves=tuple(line.moves),
        clock=None,
        tournament=None,
        first=1,
        result=end.result or Result(None, "unfinished"),
        names=end.sides,
        colors=colors[: len(end.sides)],
        ranked=False,
        points=end.points,
    )
    return replace(replay_step(line.spec, stored, ply), export_format=None)
