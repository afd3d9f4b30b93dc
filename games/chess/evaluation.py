"""The static evaluation of a chess position, in hundredths of a pawn."""

from functools import lru_cache

import chess

VALUES = (0, 100, 320, 330, 500, 930, 0)
OPENING_PHASE = 24
# Scores are rounded to this, so that nearly equal moves tie and chance chooses among them.
SCORE_STEP = 5

_RANKS_AND_FILES = [divmod(square, 8) for square in chess.SQUARES]
# 0 in a corner, and 6 on the four middle squares.
_CENTRE = [min(rank, 7 - rank) + min(file, 7 - file) for rank, file in _RANKS_AND_FILES]
_KING_AT_HOME = (15, 30, 20, -10, 0, -10, 30, 15)
_PASSED = (0, 5, 10, 20, 35, 60, 100, 0)


def centipawns(board: chess.Board) -> int:
    """For the side to move."""
    black, white = board.occupied_co
    knights, bishops, rooks, queens = board.knights, board.bishops, board.rooks, board.queens
    phase = (knights | bishops).bit_count() + 2 * rooks.bit_count() + 4 * queens.bit_count()
    score = _pawns(board.pawns & white, board.pawns & black, phase <= OPENING_PHASE // 3)
    for piece, squares in enumerate((knights, bishops, rooks, queens), chess.KNIGHT):
        score += _pieces(piece, squares & white, squares & black)
    if not black & ~board.kings and score > 0:
        score += _bare_king_score(board, chess.WHITE)
    elif not white & ~board.kings and score < 0:
        score -= _bare_king_score(board, chess.BLACK)
    else:
        score += _kings(board.kings & white, board.kings & black, min(phase, OPENING_PHASE))
    return round((score if board.turn == chess.WHITE else -score) / SCORE_STEP) * SCORE_STEP


def as_value(score: int) -> float:
    return score / (abs(score) + 400)


@lru_cache(maxsize=4096)
def _pieces(piece: chess.PieceType, white: int, black: int) -> int:
    return _piece_score(piece, white) - _piece_score(piece, chess.flip_vertical(black))


def _piece_score(piece: chess.PieceType, squares: int) -> int:
    """The worth of White's pieces of one kind. Black's are judged in a mirror."""
    score = 30 if piece == chess.BISHOP and squares.bit_count() > 1 else 0
    for square in chess.scan_reversed(squares):
        rank, file = _RANKS_AND_FILES[square]
        score += VALUES[piece]
        if piece == chess.KNIGHT:
            score += 9 * (_CENTRE[square] - 4) - 5 * (rank == 0)
        elif piece == chess.BISHOP:
            score += 4 * (_CENTRE[square] - 3) - 15 * (rank == 0)
        elif piece == chess.ROOK:
            score += 20 * (rank == 6) + 3 * min(file, 7 - file)
        else:
            score += _CENTRE[square]
    return score


@lru_cache(maxsize=4096)
def _pawns(white: int, black: int, ending: bool) -> int:
    mirrored = chess.flip_vertical(black), chess.flip_vertical(white)
    return _structure(white, black, ending) - _structure(*mirrored, ending)


def _structure(mine: int, theirs: int, ending: bool) -> int:
    score = 0
    for square in chess.scan_reversed(mine):
        rank, file = _RANKS_AND_FILES[square]
        ahead = chess.BB_ALL << 8 * (rank + 1)
        own_file = chess.BB_FILES[file]
        beside = chess.shift_left(own_file) | chess.shift_right(own_file)
        advance = 5 if ending else (0, 0, 4, 14, 14, 0, -4, 0)[file]
        score += VALUES[chess.PAWN] + advance * min(rank - 1, 2)
        score -= 12 * (not mine & beside) + 12 * bool(mine & own_file & ahead)
        if not theirs & (own_file | beside) & ahead:
            score += _PASSED[rank] * (2 if ending else 1)
    return score


@lru_cache(maxsize=4096)
def _kings(white: int, black: int, phase: int) -> int:
    return _king(chess.lsb(white), phase) - _king(chess.square_mirror(chess.lsb(black)), phase)


def _king(square: chess.Square, phase: int) -> int:
    """A king shelters while there are pieces about, and comes out as they go."""
    rank, file = _RANKS_AND_FILES[square]
    early, late = _KING_AT_HOME[file] - 25 * rank, 10 * _CENTRE[square]
    return (early * phase + late * (OPENING_PHASE - phase)) // OPENING_PHASE


def _bare_king_score(board: chess.Board, attacker: chess.Color) -> int:
    """Mating a bare king: confine it, drive it to a corner, and bring the other king up."""
    bare_king = chess.lsb(board.occupied_co[not attacker])
    king = chess.lsb(board.kings & board.occupied_co[attacker])
    rank, file = _RANKS_AND_FILES[bare_king]
    ranks = files = 8
    for square in chess.scan_reversed(board.rooks | board.queens):
        barrier_rank, barrier_file = _RANKS_AND_FILES[square]
        if barrier_rank != rank:
            ranks = min(ranks, barrier_rank if rank < barrier_rank else 7 - barrier_rank)
        if barrier_file != file:
            files = min(files, barrier_file if file < barrier_file else 7 - barrier_file)
    apart = chess.square_manhattan_distance(king, bare_king)
    return 800 - 4 * ranks * files - 15 * min(ranks, files) - 20 * _CENTRE[bare_king] - 15 * apart
