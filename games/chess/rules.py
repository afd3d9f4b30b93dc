"""The rules of chess. A move is its UCI text, such as `e2e4` or `e7e8q`."""

from collections.abc import Mapping
from typing import Annotated, Any

import chess
from msgspec import Meta

from glowboard.games import FinishedGame, Game, GameOptions, Outcome, Solver
from glowboard.games.chess.evaluation import as_value, centipawns
from glowboard.games.chess.pieces import PIECES
from glowboard.games.chess.position import FIFTY_MOVES, Position, board_at, position_of

PROMOTIONS = {"q": "queen", "r": "rook", "b": "bishop", "n": "knight"}

_HELD = [((0, letter), (1, letter.lower())) for letter in "PNBRQK"]
_FAULTS = {
    "EMPTY_BOARD": "the board is empty",
    "MISSING_KING": "a king is missing",
    "TOO_MANY_KINGS": "there are too many kings",
    "PAWNS_ON_BACKRANK": "a pawn stands on the first or last rank",
    "INVALID_CASTLING_RIGHTS": "the castling rights do not fit the kings and rooks",
    "INVALID_EP_SQUARE": "no pawn has just passed the en passant square",
    "OPPOSITE_CHECK": "the side that is not to move is in check",
    "IMPOSSIBLE_CHECK": "no move could have given that check",
    "TOO_MUCH_MATERIAL": "a side has more pieces than promotions allow",
}


class Start(GameOptions, frozen=True):
    fen: Annotated[str, Meta(title="Start position (FEN)", max_length=128)] = chess.STARTING_FEN


class Chess(Game[Position, str]):
    id = "chess"
    title = "Chess"
    sides = ("White", "Black")
    options_type = Start
    match_games = 1
    pieces = PIECES
    checkered = facing = True
    last_move_rgb = ("#8b0000", "#6495ed")
    export_format = "pgn"
    width = height = 8

    def __init__(self, options: Start) -> None:
        super().__init__(options)
        self._start = position_of(_read_fen(options.fen))
        if over := self.outcome(self._start):
            raise ValueError(f"that fen is a finished game: {over.reason.replace('_', ' ')}")

    def start(self) -> Position:
        return self._start

    def to_move(self, position: Position) -> int:
        return 0 if position.setup.turn == chess.WHITE else 1

    def legal_moves(self, position: Position) -> list[str]:
        """Promotions come queen first, which is the order in which they are offered."""
        return [move.uci() for move in board_at(position).generate_legal_moves()]

    def play(self, position: Position, move: str) -> Position:
        board = board_at(position)
        board.push(chess.Move.from_uci(move))
        return position_of(board, position)

    def outcome(self, position: Position) -> Outcome | None:
        board = board_at(position)
        if not any(board.generate_legal_moves()):
            if board.is_check():
                return Outcome(1 - self.to_move(position), "checkmate")
            return Outcome(None, "stalemate")
        if board.is_insufficient_material():
            return Outcome(None, "insufficient_material")
        if position.earlier.count(position.setup) >= 2:
            return Outcome(None, "repetition")
        if position.halfmove_clock >= FIFTY_MOVES:
            return Outcome(None, "fifty_moves")
        return None

    def cells(self, position: Position) -> list[tuple[int, str] | None]:
        cells: list[tuple[int, str] | None] = [None] * 64
        black = position.setup.black
        for held, squares in zip(_HELD, position.setup[:6], strict=True):
            for square in chess.scan_reversed(squares):
                cells[_cell(square)] = held[black >> square & 1]
        return cells

    def move_text(self, move: str) -> str:
        return move

    def picks(self, position: Position, move: str) -> tuple[str, ...]:
        squares = move[:2], move[2:4]
        return squares if len(move) == 4 else (*squares, PROMOTIONS[move[4]])

    def describe_move(self, position: Position, move: str) -> str:
        return board_at(position).san(chess.Move.from_uci(move))

    def highlights(self, position: Position) -> list[tuple[int, str]]:
        board = board_at(position)
        if not board.is_check():
            return []
        return [(_cell(chess.lsb(board.pieces_mask(chess.KING, board.turn))), "check")]

    def evaluate(self, position: Position) -> float:
        return as_value(centipawns(board_at(position)))

    def solver(self, settings: Mapping[str, Any]) -> Solver[Position, str]:
        from glowboard.games.chess.solver import ChessSolver

        return ChessSolver(settings)

    def export(self, finished: FinishedGame) -> str:
        from glowboard.games.chess.pgn import as_pgn

        return as_pgn(board_at(self._start), finished)


def _cell(square: chess.Square) -> int:
    """python-chess counts ranks from the bottom."""
    return square ^ 56


def _read_fen(fen: str) -> chess.Board:
    try:
        board = chess.Board(fen)
    except ValueError as error:
        raise ValueError(f"that fen cannot be read: {error}") from None
    if faults := [_FAULTS.get(str(fault.name), str(fault.name)) for fault in board.status()]:
        raise ValueError(f"that fen is not a legal position: {'; '.join(faults)}")
    return board
