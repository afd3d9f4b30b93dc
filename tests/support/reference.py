"""Reference positions and small helpers for the tests and benchmarks of the games."""

import csv
from random import Random

import chess

from glowboard.host.library import Library
from tests.support.machine import data_file

LIBRARY = Library()


def chess_from(fen=chess.STARTING_FEN):
    return LIBRARY.create("chess", {"fen": fen})


def press_through(table, *targets):
    """Reach each menu item or choice with `right`, and take it with `ok`."""
    for target in targets:
        state = table.state
        items = state.menu.items if state.menu else state.choices
        here = state.menu.index if state.menu else items.index(state.cursor)
        table.press(*["right"] * ((items.index(target) - here) % len(items)), "ok")
    return table.state


def chess_mates():
    """(FEN, every first move that mates soonest)"""
    with data_file("chess_mates.csv").open() as file:
        return [(row["fen"], row["all_solutions_uci"].split()) for row in csv.DictReader(file)]


def bare_king_ending(piece, seed):
    """A FEN in which White, to move, has a king and this piece against a king."""
    rng = Random(seed)
    while True:
        board = chess.Board(None)
        for square, letter in zip(rng.sample(chess.SQUARES, 3), ("K", piece, "k"), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid() and not board.is_game_over():
            return board.fen()


def play_out(game, choosers, position=None):
    """Let each side's `chooser(position) -> move` play. Returns the outcome and the moves."""
    position, moves = position or game.start(), []
    while not (outcome := game.outcome(position)):
        moves.append(choosers[game.to_move(position)](position))
        assert moves[-1] in game.legal_moves(position)
        position = game.play(position, moves[-1])
    return outcome, moves


def perft(game, position, depth):
    if game.outcome(position):
        return 0
    moves = game.legal_moves(position)
    if depth == 1:
        return len(moves)
    return sum(perft(game, game.play(position, move), depth - 1) for move in moves)
