"""What the engine asks of a game. These functions run in a host, or here for a built-in game.

Each function is given all the moves, so a new host can answer at once. The module remembers the
last position of each `user`, such as a table, and replays only the moves that differ.
"""

from collections import deque
from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from random import Random
from typing import Any

from msgspec import Struct

from glowboard.games.check.answers import Picks, checked
from glowboard.games.check.faults import GameFault, definition_of
from glowboard.games.game import CHANCE
from glowboard.games.notation import find_move, split_moves
from glowboard.host.loader import GameSpec, variant_of
from glowboard.host.picture import Effect, Picture, in_cursor_order
from glowboard.protocol.cells import cell_names
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import Highlight, Result, SeatNumber, turn_order

# By side, the moves that are waiting for a tick.
Queues = tuple[tuple[str, ...], ...]

RECENT_MOVES = 6
MOST_MOVES_AT_ONCE = 1000
# A real-time game keeps only one position in this many. Going back replays from the one before.
_KEPT_EVERY = 256
_FIRST = itemgetter(0)


class Ply(Struct, frozen=True):
    """A position, and how it came about. `words` and `picks` are of the last move by a player.

    `latest` holds each side's last move, as that side and its cells, the oldest first.
    `written` is the move that led here, as a move list writes it.
    """

    position: Any
    words: str | None = None
    picks: Picks = ()
    latest: tuple[tuple[int, Picks], ...] = ()
    recent: tuple[str, ...] = ()
    written: str = ""
    roll: tuple[int, ...] = ()


