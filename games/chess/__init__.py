"""Chess, on python-chess. That library is GPL-3.0-or-later, so it is an optional extra."""

from importlib.util import find_spec

from glowboard.protocol.errors import UserError

if find_spec("chess") is None:
    raise UserError(
        'it needs the chess extra: install Glowboard with it, as in pip install ".[chess]"'
    )

from glowboard.games.chess.rules import Chess

__all__ = ["Chess"]
