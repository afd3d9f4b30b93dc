"""Tries each move, and takes a win if it sees one."""

import random
from typing import Any

from glowboard.games import Game


def choose(game: Game[Any, Any], position: Any) -> Any:
    me = game.to_move(position)
    moves = game.legal_moves(position)
    for move in moves:
        outcome = game.outcome(game.play(position, move))
        if outcome and outcome.winner == me:
            return move
    return random.choice(moves)
