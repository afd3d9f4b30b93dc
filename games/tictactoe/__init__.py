"""Tic-tac-toe at any width, height and length of line."""

from glowboard.games.tictactoe.rules import TicTacToe

__all__ = ["TicTacToe"]
