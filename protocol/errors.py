"""Errors for the person who runs a command, and for the device that sent an input."""

from typing import Literal

ErrorCode = Literal[
    "bad_input",
    "too_large",
    "illegal_move",
    "not_your_turn",
    "stale_turn",
    "wrong_phase",
    "seat_taken",
    "color_taken",
    "unknown_game",
    "no_computer",
    "not_allowed",
    "storage",
    "rate_limited",
    "game_error",
    "internal",
]


class UserError(Exception):
    """Something that only a person can fix. The command prints it and exits 2.

    >>> def run(settings, session):
    ...     raise UserError("no bell answers: check its wiring")
    """


class Refusal(Exception):
    """An input that the table refuses. It changes nothing, and the sender is told why."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