class Line:
    """The positions along a list of `moves`. `plies` has one more, for the start."""

    def __init__(self, spec: GameSpec) -> None:
        self.spec, self.rules = spec, checked(spec.create())
        self.moves: list[str] = []
        self._ply = Ply(self.rules.start())
        self.plies: list[Ply | None] = [self._ply]
        self._variant = variant_of(spec)
        self._is_real_time = self._variant.is_real_time
        self._moved_by: list[int] = []
        # A known prefix of `moves`. If a caller passes this same object, `follow` skips comparing.
        self._base: Sequence[str] = ()
        # The side, moves and picks that `picture` found here, which `_play` can reuse.
        self._known: tuple[int, dict[str, Any], dict[str, Picks]] | None = None

    @property
    def position(self) -> Any:
        return self._ply.position

    def follow(self, moves: Sequence[str], more: Sequence[str] = ()) -> None:
        """Go to the position after these moves and `more`, in any spelling that the game reads."""
        start = len(moves) if moves is self._base else 0
        wanted, had = [*moves[start:], *more], self.moves[start:]
        shared = len(had)
        if wanted[:shared] != had:
            pairs = enumerate(zip(wanted, had, strict=False))
            shared = next((at for at, (a, b) in pairs if a != b), min(shared, len(wanted)))
            self._go_back_to(start + shared)
        self._base = ()
        for text in wanted[shared:]:
            self._play(text)
        self._base = moves

    def read(self, typed: Sequence[str]) -> None:
        """Go to the position after moves as people write them, such as `1. e4 c5` or `4435`.

        A text is split only if it is not a move as it stands, so no game's own spelling is
        misread. A pass that was forced may be left out.
        """
        self.follow(())
        self._base, unread = (), deque(filter(str.strip, typed))
        while unread:
            text = unread.popleft()
            try:
                self._play(text)
            except Refusal as refusal:
                if refusal.code != "illegal_move":
                    raise
                parts = split_moves(self.rules.game, self.position, text)
                if parts == [text]:
                    if list(self.picture(1).legal) != ["pass"]:
                        where = f"move {len(self.moves) + 1}: " if self.moves else ""
                        raise Refusal(refusal.code, where + refusal.message) from None
                    parts = ["pass", text]
                unread.extendleft(reversed(parts))

    def at_turn_of(self, side: int) -> Any:
        """The position in which `side` moves in this tick, if the sides before it stay idle.

        None if the side has no move in this tick.
        """
        rules, position = self.rules, self.position
        for _ in rules.sides:
            if rules.outcome(position) or (mover := rules.to_move(position)) == CHANCE:
                break
            if mover == side:
                return position
            if rules.tick_seconds(position) is None:
                break
            position = rules.play(position, rules.idle_move(position))
        return None

    def draw(self, rng: Random) -> None:
        """Make chance's move."""
        moves, weights = self.rules.chances(self.position)
        self._make(CHANCE, self.rules.move_text(rng.choices(moves, weights)))

    def go_on(self, queues: Queues | None, seed: str) -> Queues:
        """Make every move that needs no player's input. Passing `queues` means a tick is due."""
        rules, left, is_due = self.rules, [deque(each) for each in queues or ()], bool(queues)
        rng: Random | None = None
        for _ in range(MOST_MOVES_AT_ONCE):
            if rules.outcome(self.position):
                break
            if (side := rules.to_move(self.position)) == CHANCE:
                self.draw(rng := rng or Random(seed))
            elif is_due or (queues and rules.tick_seconds(self.position) == 0):
                is_due = False
                self._take(side, left[side])
            else:
                break
        else:
            place = definition_of(type(rules.game), "tick_seconds" if queues else "to_move")
            raise GameFault(self.spec.id, f"it goes on without ever waiting for a player ({place})")
        return tuple(map(tuple, left))

    def picture(self, first: SeatNumber, since: int | None = None) -> Picture:
        """The position as plain data. Its `added` holds the moves from the index `since` on."""
        rules, ply = self.rules, self._ply
        position, constants, defines = ply.position, rules.constants, rules.defines
        order = turn_order(first, len(rules.sides))
        result, side = rules.outcome(position, first), rules.to_move(position)
        is_choice = result is None and side != CHANCE
        moves = rules.move_text(rules.legal_moves(position)) if is_choice else {}
        legal = rules.picks(position, moves)
        board, digest = rules.board(position, first)
        self._known = side, moves, legal
        played = () if self._is_real_time else tuple(self.moves)
        moved_by = () if self._is_real_time else tuple(self._moved_by)
        self._base = played or self._base
        return Picture(
            self._variant,
            order,
            played,
            moved_by,
            ply.words,
            ply.picks,
            ply.recent,
            order[max(side, 0)],
            result,
            legal,
            in_cursor_order(board, map(_FIRST, legal.values())),
            board,
            digest,
            rules.pieces(board),
            tuple(self._highlights(order, result)),
            constants.sides,
            constants.side_pieces,
            rules.scores(position) if "scores" in defines else None,
            rules.status(position) if "status" in defines else None,
            self._spared(order) if "is_draw_on_time" in defines and not result else (),
            () if since is None else tuple(self.moves[since:]),
            ply.roll,
            rules.tick_seconds(position) if self._is_real_time and is_choice else None,
            result is None and side == CHANCE,
        )

    def _go_back_to(self, length: int) -> None:
        kept = length
        while (ply := self.plies[kept]) is None:
            kept -= 1
        again = self.moves[kept:length]
        del self.plies[kept + 1 :], self.moves[kept:], self._moved_by[kept:]
        self._ply, self._known, self._base = ply, None, ()
        for text in again:
            self._play(text)

    def _take(self, side: int, queue: deque[str]) -> None:
        """Play the first move in the queue that is legal now, or else the idle move."""
        while queue:
            try:
                return self._play(queue.popleft())
            except Refusal as refusal:
                if refusal.code != "illegal_move":
                    raise
        if self.rules.tick_seconds(self.position) is not None:
            self._make(side, self.rules.move_text([self.rules.idle_move(self.position)]))
        return None

    def _play(self, text: str) -> None:
        if self._known and text in self._known[1]:
            side, moves, paths = self._known
            self._make(side, {text: moves[text]}, paths[text])
        else:
            rules, position = self.rules, self.position
            move = find_move(rules.game, position, text)
            self._make(rules.to_move(position), rules.move_text([move]))

    def _make(self, side: int, by_text: dict[str, Any], picks: Picks | None = None) -> None:
        ((text, move),) = by_text.items()
        after = self.rules.play(self.position, move)
        if self._is_real_time:
            ply = Ply(after)
        elif side == CHANCE:
            ply = self._after_chance(after, move)
        else:
            picks = picks or self.rules.picks(self.position, by_text)[text]
            ply = self._after_choice(after, side, move, text, picks)
        is_kept = not self._is_real_time or len(self.plies) % _KEPT_EVERY == 0
        self.plies.append(ply if is_kept else None)
        self.moves.append(text)
        self._moved_by.append(side)
        self._ply, self._known = ply, None

    def _after_chance(self, after: Any, move: Any) -> Ply:
        rules, ply = self.rules, self._ply
        roll, written = rules.dice(move), rules.describe_move(ply.position, move)
        recent = (*ply.recent[1 - RECENT_MOVES :], written) if roll else ply.recent
        return Ply(after, ply.words, ply.picks, ply.latest, recent, written, (ply.roll + roll)[-6:])

    def _after_choice(self, after: Any, side: int, move: Any, text: str, picks: Picks) -> Ply:
        rules, ply = self.rules, self._ply
        position, defines = ply.position, rules.defines
        words = rules.describe_move(position, move) if "describe_move" in defines else text
        number = "move_number" in defines and rules.move_number(position)
        written = f"{number or f'{len(self.plies)}.'} {words}"
        cells = tuple(filter(rules.cell_indices.__contains__, picks))
        latest = (*[each for each in ply.latest if each[0] != side], (side, cells))
        return Ply(after, words, picks, latest, (*ply.recent[1 - RECENT_MOVES :], written), written)

    def _spared(self, order: Sequence[SeatNumber]) -> tuple[SeatNumber, ...]:
        draws = partial(self.rules.is_draw_on_time, self.position)
        return tuple([seat for side, seat in enumerate(order) if draws(side)])

    def _highlights(self, order: Sequence[SeatNumber], result: Result | None) -> list[Highlight]:
        ply, rgb = self._ply, self.rules.constants.last_move_rgb
        # The newer move comes last, so that it is drawn on top.
        marks = [
            Highlight(cell, "last_move", order[side], rgb[side])
            for side, cells in ply.latest
            for cell in cells
        ]
        if "highlights" in self.rules.defines:
            marks += self.rules.highlights(ply.position)
        if result:
            marks += [Highlight(cell, "win", result.winner) for cell in result.line]
        return marks


