"""The rules of chess. A move is its UCI text, such as `e2e4` or `e7e8q`."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import chess
from msgspec import Meta
from msgspec.structs import replace

from glowboard.games import FinishedGame, Game, GameOptions, HighlightStyle, Outcome, Solver
from glowboard.games.chess.evaluation import as_value, centipawns
from glowboard.games.chess.notation import FEN_TAG, has_pgn_remarks, plain_fen, read_fen, read_move
from glowboard.games.chess.pieces import PIECES
from glowboard.games.chess.position import FIFTY_MOVES, Position, board_at, position_of

PROMOTIONS = {"q": "queen", "r": "rook", "b": "bishop", "n": "knight"}

_HELD = [((0, letter), (1, letter.lower())) for letter in "PNBRQK"]


class Start(GameOptions, frozen=True):
    fen: Annotated[str, Meta(title="Start position (FEN)", max_length=512)] = chess.STARTING_FEN


class Chess(Game[Position, str]):
    id = "chess"
    title = "Chess"
    rules = (
        "Attack the other king so that it cannot escape: that is checkmate. Pick a piece to see "
        "where it can go. To castle, move the king two squares. Stalemate, a third repetition and "
        "fifty moves with no capture or pawn move are draws."
    )
    sides = ("White", "Black")
    side_pieces = ("K", "k")
    options_type = Start
    match_games = 1
    pieces = PIECES
    checkered = facing = True
    # Red is kept for check.
    last_move_rgb = ("#2e8b57", "#6495ed")
    highlight_styles: ClassVar[Mapping[str, HighlightStyle]] = {
        "check": HighlightStyle("#ff0000", "Check", "fill")
    }
    reasons: ClassVar[Mapping[str, str]] = {
        "checkmate": "Checkmate",
        "stalemate": "Stalemate",
        "insufficient_material": "Too few pieces",
        "repetition": "Repetition",
        "fifty_moves": "Fifty-move rule",
    }
    export_format = "pgn"
    width = height = 8

    def __init__(self, options: Start) -> None:
        super().__init__(replace(options, fen=plain_fen(options.fen)))
        self._start = position_of(read_fen(self.options.fen))
        self.from_set_position = board_at(self._start).fen() != chess.STARTING_FEN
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

    def move_number(self, position: Position) -> str:
        return f"{position.fullmove_number}{'…' if self.to_move(position) else '.'}"

    def read_move(self, position: Position, text: str) -> str | None:
        move = read_move(board_at(position), text)
        return move.uci() if move else None

    def read_moves(self, position: Position, text: str) -> list[str] | None:
        if not has_pgn_remarks(text):
            return None  # `read_move` takes looser spellings than the PGN reader does.
        from glowboard.games.chess.pgn_reader import main_line

        return main_line(board_at(position), text)

    def read_options(self, text: str) -> dict[str, Any]:
        return {"fen": tag[1]} if (tag := FEN_TAG.search(text)) else {}

    def why_not(self, position: Position, picks: tuple[str, ...]) -> str | None:
        board, origin = board_at(position), chess.parse_square(picks[0])
        piece = board.piece_at(origin)
        if piece is None or piece.color != board.turn:
            return "choose one of your pieces"
        name, target = chess.piece_name(piece.piece_type), chess.parse_square(picks[-1])
        reach = {move.to_square for move in board.pseudo_legal_moves if move.from_square == origin}
        if len(picks) > 2:
            return "choose what the pawn becomes"
        if target in reach or (reach and len(picks) == 1):
            return "you are in check" if board.is_check() else "your king would be in check"
        if piece.piece_type == chess.KING and abs(target - origin) == 2:
            return "you cannot castle now"
        return f"that {name} cannot go to {picks[1]}" if picks[1:] else f"that {name} is blocked"

    def is_draw_on_time(self, position: Position, side: int) -> bool:
        """A draw if the opponent lacks the pieces to mate, now or whatever `side` plays next."""
        setup, other = position.setup, chess.WHITE if side else chess.BLACK
        theirs = ~setup.black if side else setup.black
        if ((setup.pawns | setup.rooks | setup.queens) & theirs).bit_count() > 1:
            return False  # The usual case, settled without setting up a board.
        board = board_at(position)
        if board.turn == other or board.has_insufficient_material(other):
            return board.has_insufficient_material(other)
        after = (board_at(self.play(position, move.uci())) for move in board.legal_moves)
        return all(each.has_insufficient_material(other) for each in after)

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
