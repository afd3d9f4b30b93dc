"""A table with real pieces: taking their moves, and saying how to put them right."""

from itertools import takewhile
from math import inf

from msgspec.structs import replace

from glowboard.engine.table import clocks, play, reading, sitting
from glowboard.engine.table.context import Context, is_guest
from glowboard.engine.table.lineup import attendance
from glowboard.engine.table.lineup.rights import actor_of
from glowboard.engine.table.reading import Cells, Sensed
from glowboard.engine.table.table import Step, Table
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Sense
from glowboard.protocol.state import Board, Highlight, RealPieces

# Multiplies the wait for a move that may be the start of another, as a rook's is of castling.
PATIENCE = 4
# How many cells' names fit on a line of an LCD.
_MOST_NAMED = 3
_LOOKS = {
    "clear": ("#ff2000", "ring"),
    "fill": ("#00e040", "fill"),
    "swap": ("#ff00c0", "ring"),
    "reach": ("#00a0ff", "dot"),
}


def report(table: Table, message: Sense, sender: str, context: Context) -> Step | Table:
    if is_guest(sender):
        raise Refusal("not_allowed", "only a device at the table can sense its pieces")
    old, now = table.sensed, context.now
    if message.occupied is None:
        return _with(table, None, context) if old and old.device == sender else table
    occupied = _checked(message, table)
    if old and (old.device, old.occupied) == (sender, occupied):
        return table
    table = replace(following(table, context) if old else table, asleep=False, active_at=now)
    old = table.sensed
    if old is None or old.device != sender:
        wanted = reading.occupied_in(table.position)
        first = Sensed(sender, occupied, table.position, wanted, now, "behind")
        return _with(table, _read(first, table, context), context)
    changed = old.occupied ^ occupied
    passed = (old.found[0], ()) if len(old.found) == 1 else old.passed
    # Once any other cell changes, assume that the swaps were made too fast for the switches.
    has_gone_on = old.stage == "reading" and not changed <= old.stale
    sensed = replace(
        old,
        occupied=occupied,
        changed_at=now,
        stale=frozenset() if has_gone_on else old.stale - (changed & occupied),
        trail=reading.extended(old.trail, changed),
        passed=passed and (passed[0], reading.extended(passed[1], changed)),
    )
    if old.is_asking:
        table = replace(table, picked=(), cursor=0)
    table = _with(table, _read(sensed, table, context), context)
    return settle(table, context) if now >= next_due(table) else table


def following(table: Table, context: Context) -> Table:
    """Compare the pieces with the table's position, which may have just changed."""
    old, position = table.sensed, table.position
    assert old
    if context.roster.offline_since(old.device) not in (None, inf):
        return _with(table, None, context)
    if old.position is position:
        return _with(table, old, context)
    if old.position.variant.size != position.variant.size or not position.variant.real_pieces:
        return replace(table, sensed=None)
    wanted, before = reading.occupied_in(position), old.position
    is_by_hand = any(position.moves == (*before.moves, text) for text in old.found)
    stale = frozenset() if is_by_hand else old.stale | reading.replaced(before, position)
    # After a pass, the next move may be on the board already.
    is_same = old.stage == "reading" and wanted == old.wanted
    sensed = Sensed(
        old.device,
        old.occupied,
        position,
        wanted,
        context.now,
        "reading" if is_same else "behind",
        stale=stale & wanted & old.occupied,
        trail=old.trail if is_same else (),
    )
    return _with(table, _read(sensed, table, context), context)


def next_due(table: Table) -> float:
    """When to call `settle`. That is early if a move is on the board and time is running out."""
    sensed = table.sensed
    if sensed is None:
        return inf
    if sensed.position is not table.position:
        return -inf
    is_move = len(sensed.found) == 1
    return min(sensed.settles_at, clocks.runs_out_at(table)) if is_move else sensed.settles_at


def settle(table: Table, context: Context) -> Step:
    """The pieces have come to rest: play their move, ask which it was, or mark them as wrong."""
    assert table.sensed
    sensed = replace(table.sensed, settles_at=inf)
    if len(sensed.found) == 1:
        if step := _move(table, sensed.found[0], context):
            return step
        sensed = replace(sensed, found=(), effects=None)
    elif sensed.found:
        return Step(_asking(replace(table, sensed=sensed), sensed.found))
    elif step := _answered_early(table, context):
        return step
    if not reading.under_way(sensed):
        stage = sensed.stage if reading.can_be_corrected(sensed) else "lost"
        sensed = replace(sensed, is_wrong=True, stage=stage)
    return Step(replace(table, sensed=sensed))


def shown(table: Table) -> tuple[RealPieces, tuple[Highlight, ...], tuple[str, str] | None]:
    """For the state: the pieces, the cells to mark, and any status with its id."""
    sensed, board = table.sensed, table.position.board
    assert sensed
    pieces = RealPieces(sensed.device, tuple(sorted(sensed.occupied)))
    if table.match.phase != "playing" or sensed.position is not table.position:
        return pieces, (), None
    if sensed.is_asking:
        return pieces, (), ("which_move", "Choose, then press ok")
    highlights = tuple(
        Highlight(cell, kind, None, *_LOOKS[kind], words)
        for kind, cells in _marks(sensed).items()
        for words in [_words(kind, cells, board)]
        for cell in sorted(cells)
    )
    needs_a_hand = any(each.text for each in highlights)
    return pieces, highlights, ("fix_board", "Put the pieces right") if needs_a_hand else None


