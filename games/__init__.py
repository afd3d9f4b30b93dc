"""What a game's author needs: subclass `Game`, and register it under `glowboard.games`."""

from glowboard.games.conformance import BrokenGame, check_game
from glowboard.games.game import FinishedGame, Game, GameOptions, Outcome
from glowboard.games.solver import Budget, OutOfTime, Solver, Verdict
from glowboard.protocol.messages import Preset
from glowboard.protocol.state import Piece

__all__ = [
    "BrokenGame",
    "Budget",
    "FinishedGame",
    "Game",
    "GameOptions",
    "OutOfTime",
    "Outcome",
    "Piece",
    "Preset",
    "Solver",
    "Verdict",
    "check_game",
]
