"""A table's whole condition, as one immutable value."""

from math import inf
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from glowboard.engine.table.match import MatchSetup, Preferences, SavedTable, TableMatch
from glowboard.engine.table.reading import Sensed
from glowboard.games.check.answers import Picks
from glowboard.host.picture import Picture
from glowboard.host.referee import Queues
from glowboard.protocol.inputs import PhoneCode
from glowboard.protocol.messages import Event
from glowboard.protocol.state import BestScore, Notice, Offer, SeatNumber
from glowboard.protocol.text import plain

LONGEST_NOTICE = 200

MenuName = Literal[
    "welcome",
    "game",
    "opponent",
    "level",
    "first",
    "length",
    "clock",
    "players",
    "name",
    "color",
    "pause",
    "confirm",
    "resign",
    "offer",
    "look",
    "wake",
    "phone",
    "brightness",
    "shut_down",
]


class OpenMenu(Struct, frozen=True):
    """`focus` is an item's id, not an index, so it stays put when other items come and go.

    A menu with an `owner` is that sender's, and closes by itself. One without is anyone's, though
    its items may suit its `opener`. `seat` is the seat that it is about.
    """

    name: MenuName
    focus: str | None = None
    owner: str | None = None
    opener: str | None = None
    seat: SeatNumber | None = None
    closes_at: float | None = None
    phone_code: PhoneCode | None = None


class SuggestedMove(NamedTuple):
    words: str
    cells: Picks


class Failure(NamedTuple):
    """Why the game cannot go on from its position, and since when."""

    text: str
    at: float


class Contact(Struct, frozen=True):
    """When a seat's owner last sent an input or, if it has sent none, when it was seated.

    confirmed: it has sent an input.
    walked_away: it counts as gone, even while online, until it sends another.
    device: the sender of that input. The table's own seats can be played by several devices.
    """

    at: float
    confirmed: bool = False
    walked_away: bool = False
    device: str | None = None


class OpenOffer(Struct, frozen=True):
    """`moves` is how many an undo takes back. With no answer by `closes_at`, it is declined."""

    shown: Offer
    moves: int
    closes_at: float


class Ticking(Struct, frozen=True):
    """What a game in real time keeps in memory between its ticks.

    tick_at: when the next tick is due. None while it is paused, and before its countdown.
    starts_at: when the countdown ends.
    unsaved: the moves since the last save. They are added to the match at `saves_at`.
    queues: by side, the moves that are waiting for a tick.
    steered: the seats whose players have asked for a move.
    is_halted: the game waits for a player's ok.
    """

    queues: Queues
    first_turn: int
    tick_at: float | None = None
    starts_at: float = 0
    unsaved: tuple[str, ...] = ()
    saves_at: float = inf
    steered: frozenset[SeatNumber] = frozenset()
    is_halted: bool = False


class Table(Struct, frozen=True, kw_only=True):
    """The first six fields are stored. Cursor and menu steps change only the rest.

    turn_at: when this turn began, or play went on after a pause.
    stopped_at: when an input was refused through no fault of its sender. The clock waits.
    is_restored: the turn dates from before a restart, and its player may not be back yet.
    hint_for: the phone that alone is to show the hint.
    contacts: by the owner of each seat.
    declined: the seats whose offer was declined, and which have not moved since.
    reserved_turn: stored in place of `turn`, so that ticks need no write and no turn repeats.
    has_arrows: the devices that have been seen to press up or down.
    passed_over: AIs that were given a seat here and did not move.
    """

    turn: int
    match: TableMatch
    match_setup: MatchSetup
    configured_setup: MatchSetup
    set_aside: tuple[TableMatch, ...]
    preferences: Preferences

    position: Picture
    picked: Picks = ()
    cursor: int = 0
    menu: OpenMenu | None = None
    hint_wanted: bool = False
    hint: SuggestedMove | None = None
    hint_for: str | None = None
    notice: Notice | None = None
    asleep: bool = False
    active_at: float
    turn_at: float
    stopped_at: float | None = None
    failure: Failure | None = None
    contacts: dict[str, Contact]
    offer: OpenOffer | None = None
    declined: frozenset[SeatNumber] = frozenset()
    passed_over: frozenset[str] = frozenset()
    waits_for_computer: bool = False
    is_restored: bool
    ticking: Ticking | None = None
    reserved_turn: int = 0
    has_arrows: frozenset[str] = frozenset()
    best: tuple[BestScore, ...] = ()
    sensed: Sensed | None = None

    @property
    def saved(self) -> SavedTable:
        return SavedTable(
            max(self.turn, self.reserved_turn),
            self.match,
            self.match_setup,
            self.configured_setup,
            self.set_aside,
            self.preferences,
        )

    @property
    def counts(self) -> bool:
        """Whether every person has made a move of their own in this game."""
        match, position = self.match, self.position
        if position.variant.is_real_time:
            steered = self.ticking.steered if self.ticking else ()
            seats = enumerate(match.seats, start=1)
            return all(seat.is_computer or seat.steered or at in steered for at, seat in seats)
        own = position.moved_by[match.opening :] if match.opening else position.moved_by
        for side, number in enumerate(position.order):
            if side not in own and match.seats[number - 1].kind == "human":
                return False
        return True

    @property
    def is_paused(self) -> bool:
        """Computers and ticks wait while a menu is open."""
        match = self.match
        if self.ticking:
            return self.menu is not None or self.ticking.is_halted
        if self.menu is None and not match.paused:
            return False
        return match.is_running and match.is_between_computers

    @property
    def is_shutting_down(self) -> bool:
        return self.notice is not None and self.notice.kind == "shutdown"

    def on_next_turn(self, match: TableMatch, position: Picture, now: float) -> "Table":
        """The table with a new position, and nothing left over from the old one."""
        is_about_it = self.menu is not None and self.menu.name == "offer"
        return replace(
            self,
            menu=None if is_about_it else self.menu,
            offer=None,
            turn=self.turn + 1,
            match=replace(match, board_digest=position.board_digest),
            position=position,
            picked=(),
            cursor=0,
            hint_wanted=False,
            hint=None,
            turn_at=now,
            stopped_at=None,
            failure=None,
            best=(),
            ticking=self.ticking if match.phase == "playing" else None,
            is_restored=False,
        )


class Step(Struct, frozen=True):
    """A table after an input or a tick.

    If a game has just ended, `finished` is its match. If the table has gone on from there, `ended`
    is the table as that game left it.
    """

    table: Table
    events: tuple[Event, ...] = ()
    finished: TableMatch | None = None
    shuts_down: bool = False
    ended: Table | None = None


def then(step: Step, after: Step | Table) -> Step:
    """Join two steps, keeping the events and the result of a game that ended in the first."""
    after = as_step(after)
    if not step.finished:
        return after
    events = step.events + after.events
    return replace(after, events=events, finished=step.finished, ended=step.table)


def as_step(outcome: Step | Table) -> Step:
    return outcome if isinstance(outcome, Step) else Step(outcome)


def game_notice(fault: str, sequel: str = "") -> Notice:
    """The `sequel` says what came of the fault, if there is room."""
    whole = plain(f"{fault}. {sequel}")
    fits = sequel and len(whole) <= LONGEST_NOTICE
    return Notice("game", whole if fits else plain(fault)[:LONGEST_NOTICE])