def _words(kind: str, cells: Cells, board: Board) -> str | None:
    if kind == "reach":
        return None
    named = (
        map(board.label, sorted(cells)) if len(cells) <= _MOST_NAMED else [f"{len(cells)} cells"]
    )
    return " ".join([kind.capitalize(), *named])


def _marks(sensed: Sensed) -> dict[str, Cells]:
    missing, extra, swap = sensed.missing, sensed.extra, sensed.stale & sensed.occupied
    if sensed.stage != "reading" or sensed.is_wrong or (missing | extra) <= sensed.stale:
        return {"clear": extra, "swap": swap, "fill": missing}
    moves = reading.under_way(sensed) if missing and not sensed.found else {}
    if extra and len(moves) == 1 and sensed.settles_at == inf:
        (effect,) = moves.values()
        if effect.fills & extra:  # What is left of a move in several parts
            return {"clear": effect.clears - missing, "fill": effect.fills - extra}
    # The first cell of a move is where its piece is lifted.
    paths = [sensed.position.legal[text] for text in moves]
    ahead = {cell for path in paths for cell in (path[1:] if path[0] in missing else path)}
    return {"reach": frozenset(ahead & cell_indices(*sensed.position.variant.size).keys()) - extra}


def _checked(message: Sense, table: Table) -> Cells:
    variant = table.position.variant
    board = "{} is played on {}×{}".format(variant.title, *variant.size)
    if not variant.real_pieces:
        raise Refusal("not_allowed", f"{variant.title} cannot be played with real pieces")
    if message.size not in (None, variant.size):
        raise Refusal("bad_input", "{}, not on {}×{}".format(board, *message.size or ()))
    occupied = frozenset(map(str.lower, message.occupied or ()))
    if unknown := occupied - cell_indices(*variant.size).keys():
        raise Refusal("bad_input", f"there is no cell '{min(unknown)}': {board}")
    return occupied


def _read(sensed: Sensed, table: Table, context: Context) -> Sensed:
    """Work out the move at once, so that little is left to do when it has settled."""
    if sensed.occupied == sensed.wanted:
        at_rest = replace(sensed, stage="reading", settles_at=inf, is_wrong=False)
        return replace(at_rest, trail=(), found=(), passed=None)
    if sensed.stage != "reading" or table.match.phase != "playing":
        return replace(sensed, stage="lost" if sensed.stage == "lost" else "behind", found=())
    if sensed.effects is None and actor_of(table, sensed.device, context).can("move"):
        sensed = replace(sensed, effects=context.effects(table.match))
    found, seconds = reading.moves_shown(sensed), context.config.settings.settle_seconds
    if sensed.effects and any(sensed.effects[text].may_go_on for text in found):
        seconds *= PATIENCE
    is_wrong = sensed.is_wrong and not (found or reading.under_way(sensed))
    return replace(sensed, found=found, settles_at=sensed.changed_at + seconds, is_wrong=is_wrong)


def _with(table: Table, sensed: Sensed | None, context: Context) -> Table:
    """Store `sensed`. A person's clock stops while they make the pieces match the game."""
    was_held = bool(table.sensed and table.sensed.holds_clock and table.stopped_at is not None)
    is_busy = sensed and (sensed.stage == "behind" or sensed.stale - sensed.occupied)
    holds = False
    if sensed and is_busy and (was_held or clocks.running_seat(table)):
        holds = actor_of(table, sensed.device, context).can("move")
    if holds != was_held:
        table = (clocks.stopped if holds else clocks.resumed)(table, context.now)
    return replace(table, sensed=sensed and replace(sensed, holds_clock=holds))


def _move(table: Table, text: str, context: Context) -> Step | None:
    """Play the move, timed to when its last piece was put down. None if the device may not move."""
    sensed = table.sensed
    assert sensed
    actor = actor_of(table, sensed.device, context)
    if not actor.can("move"):
        return None
    table = clocks.excused(sitting.take_up(table, actor), context.now - sensed.changed_at)
    step = play.move(replace(table, notice=None), text, context)
    after = attendance.hear(step.table, actor.owner, context.now, actor.sender)
    return replace(step, table=following(after, context))


def _answered_early(table: Table, context: Context) -> Step | None:
    """Play a move that never settled, because the next player has already made their reply."""
    old = table.sensed
    assert old
    if old.passed is None or reading.under_way(old):
        return None
    text, trail = old.passed
    step = _move(replace(table, sensed=replace(old, found=(text,))), text, context)
    if step is None or step.table.sensed is None:
        return None
    sensed = replace(step.table.sensed, stage="reading", trail=trail, changed_at=old.changed_at)
    sensed = _read(sensed, step.table, context)
    # An extra occupied cell alone is not a reply: it may be the same piece, off centre.
    if not (sensed.found and sensed.missing):
        return None
    return replace(step, table=_with(step.table, sensed, context))


def _asking(table: Table, moves: tuple[str, ...]) -> Table:
    """Make the picks that these moves share, and leave the rest to the player."""
    paths = [table.position.legal[text] for text in moves]
    shared = takewhile(lambda picks: len(set(picks)) == 1, zip(*paths, strict=False))
    picked = tuple(picks[0] for picks in shared)
    cursor = table.position.choices(picked).index(paths[0][len(picked)])
    return replace(table, picked=picked, cursor=cursor)
