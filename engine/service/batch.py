"""The results of a batch of inputs and ticks, computed before any is stored or published."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from glowboard.engine.service.admission import Request
from glowboard.engine.service.hosts import Question, Unanswered
from glowboard.engine.store.writer import FinishedMatch
from glowboard.engine.table import clocks
from glowboard.engine.table.context import Context
from glowboard.engine.table.match import SavedTable
from glowboard.engine.table.reducer import apply
from glowboard.engine.table.restore import (
    noting_failure,
    require_room_to_set_aside,
    set_match_aside,
    sets_aside_at,
)
from glowboard.engine.table.table import LONGEST_NOTICE, Step, Table
from glowboard.engine.table.timers import next_due, tick
from glowboard.engine.table.view import differs, events_of, state_of
from glowboard.games.check.faults import GameFault, cause_of, frames_of
from glowboard.host.faults import OurFault
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import NewMatch, Press, Tap
from glowboard.protocol.messages import Event, Reply, encode
from glowboard.protocol.state import BestScore, Notice, State
from glowboard.protocol.text import plain
from glowboard.protocol.topics import Topics

log = logging.getLogger(__name__)

RETRY_SECONDS = 2.0
UNHURRIED_SECONDS = 0.9
_NOTICE_KINDS = {"storage": "storage", "game_error": "game"}


@dataclass
class ServedTable:
    """A table, the state last published for it, and the context in which it last changed."""

    table: Table
    state: State
    context: Context

    @cached_property
    def due(self) -> float:
        """When the table next needs a tick. It is computed lazily, so that no move waits for it."""
        return min(next_due(self.table, self.context), sets_aside_at(self.table))

    def is_due(self, now: float) -> bool:
        """Just after a move in an untimed game nothing is urgent, so `due` is not computed yet."""
        table = self.table
        if now < table.turn_at + UNHURRIED_SECONDS and "due" not in vars(self):
            match = table.match
            if match.phase == "playing" and not (match.clock or table.ticking or table.failure):
                return False
        return self.due <= now


class Batch:
    """Collects changed tables, what to store and what to publish, leaving `served` unchanged.

    With a `disk_fault`, every step that would have to be stored is refused.
    A table that must wait for a plug-in goes in `unanswered`, and its inputs go in `put_off`.
    """

    def __init__(
        self,
        served: Mapping[str, ServedTable],
        context_of: Callable[[str], Context],
        topics: Topics,
        disk_fault: str | None = None,
    ) -> None:
        self.served: dict[str, ServedTable] = {}
        self.to_save: dict[str, SavedTable] = {}
        self.finished: list[FinishedMatch] = []
        self.messages: list[Message] = []
        self.shuts_down = False
        self.unanswered: dict[str, Question] = {}
        self.put_off: list[Request] = []
        self._before = served
        self._context_of = context_of
        self._topics = topics
        self._disk_fault = disk_fault

    def answer(self, request: Request) -> None:
        name, content, envelope = request.table, request.content, request.envelope
        if isinstance(content, Refusal):
            refusal: Refusal | None = content
        else:
            sender = request.sender
            refusal = self._attempt(name, lambda table, at: apply(table, content, sender, at))
            if name in self.unanswered:
                self.put_off.append(request)
                return
        if refusal is not None:
            if refusal.code in _NOTICE_KINDS:
                # If a new match fails to start, the match on the table is not at fault.
                self._publish_notice(name, refusal, True, not isinstance(content, NewMatch))
            elif isinstance(content, Press | Tap) and content.guest is None:
                # Only the sender gets the reply, so an event tells devices such as a buzzer.
                table = self._current(name).table
                is_own = self._context_of(name).is_control(request.sender)
                if refusal.code == "illegal_move" and is_own:  # A keypad shows no replies.
                    told = replace(table, notice=Notice("refused", plain(refusal.message)))
                    self._update(name, told, self._context_of(name), force_publish=False)
                event = Event("refused", table.turn, table.match.game)
                self.messages.append(Message(self._topics.events(name), encode(event)))
            reply = refused(request, refusal)
        elif envelope.id is not None:
            reply = Reply(envelope.id, True, self._current(name).state.seq, guest=envelope.guest)
        else:
            return
        self.messages.append(Message(self._topics.reply(name, request.device), encode(reply)))

    def tick(self, name: str) -> None:
        """Run a table's timers, and publish its state if that changed."""
        before = self._current(name).table
        if refusal := self._attempt(name, _tick, force_publish=False):
            if refusal.code in _NOTICE_KINDS:
                self._publish_notice(name, refusal, is_for_input=False, is_about_match=True)
            self._retry_later(name)
        elif len(self._current(name).table.set_aside) > len(before.set_aside):
            game = before.match.game
            log.warning("table %s: the match is kept. Mend %s and restart, to go on", name, game)

    def show_best(self, name: str, best: tuple[BestScore, ...]) -> None:
        """The best scores are known only once the game that has just ended is stored."""
        served = self._current(name)
        self._update(name, replace(served.table, best=best), served.context, force_publish=False)

    def _current(self, name: str) -> ServedTable:
        return self.served.get(name) or self._before[name]

    def _attempt(
        self, name: str, act: Callable[[Table, Context], Step], force_publish: bool = True
    ) -> Refusal | None:
        if name in self.unanswered:
            return None
        table, context = self._current(name).table, self._context_of(name)
        try:
            step = act(table, context)
            if table.set_aside and any(each.type == "match_started" for each in step.events):
                require_room_to_set_aside(step.table)
            saved = step.table.saved
            must_store = saved != table.saved
            if must_store and self._disk_fault:
                raise Refusal("storage", f"Not saved: {self._disk_fault}")
            events = [
                Message(self._topics.events(name), encode(each))
                for each in events_of(step, context)
            ]
            self._update(name, step.table, context, force_publish)
        except Refusal as refusal:
            return refusal
        except Unanswered as unanswered:
            self.unanswered[name] = unanswered.question
            return None
        except Exception as error:
            # A Glowboard bug at one table must not stop other tables, or end this table's match.
            log.exception("table %s: Glowboard itself failed", name)
            return OurFault(cause_of(error), frames_of(error))
        self.messages += events
        self.shuts_down |= step.shuts_down
        if must_store:
            self.to_save[name] = saved
        if step.finished:
            self.finished.append(
                FinishedMatch(name, (step.ended or step.table).turn, step.finished)
            )
        return None

    def _update(self, name: str, table: Table, context: Context, force_publish: bool) -> None:
        published = self._current(name).state
        state = state_of(table, context, published.engine, published.seq + 1)
        if force_publish or differs(state, published):
            self.messages.append(Message(self._topics.state(name), encode(state), True))
            published = state
        self.served[name] = ServedTable(table, published, context)

    def _publish_notice(
        self, name: str, refusal: Refusal, is_for_input: bool, is_about_match: bool
    ) -> None:
        """Put a fault in the state, because people who play with buttons see no replies."""
        table, context = self._current(name).table, self._context_of(name)
        notice = Notice(_NOTICE_KINDS[refusal.code], plain(refusal.message)[:LONGEST_NOTICE])
        if notice != table.notice:
            log.error("table %s: %s", name, notice.text, exc_info=refusal.__cause__)
        is_own = isinstance(refusal, GameFault) and refusal.game == table.match.game
        if is_own and is_about_match:
            table = noting_failure(table, refusal.message, context.now)
        if is_for_input and is_about_match:
            table = clocks.stopped(table, context.now)
        self._update(name, replace(table, notice=notice), context, is_for_input)

    def _retry_later(self, name: str) -> None:
        """A tick that failed would otherwise be due again at once."""
        before, context = self._current(name), self._context_of(name)
        served = self.served[name] = ServedTable(before.table, before.state, context)
        retry_at = context.now + RETRY_SECONDS
        if context.now < sets_aside_at(served.table):
            retry_at = min(retry_at, sets_aside_at(served.table))
        served.due = retry_at


def _tick(table: Table, context: Context) -> Step:
    is_given_up = context.now >= sets_aside_at(table)
    return set_match_aside(table, context) if is_given_up else tick(table, context)


def refused(request: Request, refusal: Refusal) -> Reply:
    envelope, message = request.envelope, plain(refusal.message)
    return Reply(envelope.id, False, error=refusal.code, message=message, guest=envelope.guest)
