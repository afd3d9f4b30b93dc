"""Searches and levels that know a game only through the `Game` interface."""

from typing import Literal, get_args

Algorithm = Literal["auto", "minimax", "negamax", "minimax-ab", "negamax-ab", "mcts"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
