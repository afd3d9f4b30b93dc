"""Rebuilds a real-time game's full list of moves, since each state carries only the latest."""

from math import inf

from msgspec.structs import replace

from glowboard.protocol.inputs import Moves
from glowboard.protocol.state import State

ASK_AGAIN_SECONDS = 1.0


class MoveLog:
    """One table's moves. If `whole` finds a gap, send `request()` and pass the reply to `hear`."""

    def __init__(self) -> None:
        self._moves: tuple[str, ...] = ()
        self._turn: int | None = None
        self._asked_at = -inf

    def whole(self, state: State) -> State | None:
        """The state with all its moves, or None if some were missed."""
        if state.real_time is None:
            return state
        before, latest = state.real_time.before, state.moves
        known = self._moves[before : before + len(latest)]
        # Each turn adds at least one move. If more turns have passed than `latest` has moves, the
        # log may be from another game.
        is_near = self._turn is None or 0 <= state.turn - self._turn <= len(latest)
        if before and not (is_near and known and known == latest[: len(known)]):
            return None
        if not before or len(known) < len(latest):
            self._moves = self._moves[:before] + latest
        self._turn = state.turn
        return replace(state, moves=self._moves[: before + len(latest)])

    def request(self, now: float) -> Moves | None:
        if now < self._asked_at + ASK_AGAIN_SECONDS:
            return None
        self._asked_at = now
        return Moves(id="moves")

    def hear(self, moves: tuple[str, ...]) -> None:
        self._moves, self._turn = moves, None
