"""Finished games as PGN."""

import math

import chess.pgn

from glowboard.games import FinishedGame
from glowboard.protocol.state import TimeControl
from glowboard.protocol.text import plain

_RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}
_TERMINATIONS = {"time": "time forfeit", "forfeit": "abandoned"}


def as_pgn(board: chess.Board, finished: FinishedGame) -> str:
    """`board` is where the game began."""
    for move in finished.moves:
        board.push_uci(move)
    game = chess.pgn.Game.from_board(board)
    game.headers.update(
        Event="Glowboard game",
        Site=finished.table,
        Date=finished.local_date,
        Round="-",
        White=plain(finished.names[0]),
        Black=plain(finished.names[1]),
        Result=_RESULTS[finished.winner],
    )
    if finished.clock:
        game.headers["TimeControl"] = _time_control(finished.clock)
    if finished.clock or finished.reason in _TERMINATIONS:
        game.headers["Termination"] = _TERMINATIONS.get(finished.reason, "normal")
    game.end().comments.append(finished.reason.replace("_", " "))
    return game.accept(chess.pgn.StringExporter())


def _time_control(clock: TimeControl) -> str:
    """`300`, or `180+2` with an increment, or `1/5` for one move in five seconds.

    PGN counts a period in whole seconds, so half a second a move is written as a delay: `0+0.5d`.
    """
    part = chess.pgn.TimeControlPart(time=math.ceil(clock.seconds or 0), increment=clock.increment)
    if clock.move_seconds and clock.move_seconds % 1:
        part.delay = clock.move_seconds
    elif clock.move_seconds:
        part.moves, part.time = 1, int(clock.move_seconds)
    return chess.pgn.TimeControl([part]).pgn()