_lines: dict[str, Line] = {}


def line_of(spec: GameSpec, user: str, moves: Sequence[str], more: Sequence[str] = ()) -> Line:
    line = _lines.get(user)
    if line is None or not _is_same(line.spec, spec):
        line = _lines[user] = Line(spec)
    line.follow(moves, more)
    return line


def read_game(spec: GameSpec, user: str, typed: Sequence[str]) -> Line:
    """Read a game as people write it. The first text may also set options."""
    if typed and (options := checked(spec.create()).read_options(typed[0])):
        spec = spec._replace(options=spec.options | options)
    line = line_of(spec, user, ())
    line.read(typed)
    return line


def look(
    spec: GameSpec, user: str, first: SeatNumber, moves: Sequence[str], as_typed: bool = False
) -> Picture:
    """If the game has no seat `first`, seat 1 has the first side."""
    line = (read_game if as_typed else line_of)(spec, user, moves)
    return line.picture(first if first <= len(line.rules.sides) else 1)


def why_not(spec: GameSpec, user: str, moves: Sequence[str], picks: Picks) -> str:
    """Why the last of these picks cannot be made, in the game's own words if it has any."""
    line = line_of(spec, user, moves)
    is_cell = picks[-1] in line.rules.cell_indices
    return (is_cell and line.rules.why_not(line.position, picks)) or line.picture(1).why_not(picks)


def advance(
    spec: GameSpec,
    user: str,
    first: SeatNumber,
    moves: Sequence[str],
    more: Sequence[str],
    queues: Queues | None,
    seed: str,
) -> tuple[Picture, Queues]:
    """Play `moves`, `more`, then chance and any tick. Returns the picture and the queues left."""
    line = line_of(spec, user, moves, more=more)
    since = len(line.moves)
    left = line.go_on(queues, seed) if queues or "chances" in line.rules.defines else ()
    return line.picture(first, since), left


def effects(spec: GameSpec, user: str, moves: Sequence[str]) -> dict[str, Effect]:
    """What each legal move would do to the board, by its text."""
    line = line_of(spec, user, moves)
    rules, position = line.rules, line.position
    legal = rules.move_text(rules.legal_moves(position))
    board, _ = rules.board(position, 1)
    before = dict(zip(cell_names(board.width, board.height), board.cells, strict=True))
    paths = {
        text: tuple(filter(before.__contains__, picks))
        for text, picks in rules.picks(position, legal).items()
    }
    changes = {}
    for text, move in legal.items():
        after = zip(before, rules.board(rules.play(position, move), 1)[0].cells, strict=True)
        changes[text] = {(name, cell) for name, cell in after if cell != before[name]}
    beginnings = {path[:length] for path in paths.values() for length in range(1, len(path))}
    found = {}
    for text, changed in changes.items():
        clears = frozenset(name for name, cell in changed if cell is None)
        found[text] = Effect(
            clears,
            frozenset(name for name, _ in changed if before[name] is None),
            frozenset(name for name in paths[text] if before[name]) - clears,
            frozenset(map(_FIRST, changed)).union(paths[text]),
            paths[text] in beginnings or any(map(changed.__lt__, changes.values())),
        )
    return found


def _is_same(one: GameSpec, other: GameSpec) -> bool:
    """`==` is not enough: options of 1 and True are equal, but a game accepts only one of them."""
    return one == other and (one.options is other.options or one.create() is other.create())
