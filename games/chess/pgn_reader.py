"""Reading the moves of a game that is written as PGN."""

import io
import re

import chess
import chess.pgn

from glowboard.games.chess.notation import plain_marks

# A comment in braces is kept. A tag, or a note to the end of its line, is not.
_TAG_OR_NOTE = re.compile(r'(\{[^}]*\})|\[\w+\s+"(?:[^"\\]|\\.)*"\s*\]|;[^\r\n]*')
_MOVE = re.compile(r"(?i)\b(?:o-o(?:-o)?|[nbrqk]?[a-h]?[1-8]?x?[a-h][1-8])\b")


def _in_pgn_case(found: re.Match[str]) -> str:
    """Correct a move's letter case. A leading `b` or `B` is ambiguous, so it keeps its case.

    The exception is a pawn's step: `B4` becomes `b4`.
    """
    move = found[0]
    if move[0] in "oO":
        return move.upper()
    return move.capitalize() if move[0] in "nrqkNRQKB" and len(move) > 2 else move.lower()


class _MainLine(chess.pgn.BaseVisitor[list[str]]):
    """Collects the main line. python-chess skips text that it cannot read: `unread` keeps that."""

    def __init__(self, text: str) -> None:
        self.unread = text
        self._moves: list[str] = []
        self._depth = 0
        self._reached = ""

    def visit_comment(self, comment: str | list[str]) -> None:
        self._cross_out("".join(comment))

    def begin_parse_san(self, board: chess.Board, san: str) -> None:
        self._reached = f"{board.fullmove_number}{'.' if board.turn else '...'} {san}"
        self._cross_out(san)

    def handle_error(self, error: Exception) -> None:
        is_ambiguous = isinstance(error, chess.AmbiguousMoveError)
        cause = "could be more than one move" if is_ambiguous else "is not a legal move"
        where = ", in a variation," if self._depth else ""
        raise ValueError(f"{self._reached}{where} {cause}")

    def begin_variation(self) -> None:
        self._depth += 1

    def end_variation(self) -> None:
        self._depth -= 1

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        if not self._depth:
            self._moves.append(move.uci())

    def result(self) -> list[str]:
        return self._moves

    def _cross_out(self, text: str) -> None:
        self.unread = re.sub(rf"(?<![^\W\d]){re.escape(text)}", " ", self.unread, count=1)


def main_line(board: chess.Board, text: str) -> list[str]:
    """The main line's moves as UCI. Raises `ValueError` for a word that is not a legal move."""
    text = " ".join(_TAG_OR_NOTE.sub(lambda found: found[1] or "", plain_marks(text)).split())
    text = _MOVE.sub(_in_pgn_case, text)
    reader, start = _MainLine(text), f'[FEN "{board.fen()}"]\n\n'
    moves = chess.pgn.read_game(io.StringIO(start + text), Visitor=lambda: reader) or []
    if word := re.search(r"[A-Za-z]\w*", reader.unread.replace("e.p.", "")):
        raise ValueError(f"'{word[0]}' is not a move as PGN writes it")
    return moves
