"""Finished games as PGN."""

import chess.pgn

from glowboard.games import FinishedGame
from glowboard.protocol.text import plain

_RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}


def as_pgn(board: chess.Board, finished: FinishedGame) -> str:
    """`board` is where the game began."""
    for move in finished.moves:
        board.push_uci(move)
    game = chess.pgn.Game.from_board(board)
    game.headers.update(
        Event="Glowboard game",
        Site=finished.table,
        Date=finished.finished_at[:10].replace("-", "."),
        Round="-",
        White=plain(finished.names[0]),
        Black=plain(finished.names[1]),
        Result=_RESULTS[finished.winner],
    )
    game.end().comments.append(finished.reason.replace("_", " "))
    return game.accept(chess.pgn.StringExporter())
