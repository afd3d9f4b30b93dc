"""A run of moves as people write it, such as `1. e4 c5` or `4435`."""

import re
from collections.abc import Iterable
from typing import Any

from glowboard.games.game import AnyGame
from glowboard.games.notation import find_move
from glowboard.protocol.errors import Refusal

_MOVE_NUMBER = re.compile(r"(?<!\S)\d+[.…]+")


def read_opening(game: AnyGame, texts: Iterable[str]) -> list[str]:
    """The moves, one to a text and as the game spells them, or a `Refusal`.

    A text is taken apart only if it is no move as it stands, so no game's own spelling is misread.
    """
    position, spelled = game.start(), []
    unread = list(texts)[::-1]
    while unread:
        text = unread.pop()
        try:
            move: Any = find_move(game, position, text)
        except Refusal:
            parts = _parts(game, text)
            if parts == [text] or not text.strip():
                raise
            unread += reversed(parts)
        else:
            spelled.append(game.move_text(move))
            position = game.play(position, move)
    return spelled


def _parts(game: AnyGame, text: str) -> list[str]:
    """Its words, without move numbers. Moves of one character need no spaces between them."""
    words = text.replace(",", " ").split()
    if words == [text]:
        words = _MOVE_NUMBER.sub("", text).split()
    if words != [text]:
        return words
    first_moves = [game.move_text(move) for move in game.legal_moves(game.start())]
    is_a_run = all(len(each) == 1 for each in first_moves) and text[0] in first_moves
    return list(text) if is_a_run else words
