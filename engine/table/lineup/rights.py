"""What each sender may do. An input is checked against this once, and pages are told it."""

from functools import lru_cache
from itertools import islice
from math import inf
from operator import is_
from typing import NamedTuple

from msgspec import Struct

from glowboard.engine.table.context import Context, is_guest
from glowboard.engine.table.lineup import attendance, computers
from glowboard.engine.table.lineup.attendance import Attendance
from glowboard.engine.table.match import TABLE
from glowboard.engine.table.table import Table
from glowboard.protocol.errors import Refusal
from glowboard.protocol.state import ANY_DEVICE, ANY_GUEST, Phase, Rights, SeatNumber

# The most moves that one undo takes back.
_UNDO_REACH = 64
# A control that has no part in the match. No device can have this id.
_ANY_CONTROL = "?"


class SeatFacts(Struct, frozen=True):
    """`mover` makes the seat's moves: its owner, or an AI once its player `is_out`."""

    is_computer: bool
    owner: str | None
    mover: str | None
    is_gone: bool
    is_out: bool
    is_freed: bool
    can_undo: bool


class Facts(Struct, frozen=True, cache_hash=True):
    """All that rights depend on. Few combinations occur, so the answers are cached.

    `organizer` is set while a tournament has the table.
    """

    seats: tuple[SeatFacts, ...]
    phase: Phase
    to_move: SeatNumber
    counts: bool
    is_untouched: bool
    spared: tuple[SeatNumber, ...]
    has_ai: bool
    organizer: str | None
    is_tournament: bool
    menu: str | None
    menu_owner: str | None
    is_paused: bool
    waiting: tuple[SeatNumber, ...]
    declined: frozenset[SeatNumber]
    is_real_time: bool


class Actor(NamedTuple):
    """The sender of an input. `owner` is the sender, or `TABLE` for a device with no seat."""

    sender: str
    owner: str
    is_control: bool
    rights: Rights
    facts: Facts

    @property
    def is_phone(self) -> bool:
        return is_guest(self.sender)

    def can(self, word: str) -> bool:
        return word in self.rights.can


class _Survey(NamedTuple):
    """A cached `survey`, valid from `since` to `until` while the table has the same `parts`."""

    parts: tuple[object, ...]
    roster_changes: int
    since: float
    until: float
    found: list[Attendance]
    facts: Facts


_surveys: dict[str, _Survey] = {}


def survey(table: Table, context: Context) -> tuple[list[Attendance], Facts]:
    """Each seat's attendance, and the facts. Every input needs them twice, so they are cached.

    The cache is used only while everyone is there and no clock runs. An input can then only delay
    someone's going away, so `until` is never too late.
    """
    match, roster, now = table.match, context.roster, context.now
    parts = match, table.position, table.menu, table.offer, table.declined, table.ticking, roster
    last = _surveys.get(context.config.table)
    is_fresh = last and last.since <= now < last.until and last.roster_changes == roster.changes
    if last and is_fresh and all(map(is_, parts, last.parts)):
        return last.found, last.facts
    found = attendance.of_all(table, context)
    facts, until = _facts_of(table, found, context), now if match.clock or match.organizer else inf
    for each in found:
        until = now if each.away or each.gone else min(until, each.changes_at)
    _surveys[context.config.table] = _Survey(parts, roster.changes, now, until, found, facts)
    return found, facts


def _facts_of(table: Table, found: list[Attendance], context: Context) -> Facts:
    match, position, menu = table.match, table.position, table.menu
    movers = set(islice(position.movers(), _UNDO_REACH))
    seats = [
        SeatFacts(
            seat.kind == "computer",
            owner := seat.owner,
            seat.stand_in or owner,
            each.gone,
            seat.place is not None or seat.left,
            seat.freed,
            number in movers,
        )
        for number, seat, each in zip(match.numbers, match.seats, found, strict=True)
    ]
    return Facts(
        tuple(seats),
        match.phase,
        position.to_move,
        table.counts,
        len(match.moves) <= match.opening and not (match.has_results or table.ticking),
        position.spared,
        computers.can_hint(position.variant, context),
        match.organizer and _organizer(table, found, context),
        match.tournament is not None,
        menu.name if menu else None,
        menu.owner if menu else None,
        table.is_paused,
        table.offer.shown.waiting if table.offer else (),
        table.declined,
        table.ticking is not None,
    )


