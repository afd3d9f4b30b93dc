"""Games in real time: each seat's queue, the ticks, the countdown and pauses."""

from math import ceil, inf

from msgspec.structs import replace

from glowboard.engine.table.context import Context
from glowboard.engine.table.table import Table, Ticking
from glowboard.protocol.inputs import AnyInput, Move
from glowboard.protocol.state import RealTime, SeatNumber

COUNTDOWN_SECONDS = 3
# Two quick presses both count, but a held key's repeats do not go on steering afterwards.
QUEUE_LENGTH = 2
LATEST_MOVES = 32
SAVE_SECONDS = 5.0
# More ticks than can pass between two saves.
RESERVED_TURNS = 1000


def begun(table: Table) -> Table:
    """Set up the ticks of a game that has just started, or has been read from the store."""
    if not (table.position.variant.is_real_time and table.match.phase == "playing"):
        return replace(table, ticking=None)
    # With a seat still empty, wait for an ok, so that someone can sit down first.
    seats = table.match.seats
    is_short = any(not (seat.is_computer or seat.owner) for seat in seats)
    ticking = Ticking(((),) * len(seats), table.turn, is_halted=is_short)
    return replace(table, ticking=ticking, reserved_turn=table.turn + RESERVED_TURNS)


def halted(table: Table) -> Table:
    """Wait for a player's ok."""
    if table.ticking is None:
        return table
    return replace(table, ticking=replace(table.ticking, is_halted=True, tick_at=None))


def following_pause(table: Table, now: float) -> Table:
    """A pause forgets what was queued, and play goes on after a countdown."""
    ticking = table.ticking
    assert ticking
    if table.is_paused:
        ticking = replace(ticking, tick_at=None, queues=((),) * len(ticking.queues))
    elif ticking.tick_at is None:
        ticking = replace(
            ticking, tick_at=now + COUNTDOWN_SECONDS, starts_at=now + COUNTDOWN_SECONDS
        )
    return replace(table, ticking=ticking)


def is_recent(table: Table, message: AnyInput) -> bool:
    """Whether to accept an old `turn`. People cannot keep up with ticks, so any of this game does.

    Not so for a whole move, which was worked out for one position.
    """
    if table.ticking is None or message.turn is None or isinstance(message, Move):
        return False
    return table.ticking.first_turn <= message.turn <= table.turn


def queued(table: Table, number: SeatNumber, text: str) -> Table:
    """A computer's move replaces its last. A person's is added, unless their queue is full."""
    ticking, side, seat = table.ticking, table.position.side_of(number), table.match.seat(number)
    assert ticking
    queues = list(ticking.queues)
    is_computer = seat.is_computer or seat.stand_in
    queues[side] = (text,) if is_computer else (*queues[side], text)[:QUEUE_LENGTH]
    ticking = replace(ticking, queues=tuple(queues), steered=ticking.steered | {number})
    return replace(table, ticking=ticking)


def next_due(table: Table, now: float) -> float:
    ticking = table.ticking
    if ticking is None:
        return inf
    if ticking.tick_at is None:
        return ticking.saves_at if table.is_paused else now
    counts_at = ticking.starts_at - _countdown(ticking, now) + 1 if now < ticking.starts_at else inf
    return min(_ticks_at(table, ticking), ticking.saves_at, counts_at)


def is_due(table: Table, now: float) -> bool:
    return table.ticking is not None and now >= _ticks_at(table, table.ticking)


def ticked(table: Table, context: Context) -> Table:
    ticking, now = table.ticking, context.now
    assert ticking and ticking.tick_at is not None
    position, queues = context.advance(table.match, table.turn, ticking.unsaved, ticking.queues)
    seconds = position.tick_seconds or 0
    # Ticks keep their rhythm through a small delay, but never race to catch up after a hitch.
    tick_at = (ticking.tick_at if now - ticking.tick_at < seconds / 4 else now) + seconds
    # The write comes between two ticks, so that it delays neither.
    saves_at = min(ticking.saves_at, now + SAVE_SECONDS)
    saves_at = now + seconds / 4 if saves_at <= tick_at else saves_at
    unsaved = ticking.unsaved + position.added
    ticking = replace(ticking, queues=queues, tick_at=tick_at, unsaved=unsaved, saves_at=saves_at)
    return replace(table, turn=table.turn + 1, position=position, ticking=ticking, turn_at=now)


def saved_up(table: Table) -> Table:
    """The table with its unsaved moves added to its match, ready to be stored."""
    ticking, match = table.ticking, table.match
    if ticking is None:
        return table
    for number in ticking.steered:
        match = match.changing_seat(number, steered=True)
    moves, digest = match.moves + ticking.unsaved, table.position.board_digest
    return replace(
        table,
        match=replace(match, moves=moves, board_digest=digest),
        ticking=replace(ticking, unsaved=(), saves_at=inf),
        reserved_turn=table.turn + RESERVED_TURNS,
    )


def shown(table: Table, now: float) -> tuple[tuple[str, ...], RealTime | None]:
    """The moves for the state, and what it says of real time."""
    moves, ticking = table.match.moves, table.ticking
    if not table.position.variant.is_real_time:
        return moves, None
    unsaved = ticking.unsaved if ticking else ()
    latest = (moves[-LATEST_MOVES:] + unsaved)[-LATEST_MOVES:]
    countdown = _countdown(ticking, now) if ticking and ticking.tick_at is not None else 0
    before = len(moves) + len(unsaved) - len(latest)
    return latest, RealTime(before, table.position.tick_seconds, countdown)


def _ticks_at(table: Table, ticking: Ticking) -> float:
    """When the next tick is due. Never, while the game waits for a move that has not come."""
    position = table.position
    waits = position.tick_seconds is None and not ticking.queues[position.side_of(position.to_move)]
    return inf if ticking.tick_at is None or waits else ticking.tick_at


def _countdown(ticking: Ticking, now: float) -> int:
    return max(0, ceil(ticking.starts_at - now - 1e-9))
