"""Chess positions and moves, in the forms that people paste and type."""

import re
from contextlib import suppress

import chess

FEN_TAG = re.compile(r'\[\s*FEN\s+"([^"]*)"\s*\]', re.IGNORECASE)
_QUOTES = "\"'`\u2018\u2019“”"
_MOVE_NUMBER = re.compile(r"^\d+\s*[.…][.…\s]*")
_ANNOTATION = re.compile(r"[\s+#!?,;]*(e\.?p\.?)?[\s+#!?,;]*$")
# Figurines become letters, and a word processor's dashes and crosses become plain ones.
_PLAIN = str.maketrans("♔♕♖♗♘♚♛♜♝♞–—×", "KQRBNKQRBN--x", "♙♟")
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
LONGEST_MOVE = 64


def has_pgn_remarks(text: str) -> bool:
    """Whether the text holds a PGN tag, comment, variation, annotation or result."""
    return any(mark in text for mark in (*"[{($*½±∓⩲⩱∞", " e.p.", "1-0", "0-1", "1/2"))


def plain_marks(text: str) -> str:
    return text.translate(_PLAIN)


def plain_fen(text: str) -> str:
    """The FEN in an EPD line, a PGN tag or quotes, or written with underscores for spaces."""
    text = text.strip().lstrip("\ufeff")
    if tag := FEN_TAG.fullmatch(text):
        text = tag[1]
    fields = text.strip(_QUOTES).replace("_", " ").split()
    rest = " ".join(fields[4:])
    if rest[:1].isalpha():
        # EPD has operations, such as `bm Ra8#;`, in place of the two counters.
        counters = dict(re.findall(r"\b(hmvc|fmvn) (\d+)", rest))
        fields[4:] = counters.get("hmvc", "0"), counters.get("fmvn", "1")
    return " ".join(fields).rstrip(";")


def read_fen(fen: str) -> chess.Board:
    """If the FEN has no castling field, a king and rook on their first squares may castle."""
    try:
        board = chess.Board(fen)
    except ValueError as error:
        raise ValueError(f"that fen cannot be read: {error}") from None
    if len(fen.split()) < 3:
        board.castling_rights = chess.BB_CORNERS
        board.castling_rights = board.clean_castling_rights()
    if faults := [_FAULTS.get(str(fault.name), str(fault.name)) for fault in board.status()]:
        raise ValueError(f"that fen is not a legal position: {'; '.join(faults)}")
    return board


def read_move(board: chess.Board, text: str) -> chess.Move | None:
    """The one legal move that short or long algebraic notation means."""
    if len(text) > LONGEST_MOVE:
        return None
    text = _ANNOTATION.sub("", _MOVE_NUMBER.sub("", text.strip()))
    text = plain_marks(text).replace(" ", "")
    spellings = [text, text.upper() if text.startswith("o") else text.capitalize()]
    if not text.startswith("B"):  # `Bc4` must never be read as the pawn's capture `bc4`
        spellings.append(text.lower())
    for spelling in spellings:
        for parse in (board.parse_san, board.parse_uci):
            with suppress(ValueError):
                return parse(spelling) or None
    return None
