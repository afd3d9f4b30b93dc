"""The same boards in easyAI and OpenSpiel. Each function returns the work to be timed."""

from collections.abc import Callable

import pyspiel
from easyAI import Negamax, TranspositionTable, TwoPlayerGame
from open_spiel.python.algorithms.minimax import alpha_beta_search

from glowboard.games.lines import bits, line_masks


class EasyTicTacToe(TwoPlayerGame):  # type: ignore[misc]
    """A square board, with easyAI's two hooks for speed: unmaking a move and a position key."""

    def __init__(self, size: int) -> None:
        self.board = [0] * size * size
        self.lines = [list(bits(line)) for line in line_masks(size, size, size)]
        self.current_player = 1

    def possible_moves(self) -> list[int]:
        return [cell for cell, mark in enumerate(self.board) if not mark]

    def make_move(self, move: int) -> None:
        self.board[move] = self.current_player

    def unmake_move(self, move: int) -> None:
        self.board[move] = 0

    def is_lost(self) -> bool:
        board, opponent = self.board, self.opponent_index
        return any(all(board[cell] == opponent for cell in line) for line in self.lines)

    def is_over(self) -> bool:
        return 0 not in self.board or self.is_lost()

    def scoring(self) -> int:
        return -100 if self.is_lost() else 0

    def ttentry(self) -> tuple[int, ...]:
        return tuple(self.board)


def easyai(size: int) -> Callable[[], object]:
    game = EasyTicTacToe(size)
    return lambda: Negamax(size * size, tt=TranspositionTable())(game)


def openspiel_3x3() -> Callable[[], object]:
    game = pyspiel.load_game("tic_tac_toe")
    return lambda: alpha_beta_search(game)
