"""Playing a tournament's games at an engine's tables.

The organizer is one device. The bots that it runs are its guests, so a move reaches the broker
once, however many entrants there are. Each entrant plays one game at a time.
The organizer times its guests itself, since only it knows how much time their processes got.
"""

import os
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from msgspec.structs import replace

from glowboard.bots.player import WATCHED_PAUSE_SECONDS, Player, Setup
from glowboard.bots.round_robin import Pairing, Played, next_pairing
from glowboard.bots.tournament import Tournament
from glowboard.devices import Session, View
from glowboard.host.process import watch_list
from glowboard.protocol.broker import ANSWER_SECONDS
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import UserError
from glowboard.protocol.inputs import AnyInput, Move, NewMatch, NewPlayer, Stop
from glowboard.protocol.messages import Reply, decode
from glowboard.protocol.roster import Roster
from glowboard.protocol.state import State, TimeControl
from glowboard.protocol.text import name_key
from glowboard.protocol.topics import ANY

RESULT_SECONDS = 3.0
WINNER_SECONDS = 8.0
OUTAGE_SECONDS = 30.0
_POLL_SECONDS = 0.1
_RESEND_SECONDS = 1.0
_MOST_REPEATS = 8
_FREE_THE_TABLE = ". Ask its players to leave their seats, or choose Free seats in its menu"
# With these errors, the refused input is either out of date or will be sent again.
_PASSING_ERRORS = ("stale_turn", "wrong_phase", "rate_limited")


@dataclass
class _Game:
    """One table's game. Its `new_match` names `asked_turn`, so a repeat cannot start it twice."""

    pairing: Pairing
    asked_turn: int | None = None
    ask_at: float = 0.0
    repeats: int = 0
    has_begun: bool = False


