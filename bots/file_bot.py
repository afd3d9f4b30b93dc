"""A bot's file as a player at a table. Mistakes are logged, and saving the file reloads it."""

import logging
import time
from collections import deque
from contextlib import closing

from glowboard.bots.player import Player, Setup
from glowboard.devices import Session
from glowboard.host.file_stamp import stamp_of
from glowboard.host.process import wait, watch_list
from glowboard.protocol.broker import ANSWER_SECONDS
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import UserError
from glowboard.protocol.inputs import Resign
from glowboard.protocol.messages import Reply, decode

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
# The turn ended, or play paused, while the move was on its way.
_HARMLESS_ERRORS = ("stale_turn", "wrong_phase")


class FileBot:
    """`handles` lists what the bot supports beyond two-player turns, such as real time."""

    def __init__(self, setup: Setup, session: Session, handles: tuple[str, ...] = ()) -> None:
        assert setup.file
        self._path, self._name, self._session = setup.file, setup.name, session
        self._games, self._handles = tuple(setup.games), handles
        self._heard_moves: deque[tuple[str, ...]] = deque()
        self._first_turn: int | None = None
        self._saved = stamp_of(setup.file)
        self._player = Player(setup, session.id, self._say)
        self._is_reloading = False
        self._was_online: bool | None = None
        self._online_by = time.monotonic() + ANSWER_SECONDS
        self._last_said: tuple[int, str] | None = None
        session.listen(session.topics.reply(session.table, session.id), self._on_reply)

    def run(self) -> None:
        session, player = self._session, self._player
        with closing(player):
            self._load()
            session.announce(name=self._name, games=self._games, handles=self._handles)
            while True:
                seconds = min(_POLL_SECONDS, player.turns.due_at - time.monotonic())
                events, seconds = watch_list([player.host], seconds)
                if not session.wait(seconds, events):
                    return
                self._step(time.monotonic())

    def _load(self) -> None:
        while self._session.running and not self._player.is_ready:
            wait([self._player.host], 0.02)
            self._player.step(time.monotonic())
        if fault := self._player.load_fault:
            raise UserError(fault.words(self._name))

    def _step(self, now: float) -> None:
        view = self._session.view()
        if view.live and not self._was_online:
            self._was_online = True
            log.info("%s is online: choose it under Opponent. Ctrl-C stops it", self._name)
        elif self._was_online is None and view.trouble == "engine" and now > self._online_by:
            self._was_online = False
            log.warning("no engine serves the table '%s'. Waiting for one", self._session.table)
        if view.state is None or view.state.to_move is None or not view.state.moves:
            self._first_turn = None
        # Once the bot has moved in a game, a saved file is not reloaded until that game ends.
        if view.state is None or self._first_turn in (None, view.state.turn):
            self._reload_if_saved()
        player = self._player
        while self._heard_moves:
            player.turns.hear(self._heard_moves.popleft())
        if view.state:
            player.turns.follow(view.state, now)
        player.step(now)
        if self._is_reloading and player.is_ready:
            self._is_reloading, fault = False, player.load_fault
            log.info("%s", fault.words(self._name) if fault else f"{self._path} is reloaded")
        if answer := player.turns.due(now):
            if isinstance(answer, Resign):
                self._say(f"{answer.reason}, so it resigns")
            self._first_turn = self._first_turn or answer.turn
            self._session.send(answer)

    def _reload_if_saved(self) -> None:
        # Some editors remove the file for a moment as they save it.
        if (saved := stamp_of(self._path)) not in (None, self._saved):
            self._saved, self._is_reloading = saved, True
            self._player.reload()

    def _on_reply(self, message: Message) -> None:
        reply = decode(message.payload, Reply)
        if reply and reply.moves is not None:
            self._heard_moves.append(reply.moves)
        if reply and not reply.ok and reply.error not in _HARMLESS_ERRORS:
            self._say(f"the engine refused {self._name}: {reply.message}")

    def _say(self, words: str) -> None:
        """Log a warning, but not twice running in one turn: a refused input is sent repeatedly."""
        state = self._session.view().state
        if (said := (state.turn if state else 0, words)) != self._last_said:
            self._last_said = said
            log.warning("%s", words)
