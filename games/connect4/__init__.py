"""Connect Four, at any width and height."""

from glowboard.games.connect4.rules import ConnectFour

__all__ = ["ConnectFour"]
