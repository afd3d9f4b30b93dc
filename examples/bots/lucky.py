"""Plays any legal move."""

import random
from typing import Any

from glowboard.games import Game


def choose(game: Game[Any, Any], position: Any) -> Any:
    return random.choice(game.legal_moves(position))