def actor_of(table: Table, sender: str, context: Context) -> Actor:
    return _actor(survey(table, context)[1], sender, context.is_control(sender))


def published_rights(facts: Facts, controls: frozenset[str]) -> dict[str, Rights]:
    """The rights of any guest, of any device, and of each sender that has a part in the match.

    The controls' names differ from table to table. They are added last, so tables share one cache.
    """
    rights, as_control = _rights_by_sender(facts)
    for each in sorted(controls) if as_control else ():
        if own := as_control.get(each if each in rights else _ANY_CONTROL):
            rights = rights | {each: own}
    return rights


@lru_cache(maxsize=1024)
def _rights_by_sender(facts: Facts) -> tuple[dict[str, Rights], dict[str, Rights]]:
    """Everyone's rights; and those that would differ if the sender were one of the controls."""
    senders = [*(each.owner for each in facts.seats), *(each.mover for each in facts.seats)]
    named = list(filter(None, [*senders, facts.menu_owner, facts.organizer]))
    rights = {each: _actor(facts, each, False).rights for each in (ANY_DEVICE, ANY_GUEST, *named)}
    return rights, {
        each: own
        for each in (_ANY_CONTROL, *named)
        if (own := _actor(facts, each, True).rights) != rights.get(each, rights[ANY_DEVICE])
    }


@lru_cache(maxsize=1024)
def possible(facts: Facts) -> tuple[str, ...]:
    """Which of undo, hint and resign somebody could do now."""
    everyone = _rights_by_sender(facts)[0].values()
    can = {word for rights in everyone for word in rights.can}
    if all(seat.is_computer for seat in facts.seats):
        can.discard("resign")
    return tuple(word for word in ("undo", "hint", "resign") if word in can)


def refusal_of(word: str, actor: Actor, table: Table) -> Refusal:
    """Why the actor cannot do this."""
    facts, match = actor.facts, table.match
    if word in ("move", "hint", "undo", "resign", "draw") and match.phase != "playing":
        return Refusal("wrong_phase", "the game is over" if match.result else "no game has begun")
    if word == "rematch" and match.is_running:
        return Refusal("wrong_phase", "this match is not over")
    if word in ("move", "hint") and (
        facts.to_move in actor.rights.plays or (facts.is_real_time and actor.rights.plays)
    ):
        if facts.is_paused:
            return Refusal("wrong_phase", "the game is paused")
        if not match.seat(facts.to_move).is_computer:
            return computers.no_computer(match.game)
    if word in ("move", "hint"):
        mover = match.seat(facts.to_move)
        advice = ": take that seat to play" if facts.to_move in actor.rights.joins else ""
        return Refusal("not_your_turn", f"it is {mover.name}'s turn{advice}")
    if word == "steer" and match.choosing:
        return Refusal("not_your_turn", f"{match.seat(match.choosing).name} is choosing a colour")
    return Refusal("not_allowed", _why_not(word, actor))


