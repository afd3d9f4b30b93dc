"""Immutable chess positions, and the way to and from python-chess's mutable boards."""

from itertools import pairwise
from typing import NamedTuple

import chess

FIFTY_MOVES = 100


class Setup(NamedTuple):
    """Everything that must be the same for a position to count as repeated."""

    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    kings: int
    white: int
    black: int
    turn: chess.Color
    castling_rights: int
    ep_square: chess.Square | None


class Position(NamedTuple):
    """`earlier` holds only the setups that could come again, so it never outgrows 100."""

    setup: Setup
    halfmove_clock: int
    fullmove_number: int
    earlier: tuple[Setup, ...] = ()


def setup_of(board: chess.Board) -> Setup:
    return Setup(
        board.pawns,
        board.knights,
        board.bishops,
        board.rooks,
        board.queens,
        board.kings,
        board.occupied_co[chess.WHITE],
        board.occupied_co[chess.BLACK],
        board.turn,
        board.castling_rights,
        board.ep_square if board.has_legal_en_passant() else None,
    )


def position_of(board: chess.Board, before: Position | None = None) -> Position:
    """The board's position, which follows `before` by one move."""
    setup = setup_of(board)
    earlier: tuple[Setup, ...] = ()
    if before and board.halfmove_clock and setup.castling_rights == before.setup.castling_rights:
        earlier = (*before.earlier, before.setup)
    return Position(setup, board.halfmove_clock, board.fullmove_number, earlier)


def board_at(position: Position) -> chess.Board:
    """A new board with no moves behind it. Far quicker than going through a FEN."""
    board = chess.Board(None)
    (
        board.pawns,
        board.knights,
        board.bishops,
        board.rooks,
        board.queens,
        board.kings,
        white,
        black,
        board.turn,
        board.castling_rights,
        board.ep_square,
    ) = position.setup
    board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK] = white, black
    board.occupied = white | black
    board.halfmove_clock, board.fullmove_number = position.halfmove_clock, position.fullmove_number
    return board


def board_with_history(position: Position) -> chess.Board:
    """A board that has played through the earlier setups, so that an engine sees repetitions."""
    setups = (*position.earlier, position.setup)
    board = board_at(Position(setups[0], position.halfmove_clock - len(position.earlier), 1))
    for before, after in pairwise(setup.white | setup.black for setup in setups):
        board.push(chess.Move(chess.lsb(before & ~after), chess.lsb(after & ~before)))
    return board