class Organizer:
    """`setup` is what the entrants' processes have in common.

    People may be at a `shared` table, so the organizer never ends their match, and it announces
    the standings. `watched` also slows the games to a pace that people can follow.
    """

    def __init__(
        self, tournament: Tournament, setup: Setup, session: Session, shared: bool, watched: bool
    ) -> None:
        self._tournament, self._session = tournament, session
        self._shared, self._watched = shared, watched
        self._players: dict[str, Player] = {}
        self._guests: dict[str, str] = {}
        self._senders: dict[str, str] = {}
        for number, (name, file, level) in enumerate(tournament.entrants, start=1):
            if file or level:
                own = setup._replace(name=name, file=file, level=level or "best")
                self._guests[name] = f"bot{number}"
                self._senders[name] = f"{session.id}/bot{number}"
                self._players[name] = Player(own, self._senders[name])
        self._games: dict[str, _Game] = {}
        self._held: set[str] = set()  # the tables that are between two tournament games
        self._outbox: deque[tuple[AnyInput, str]] = deque()
        self._cores = os.cpu_count() or 1
        self._has_room = True  # whether a game has ended since the tables were last filled
        self._free_at = 0.0
        self._roster = Roster(time.monotonic())
        # The session's thread fills these. Every state is kept, since a result may be brief.
        self._views: deque[tuple[str, View]] = deque()
        self._messages: deque[Message] = deque()
        session.watch(self._on_view)
        for table in session.tables:
            session.listen(session.topics.reply(table, session.id), self._messages.append)
        if any(each.is_online for each in tournament.entrants):
            session.listen(session.topics.device(ANY), self._messages.append)
        session.announce(guests=tuple(self._guests.values()))

    def run(self, on_step: Callable[[], object]) -> None:
        """Run until every game is played, or the session is stopped."""
        try:
            self._await_tables(on_step)
            self._announce_standings()
            checked_at, unserved = time.monotonic(), 0.0
            while (self._tournament.left or self._games) and self._wait():
                self._step(now := time.monotonic())
                if now >= checked_at + _POLL_SECONDS:
                    checked_at = now
                    on_step()
                    # Counted in steps, so that a freeze of this process is no outage.
                    unserved = 0 if self._is_served() else unserved + _POLL_SECONDS
                    if unserved > OUTAGE_SECONDS:
                        raise self._no_engine()
            on_step()
            # The standings vanish when the organizer leaves, so stay while people see who won.
            leaves_at = time.monotonic() + (WINNER_SECONDS if self._watched else 0)
            while (left := leaves_at - time.monotonic()) > 0 and self._session.wait(left):
                pass
        finally:
            self._abandon_games()
            for player in self._players.values():
                player.close()

    def _wait(self) -> bool:
        players = self._players.values()
        due = min([player.turns.due_at for player in players], default=inf)
        seconds = min(_POLL_SECONDS, due - time.monotonic())
        events, seconds = watch_list([player.host for player in players], seconds)
        return self._session.wait(seconds, events)

    def _await_tables(self, on_step: Callable[[], object]) -> None:
        session = self._session
        # The tournament's own engine may be slow to start. `on_step` raises if it fails.
        deadline = time.monotonic() + (ANSWER_SECONDS if self._shared else inf)
        while session.wait(_POLL_SECONDS):
            on_step()
            self._read_messages(now := time.monotonic())
            missing = self._find_online_bots()
            if self._is_served() and not missing:
                return
            if now > deadline:
                raise self._not_online(missing[0]) if self._is_served() else self._no_engine()

    def _find_online_bots(self) -> list[str]:
        """Note the device of each online entrant, and return the names that have none."""
        names = [each.name for each in self._tournament.entrants if each.name not in self._senders]
        for device, called in self._bots_online().items():
            for name in names:
                if name_key(name) in (name_key(called), name_key(device)):
                    self._senders[name] = device
        return [name for name in names if name not in self._senders]

    def _bots_online(self) -> dict[str, str]:
        """The name of each device that offers the game here."""
        return {
            device: presence.name or device
            for device, presence in self._roster.serving(self._session.table)
            if presence.role == "ai" and self._tournament.rules.game in presence.games
        }

    def _step(self, now: float) -> None:
        self._read_messages(now)
        while self._views:
            table, view = self._views.popleft()
            if view.state and table in self._held and view.state.phase == "welcome":
                raise UserError(f"the tournament was stopped at the table '{table}'")
            if view.state and (game := self._games.get(table)):
                self._follow(table, game, view.state, now)
        if self._has_room and now >= self._free_at:
            self._has_room = False
            self._fill_tables()
        for player in self._players.values():
            if player.host.is_busy:  # A bot may still be busy after its game has ended.
                player.step(now)
        for table, game in self._games.items():
            view = self._session.view(table)
            if view.state and game.has_begun:
                self._play(table, game, view.state, now)
            elif view.live and not self._views:
                self._begin(table, game, view.live, now)
        # Inputs that are sent together wake the broker once, and share one engine commit.
        if self._outbox:
            with self._session.link.batch():
                while self._outbox:
                    self._session.send(*self._outbox.popleft())

    def _take_next(self) -> Pairing | None:
        # A quick bot uses at most a quarter of its time, even if all tables share one core.
        limit = self._tournament.rules.move_seconds / (4 * len(self._session.tables))
        quick = {
            name
            for name, player in self._players.items()
            if player.longest_seconds is not None and player.longest_seconds < limit
        }
        running = [game.pairing for game in self._games.values()]
        pairing = next_pairing(self._tournament.left, running, quick, self._cores)
        if pairing:
            self._tournament.left.remove(pairing)
        return pairing

    def _fill_tables(self) -> None:
        for table in self._session.tables:
            if table not in self._games:
                if (pairing := self._take_next()) is None:
                    return
                self._games[table] = _Game(pairing)

    def _begin(self, table: str, game: _Game, state: State, now: float) -> None:
        if self._is_of(game, state):
            return  # the game has just begun, and `_follow` is about to hear of it
        if state.phase in ("playing", "game_over") and not state.match.tournament:
            raise UserError(f"a match is being played at the table '{table}': end it first")
        players = self._local_players(game).values()
        for player in players:
            player.step(now)
        is_loaded = all(player.is_ready for player in players)
        if not is_loaded or (now < game.ask_at and game.asked_turn == state.turn):
            return
        game.repeats = game.repeats + 1 if game.asked_turn == state.turn else 0
        if self._shared and game.repeats > _MOST_REPEATS:
            raise self._not_heard(table)
        game.asked_turn, game.ask_at = state.turn, now + _RESEND_SECONDS
        rules = self._tournament.rules
        # At any other level, the engine would add that level to the name.
        one, two = (
            NewPlayer(name, kind="computer", level="best", device=self._senders[name])
            for name in game.pairing
        )
        request = NewMatch(
            game=rules.game,
            options=rules.options,
            games=1,
            first=1,
            moves=self._tournament.opening_for(game.pairing),
            players=(one, two),
            clock=TimeControl(move_seconds=rules.move_seconds),
            tournament=self._tournament.label,
            pace_seconds=WATCHED_PAUSE_SECONDS if self._watched else 0,
            turn=state.turn,
        )
        self._outbox.append((request, table))

    def _follow(self, table: str, game: _Game, state: State, now: float) -> None:
        if not self._is_of(game, state):
            if game.has_begun:
                why = f": {state.notice.text}" if state.notice else ""
                raise UserError(f"the game at the table '{table}' was stopped{why}")
            return
        game.has_begun = True
        self._held.discard(table)
        if (result := state.result) is None:
            return
        for player in self._local_players(game).values():
            player.turns.end_turn()
        del self._games[table]
        if self._tournament.left:
            self._held.add(table)
        self._has_room = True
        self._tournament.add(Played(game.pairing, result))
        self._announce_standings()
        if self._watched:
            self._free_at = now + RESULT_SECONDS

    def _play(self, table: str, game: _Game, state: State, now: float) -> None:
        for name, player in self._local_players(game).items():
            player.turns.follow(state, now)
            player.step(now)
            if answer := player.turns.due(now):
                guest = self._guests[name] if isinstance(answer, Move) else None
                self._outbox.append((replace(answer, guest=guest), table))

    def _abandon_games(self) -> None:
        """Left alone, a game would keep its table, and an online bot would lose it on time."""
        for table, game in self._games.items():
            state = self._session.view(table).state
            if state is None:
                continue
            is_on_its_way = state.turn == game.asked_turn
            if is_on_its_way or (self._is_of(game, state) and state.result is None):
                self._session.send(Stop(), table)

    def _is_of(self, game: _Game, state: State) -> bool:
        return (
            game.asked_turn is not None
            and state.turn > game.asked_turn
            and state.match.tournament == self._tournament.label
            and [each.device for each in state.players] == [self._senders[n] for n in game.pairing]
        )

    def _local_players(self, game: _Game) -> dict[str, Player]:
        return {name: self._players[name] for name in game.pairing if name in self._players}

    def _on_view(self, table: str, view: View) -> None:
        self._views.append((table, view))
        self._session.wake()

    def _read_messages(self, now: float) -> None:
        while self._messages:
            message = self._messages.popleft()
            route = self._session.topics.route(message.topic)
            if route.kind == "device":
                self._roster.hear(route.id, message.payload, now)
                continue
            reply = decode(message.payload, Reply)
            if reply and not reply.ok and reply.error not in _PASSING_ERRORS:
                if (game := self._games.get(route.table)) and not game.has_begun:
                    del self._games[route.table]
                advice = _FREE_THE_TABLE if reply.error in ("seat_taken", "not_allowed") else ""
                raise UserError(f"the table '{route.table}' refused: {reply.message}{advice}")

    def _announce_standings(self) -> None:
        if self._shared:
            tournament = self._tournament
            progress = len(tournament.played), tournament.length
            self._session.announce(standings=tuple(tournament.table.lines()), progress=progress)

    def _is_served(self) -> bool:
        return all(self._session.view(table).live for table in self._session.tables)

    def _no_engine(self) -> UserError:
        session = self._session
        where = f"the table '{session.table}' at {session.link.address}"
        return UserError(f"no engine serves {where}. Start one with 'glowboard play'")

    def _not_heard(self, table: str) -> UserError:
        device = self._session.id
        return UserError(
            f"the table '{table}' does not hear '{device}'. On Mosquitto it needs a login of its "
            f"own: glowboard mosquitto add {device} --role gateway"
        )

    def _not_online(self, name: str) -> UserError:
        others = ", ".join(self._bots_online().values()) or "none"
        game = self._tournament.rules.game
        return UserError(f"no bot called '{name}' is online for {game}. Online are: {others}")
