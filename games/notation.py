"""Converts between a game's own positions and moves, and the protocol's boards and move texts."""

import re
from collections.abc import Iterable
from typing import Any

from glowboard.games.check.answers import checked
from glowboard.games.game import AnyGame
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Board, SeatNumber

__all__ = ["board_of", "find_move", "replay", "split_moves"]

_MOVE_NUMBER = re.compile(r"(?<!\S)\d+[.…]+")
# A tag, a comment, a variation, a mark after a move, or the result, as PGN and PDN write them.
_REMARK = re.compile(
    r'\[\w+\s+"(?:[^"\\]|\\.)*"\s*\]|\{[^{}]*\}|\([^(){}]*\)|\$\d+|[!?]+'
    r"|(?<!\S)(?:[012]-[012]|1/2-1/2|\*)\s*$"
)
_NEXT_GAME = re.compile(r'(?<!\S)(?:[012]-[012]|1/2-1/2|\*)\s+\[\w+\s+"')
_AS_TYPED = str.maketrans("“”–", '""-', "\ufeff")  # in place of a word processor's marks
_CELL = re.compile(r"[a-z]\d\d?|p[as]")


def board_of(game: AnyGame, position: Any, first: SeatNumber = 1) -> Board:
    return checked(game).board(position, first)[0]


def find_move(game: AnyGame, position: Any, text: str) -> Any:
    """The legal move with this text, or a `Refusal` that says why there is none."""
    rules = checked(game)
    if rules.outcome(position) is not None:
        raise Refusal("illegal_move", f"the game is over before {text}")
    moves = rules.move_text(rules.moves(position))
    for spelling in (text, text.strip().lower()):
        if spelling in moves:
            return moves[spelling]
    meant = rules.read_move(position, text)
    if meant is not None and rules.move_text([meant]).keys() <= moves.keys():
        return moves[game.move_text(meant)]
    cell = rules.cell_indices.get(name := text.strip().lower())
    taken = cell is not None and board_of(game, position).cells[cell] is not None
    if taken and all(each in rules.cell_indices for each in moves):
        raise Refusal("illegal_move", f"{board_of(game, position).label(name)} is taken")
    examples = ", ".join(list(moves)[:4])
    raise Refusal(
        "illegal_move", f"'{text}' is not a legal move here. Moves are written like {examples}"
    )


def replay(game: AnyGame, moves: Iterable[str]) -> Any:
    """The position after these move texts."""
    rules = checked(game)
    position = rules.start()
    for text in moves:
        position = rules.play(position, find_move(game, position, text))
    return position


def split_moves(game: AnyGame, position: Any, text: str) -> list[str]:
    """Split a written game into move texts, dropping move numbers and remarks.

    Moves that are cell names or single characters need no spaces between them.
    """
    rules = checked(game)
    text = text.translate(_AS_TYPED)
    if _NEXT_GAME.search(text):
        raise Refusal("illegal_move", "that is more than one game: give one at a time")
    if (own := rules.read_moves(position, text)) is not None:
        return own
    plain = text
    if _MOVE_NUMBER.search(text) and len(text.split()) > 1:
        removed = 1
        while removed:  # A variation may hold another.
            plain, removed = _REMARK.subn(" ", plain)
    words = _MOVE_NUMBER.sub("", plain.replace(",", " ")).split()
    if words != [text]:
        return words
    first_moves = rules.move_text(rules.moves(rules.start()))
    cells = _CELL.findall(text.lower())
    if (
        cells[1:]
        and "".join(cells) == text.lower()
        and first_moves.keys() <= rules.cell_indices.keys()
    ):
        return cells
    is_a_run = all(len(each) == 1 for each in first_moves) and text[0] in first_moves
    return list(text) if is_a_run else words
