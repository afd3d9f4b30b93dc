"""Whether a review finds a loser's worst move, by Stockfish's judgement.

The games are the first of the reference data's that ended in mate. The review uses the built-in
search, with the AI's default effort. Stockfish looks at 50,000 positions after every move, and
ranks the loser's moves by how far each lowered their chances, on Lichess's curve of centipawns.
It needs `stockfish` and GLOWBOARD_TEST_DATA, and takes about four minutes.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from itertools import islice
from math import exp
from pathlib import Path

import chess.engine
import chess.pgn

from benchmarks.levels import score_text
from benchmarks.rig import report
from glowboard.devices.ai.asks import REVIEW_LIMITS
from glowboard.host.library import Library
from glowboard.search import tasks

GAMES, NODES = 20, 50_000


def mates(path: Path) -> Iterator[chess.Board]:
    with path.open(encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            if (board := game.end().board()).is_checkmate() and "FEN" not in game.headers:
                yield board


def three_worst(engine: chess.engine.SimpleEngine, end: chess.Board) -> list[int]:
    """The plies of the loser's three worst moves."""
    board, chances = chess.Board(), []
    for move in (*end.move_stack, chess.Move.null()):
        score = engine.analyse(board, chess.engine.Limit(nodes=NODES))["score"].pov(end.turn)
        chances.append(1 / (1 + exp(-0.00368208 * score.score(mate_score=3000))))
        board.push(move)
    own = range(0 if end.turn == chess.WHITE else 1, len(end.move_stack), 2)
    return sorted(own, key=lambda ply: chances[ply + 1] - chances[ply])[:3]


def main() -> None:
    program = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    if not (program and (data := os.environ.get("GLOWBOARD_TEST_DATA"))):
        print("Skipped: it needs stockfish and GLOWBOARD_TEST_DATA", file=sys.stderr)
        return
    spec, setup = Library().spec("chess", {}), tasks.Setup(games={"chess": {"uci": False}})
    hits, unmarked, games = 0, 0, list(islice(mates(Path(data, "chess_games.pgn")), GAMES))
    with chess.engine.SimpleEngine.popen_uci(program) as engine:
        for end in games:
            moves = tuple(move.uci() for move in end.move_stack)
            allowance = tasks.Allowance(0, REVIEW_LIMITS)
            *_, review = tasks.review_game(spec, setup, allowance, moves, 1)
            own = [each for each in review.mistakes if each.side == (end.turn == chess.BLACK)]
            unmarked += not own
            hits += bool(own) and max(own, key=lambda each: each.drop).ply in three_worst(
                engine, end
            )
    report(
        "worst move marked is among Stockfish's three worst", score_text(hits, 0, len(games) - hits)
    )
    report("losers shown no move", f"{unmarked} of {len(games)}")


if __name__ == "__main__":
    main()