def _why_not(word: str, actor: Actor) -> str:
    facts, owns = actor.facts, actor.rights.owns
    if word in ("leave", "answer"):
        return "you hold no seat" if word == "leave" else "nobody is asking you"
    if facts.organizer and not (owns and facts.phase == "playing"):
        return "A tournament is on"
    if not _has_say(facts, actor.owner, actor.is_control) or (word == "resign" and not owns):
        return "you are watching: only the players can do that"
    if word in ("undo", "draw") and facts.waiting:
        return "an offer is waiting for its answer"
    if word in ("undo", "draw") and not facts.declined.isdisjoint(owns):
        return "that was declined: make a move before you ask again"
    if word == "draw" and any(seat.is_computer or seat.is_out for seat in facts.seats):
        return "a computer takes no draw offers"
    return {
        "undo": "you have no move to take back",
        "draw": "a draw needs a move from everyone: call the game off instead",
        "steer": "someone else has the menu open",
        "menu": "someone else has the menu open",
        "rematch": "a tournament's game has no rematch",
        "pause": "only computers, or a game in real time, can be paused",
    }.get(word, "only the players can do that")


def _organizer(table: Table, found: list[Attendance], context: Context) -> str | None:
    """The tournament's organizer, if it is there. With no presence, it is while its players are."""
    since = context.roster.offline_since(organizer := table.match.organizer or "")
    has_stalled = any(each.gone for each in found) or table.asleep
    return organizer if since == inf or (since is None and not has_stalled) else None


def _people(facts: Facts) -> list[SeatFacts]:
    """The seats of people who have not gone."""
    return [seat for seat in facts.seats if seat.owner and not (seat.is_computer or seat.is_gone)]


def _has_say(facts: Facts, owner: str, is_control: bool) -> bool:
    """Whether this owner may change the match, and not only watch it."""
    if is_control or owner == facts.organizer:
        return True
    if facts.organizer:
        return False
    is_between_matches = facts.phase not in ("playing", "game_over")
    # One who has dropped out of a game must not call it off for the others.
    in_it = [seat for seat in facts.seats if not (seat.is_out and facts.phase == "playing")]
    if any(seat.owner == owner for seat in in_it):
        return True
    return not any(seat in in_it for seat in _people(facts)) or (
        is_between_matches and not is_guest(owner)
    )


@lru_cache(maxsize=4096)
def _actor(facts: Facts, sender: str, is_control: bool) -> Actor:
    has_own_seat = any(sender in (seat.owner, seat.mover) for seat in facts.seats)
    is_itself = has_own_seat or is_guest(sender) or sender == facts.organizer
    owner = sender if is_itself else TABLE
    return Actor(sender, owner, is_control, _rights(facts, sender, owner, is_control), facts)


def _rights(facts: Facts, sender: str, owner: str, is_control: bool) -> Rights:
    seats = dict(enumerate(facts.seats, start=1))
    running, playing = facts.phase in ("playing", "game_over"), facts.phase == "playing"
    owns = tuple(number for number, seat in seats.items() if seat.owner == owner)
    # The table may take up a seat in which nobody sits, by playing it.
    plays = tuple(
        number
        for number, seat in seats.items()
        if seat.mover == owner or (owner == TABLE and not (seat.owner or seat.is_computer))
    )
    in_game = [number for number in owns if not seats[number].is_out]
    has_say = _has_say(facts, owner, is_control)
    is_official = is_control or owner == facts.organizer
    # People who have all gone keep their match. A stranger may only put an end to it.
    is_kept = running and any(seat.owner and not seat.is_computer for seat in facts.seats)
    takes_part = has_say and (is_official or bool(owns) or not is_kept)
    others = [
        seat
        for seat in facts.seats
        if not (seat.is_computer or seat.is_out or seat.owner in (owner, None))
    ]
    may_ask = playing and not facts.waiting and facts.declined.isdisjoint(in_game)
    own_moves = [seats[number] for number in in_game]
    if is_official and all(seat.is_computer for seat in facts.seats):
        own_moves = list(facts.seats)
    only_people = not any(seat.is_computer or seat.is_out for seat in facts.seats)
    has_turn = bool(plays) if facts.is_real_time else facts.to_move in plays
    is_mover = playing and has_turn and not facts.is_paused
    resigns = None
    if playing and in_game:
        resigns = facts.to_move if facts.to_move in in_game else in_game[0]
    claims = _claimable(facts, owner, bool(in_game), takes_part) if playing else None
    may_go_on = has_say and (not facts.organizer or owner == facts.organizer)
    can = {
        "move": is_mover,
        "undo": may_ask and any(seat.can_undo for seat in own_moves) and has_say,
        "draw": may_ask and facts.counts and only_people and in_game and len(seats) > 1,
        "answer": not set(facts.waiting).isdisjoint(owns),
        "hint": is_mover and facts.has_ai and facts.to_move in in_game + _open(facts),
        "resign": resigns,
        "leave": owns and owner != TABLE,
        "new_match": has_say,
        "stop": has_say and facts.phase != "welcome",
        "menu": (takes_part or (has_say and owner == TABLE)) and not facts.menu,
        "steer": facts.menu and _may_steer(facts, sender, owner, is_control, owns, has_say),
        "next_game": facts.phase == "game_over" and (takes_part or owns),
        "rematch": facts.phase == "match_over" and may_go_on and not facts.is_tournament,
        "finish": facts.phase == "match_over" and may_go_on,
        "pause": running and takes_part and all(seat.is_computer for seat in facts.seats),
    }
    if seats[facts.to_move].is_computer:
        can["hint"] = False
    if facts.is_real_time:
        can |= {"hint": False, "draw": False, "pause": takes_part or plays}
    counts, is_duel = playing and facts.counts, len(seats) == 2
    loss = "draw" if is_duel and resigns in facts.spared else "loss"
    walks_out = counts and resigns and any(not seat.is_gone for seat in others)
    on_walking_out = loss if walks_out else None
    return Rights(
        tuple(word for word in can if can[word]),
        plays,
        tuple(number for number, seat in seats.items() if _may_sit(facts, seat, sender, owner)),
        resigns,
        claims,
        owns,
        loss if counts and resigns else None,
        ("draw" if is_duel and claims in facts.spared else "win") if counts and claims else None,
        on_walking_out if can["leave"] else None,
        on_walking_out,
        bool(can["undo"] and others),
    )


def _open(facts: Facts) -> list[SeatNumber]:
    return [number for number, seat in enumerate(facts.seats, start=1) if seat.owner is None]


def _claimable(facts: Facts, owner: str, is_opponent: bool, takes_part: bool) -> SeatNumber | None:
    """A gone player whose game the owner may claim, trying the seat to move first."""
    numbers = sorted(range(1, len(facts.seats) + 1), key=lambda number: number != facts.to_move)
    for number in numbers:
        seat = facts.seats[number - 1]
        if seat.is_gone and seat.owner != owner and not seat.is_out:
            is_among_computers = all(each.is_computer for each in facts.seats)
            if is_opponent or (takes_part and is_among_computers):
                return number
    return None


def _may_sit(facts: Facts, seat: SeatFacts, sender: str, owner: str) -> bool:
    if facts.organizer:
        return seat.owner == sender
    if seat.owner in (sender, None) and not (seat.is_computer and facts.phase == "playing"):
        return not seat.is_out or facts.phase == "match_over"
    if facts.phase in ("playing", "game_over"):
        return seat.is_freed or seat.owner in (sender, owner)
    return seat.is_computer or seat.is_gone or seat.owner == owner


def _may_steer(
    facts: Facts, sender: str, owner: str, is_control: bool, owns: tuple[int, ...], has_say: bool
) -> bool:
    if facts.menu == "offer":
        return owner == TABLE and not set(facts.waiting).isdisjoint(owns)
    if facts.menu == "color":
        return owner == TABLE or is_control
    if facts.menu_owner is None:
        return has_say
    is_private = is_guest(facts.menu_owner) or any(
        seat.owner == facts.menu_owner for seat in facts.seats
    )
    return facts.menu_owner == sender or (is_control and not is_private)
