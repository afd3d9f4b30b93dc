"""Relays MQTT messages to the open pages, and each page's requests back under its guest id."""

import asyncio
import time
from collections.abc import Callable

from msgspec.structs import replace

from glowboard.devices.common.session import Session
from glowboard.devices.common.tracker import View
from glowboard.devices.common.words import trouble_lines
from glowboard.devices.web.access import Access
from glowboard.devices.web.page import Page, frame
from glowboard.devices.web.pages import Pages
from glowboard.devices.web.requests import read_request, request_number
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import Refusal
from glowboard.protocol.inputs import Join, Sense
from glowboard.protocol.messages import (
    Analysis,
    Ask,
    Catalog,
    GameInfo,
    Presence,
    Reply,
    decode,
    decode_mirror,
    encode,
)
from glowboard.protocol.roster import Roster
from glowboard.protocol.topics import ANY, Route

MAX_MIRRORS = 8

_Handler = Callable[[Route, bytes], None]


class Bridge:
    """Runs on the event loop. The session's thread only queues messages for it."""

    def __init__(self, session: Session, access: Access, pages: Pages) -> None:
        self.pages = pages
        self._session, self._access = session, access
        self._loop = asyncio.get_running_loop()
        self._started = time.monotonic()
        self._devices = Roster(self._started)
        self._views = {table: session.view(table) for table in session.tables}
        self._heard_at: dict[str, float] = {}
        self._games: dict[str, tuple[GameInfo, ...]] = {}
        self._renames: dict[str, int] = {}
        self._mirrors: dict[str, dict[str, str]] = {}
        self._last_standings: dict[str, Presence] = {}
        self._board_browsers: dict[str, str] = {}
        self._sensing: dict[str, Page] = {}
        self._visited: set[str] = set()
        self._guests: tuple[str, ...] = ()
        session.watch(lambda table, view: self._call_on_loop(self._hear_view, table, view))
        self._listen(session.topics.device(ANY), self._hear_presence)
        self._listen(session.topics.catalog(ANY), self._hear_catalog)

    def summaries(self, wanted: str = "") -> list[dict[str, object]]:
        """The title and status of every table, or only of `wanted` if this device serves it."""
        views = {wanted: self._views[wanted]} if self.serves(wanted) else self._views
        return [
            {
                "id": table,
                "title": view.live and view.live.title,
                "status": view.live and view.live.status,
            }
            for table, view in views.items()
        ]

    def serves(self, table: str) -> bool:
        return table in self._views

    def add(self, page: Page) -> None:
        self.pages.add(page)
        self._announce_guests()
        self._listen_for_answers(page.table)
        page.tell("beat", self._clock())
        page.tell("me", self._sender(page))
        if page.is_local_board:
            self._board_browsers[page.table] = page.browser
        self._tell_controllers(page.table)
        page.tell("several", len(self._views) > 1)
        page.tell("games", self._games.get(page.table, ()))
        page.tell("renames", self._renames.get(page.table, 0))
        page.tell("computers", self._computers(page.table))
        if page.wants_mirrors:
            page.tell("poster", self._poster(page.table))
            page.tell("tournament", self._tournament(page.table))
            self._watch_mirrors(page)
        page.tell("view", self._view(page.table))

    def remove(self, page: Page) -> None:
        self.pages.remove(page)
        if self._sensing.get(page.table) is page:
            # The page's pretend sensing board has gone, and must not hold up the game's clock.
            del self._sensing[page.table]
            self._session.send(Sense(None), page.table)
        self._announce_guests()

    def request(self, page: Page, text: str) -> None:
        """Pass a page's request on now, or tell it why not."""
        number = request_number(text)
        try:
            self._forward(page, text, f"{page.id}-{number}")
        except Refusal as refusal:
            page.answer(number, Reply(None, False, error=refusal.code, message=refusal.message))

    def beat(self) -> None:
        """Send every page a heartbeat, and expire silent devices and old phone codes."""
        now = time.monotonic()
        for page in self.pages:
            page.tell("beat", self._clock())
        for device, before in self._devices.expire(now).items():
            self._device_changed(device, before)
        for table in self._access.tables_with_dead_codes():
            self._answer_menu(table)

    def apply_access_change(self) -> None:
        """Close the pages whose token is no longer valid, and show the rest the new address."""
        for page in self.pages:
            if page.is_local_board and page.token != self._access.token:
                # The local Board page stays connected, since it shows others the new join code.
                page.token = self._access.token
                page.tell("token", page.token)
            if not self._access.admits(page.token):
                page.dismissed.set()
            elif page.wants_mirrors:
                page.tell("poster", self._poster(page.table))

    def _forward(self, page: Page, text: str, request_id: str) -> None:
        session, state = self._session, self._views[page.table].live
        computers = self._online_ais(page.table)
        message = read_request(text, session.id, page.guest, self._clock(), computers)
        if state is None:
            raise Refusal("not_allowed", "the table is not answering")
        if isinstance(message, Ask):
            if not self.pages.asks.take(time.monotonic(), page.browser):
                raise Refusal("rate_limited", "the computer takes one question a second")
            topic = session.topics.ask(page.table, session.id)
            session.link.publish(topic, encode(replace(message, id=request_id)))
            return
        if self._acts_as_controller(page) and not isinstance(message, Join):
            message = replace(message, guest=None)
            if isinstance(message, Sense):
                self._sensing[page.table] = page
        session.send(replace(message, id=request_id), page.table)

    def _acts_as_controller(self, page: Page) -> bool:
        """Whether the page's inputs are sent as this device's own, rather than as a guest's.

        True for a Board page on this machine and its browser's other pages, until they take a seat.
        """
        is_boards_browser = page.is_local and self._board_browsers.get(page.table) == page.browser
        state = self._views[page.table].state
        is_seated = state and any(each.device == self._sender(page) for each in state.players)
        return (page.is_local_board or is_boards_browser) and not is_seated

    def _tell_controllers(self, table: str) -> None:
        for page in self.pages.at(table) if table in self._board_browsers else ():
            if page.is_local:
                page.tell(
                    "controller", self._session.id if self._acts_as_controller(page) else None
                )

    def _sender(self, page: Page) -> str:
        return f"{self._session.id}/{page.guest}"

    def _view(self, table: str) -> dict[str, object]:
        """`heardAt` is when the state arrived, on the beats' clock, so a page can count down."""
        view = self._views[table]
        trouble = view.trouble and ". ".join(trouble_lines(view.trouble))
        return {"state": view.state, "trouble": trouble, "heardAt": self._heard_at.get(table)}

    def _hear_view(self, table: str, view: View) -> None:
        before, self._views[table] = self._views[table], view
        if view.state is not before.state:
            self._heard_at[table] = self._clock()
        state = view.state
        has_moved_on = state and state.phase == "playing" and not state.match.tournament
        if has_moved_on and self._last_standings.pop(table, None):
            self._show_tournament(table)
        self._tell_controllers(table)
        self._broadcast(table, "view", self._view(table))
        self._answer_menu(table)

    def _answer_menu(self, table: str) -> None:
        state = self._views[table].live
        if code := self._access.answer_menu(table, state.menu if state else None):
            self._session.send(code, table)

    def _poster(self, table: str) -> dict[str, object] | None:
        return self._access.poster(table if len(self._views) > 1 else None)

    def _listen_for_answers(self, table: str) -> None:
        """Subscribe when a table's first page opens, so that unvisited tables cost little."""
        if table not in self._visited:
            self._visited.add(table)
            self._listen(self._session.topics.reply(table, self._session.id), self._hear_reply)
            self._listen(self._session.topics.analysis(table, ANY), self._hear_analysis)

    def _hear_reply(self, _route: Route, payload: bytes) -> None:
        if reply := decode(payload, Reply):
            self._answer(reply, "")

    def _hear_analysis(self, route: Route, payload: bytes) -> None:
        if analysis := decode(payload, Analysis):
            self._answer(analysis, route.id)

    def _answer(self, answer: Reply | Analysis, device: str) -> None:
        page_id, _, number = (answer.id or "").partition("-")
        if (page := self.pages.get(page_id)) and number.isdecimal():
            page.answer(int(number), answer, device)

    def _hear_catalog(self, _route: Route, payload: bytes) -> None:
        if catalog := decode(payload, Catalog):
            for table in filter(self.serves, catalog.tables):
                self._games[table] = catalog.games
                self._broadcast(table, "games", catalog.games)
                if catalog.renames != self._renames.get(table, 0):
                    self._drop_old_names(table, catalog.renames)

    def _drop_old_names(self, table: str, renames: int) -> None:
        """After a player is renamed, have pages fetch results again, and drop saved standings."""
        self._renames[table] = renames
        self._broadcast(table, "renames", renames)
        if self._last_standings.pop(table, None):
            self._show_tournament(table)

    def _hear_presence(self, route: Route, payload: bytes) -> None:
        before = self._devices.presence(route.id)
        if route.id != self._session.id and self._devices.hear(route.id, payload, time.monotonic()):
            self._device_changed(route.id, before)

    def _device_changed(self, device: str, before: Presence | None) -> None:
        # Keep the standings, which vanish from an organizer's presence when its tournament ends.
        if before and any(each.points for each in before.standings):
            for table in filter(self.serves, before.tables):
                self._last_standings[table] = before
        for table in self.pages.tables():
            self._broadcast(table, "computers", self._computers(table))
            self._show_tournament(table)
            self._show_mirror(table, device)

    def _online_ais(self, table: str) -> dict[str, Presence]:
        return {device: each for device, each in self._devices.serving(table) if each.role == "ai"}

    def _computers(self, table: str) -> list[object]:
        """The table's online computer players. `bot` is a bot's name, or None for our own AI."""
        return [
            {
                "device": device,
                "games": ai.games,
                "handles": ai.handles,
                "bot": None if ai.is_own_ai else self._devices.name_of(device),
            }
            for device, ai in self._online_ais(table).items()
        ]

    def _tournament(self, table: str) -> dict[str, object] | None:
        """The running tournament's standings, or else the last one's until the next match."""
        online = self._devices.serving(table)
        live = next((each for _, each in online if each.standings), None)
        if (shown := live or self._last_standings.get(table)) is None:
            return None
        return {"standings": shown.standings, "progress": shown.progress, "running": bool(live)}

    def _show_tournament(self, table: str) -> None:
        self._tell_boards(table, "tournament", frame("tournament", self._tournament(table)))

    def _watch_mirrors(self, page: Page) -> None:
        """Mirrors come 30 times a second, so subscribe only once a page wants them."""
        if page.table not in self._mirrors:
            self._mirrors[page.table] = {}
            self._listen(self._session.topics.mirror(page.table, ANY), self._hear_mirror)
        for device in self._mirrors[page.table]:
            self._show_mirror(page.table, device)

    def _hear_mirror(self, route: Route, payload: bytes) -> None:
        mirrors = self._mirrors[route.table]
        if route.id in mirrors or len(mirrors) < MAX_MIRRORS:
            mirrors[route.id] = frame("mirror", [route.id, decode_mirror(payload)])
            self._show_mirror(route.table, route.id)

    def _show_mirror(self, table: str, device: str) -> None:
        if text := self._mirrors.get(table, {}).get(device):
            presence = self._devices.presence(device)
            if presence and not presence.online:
                text = frame("mirror", [device, None])
            self._tell_boards(table, f"mirror {device}", text)

    def _tell_boards(self, table: str, slot: str, text: str) -> None:
        for page in self.pages.at(table):
            if page.wants_mirrors:
                page.post(slot, text)

    def _broadcast(self, table: str, kind: str, body: object) -> None:
        if pages := self.pages.at(table):
            text = frame(kind, body)
            for page in pages:
                page.post(kind, text)

    def _announce_guests(self) -> None:
        guests = tuple(sorted({page.guest for page in self.pages}))
        if guests != self._guests:
            self._guests = guests
            self._session.announce(guests=guests)

    def _clock(self) -> float:
        return round(time.monotonic() - self._started, 3)

    def _listen(self, topic_filter: str, handler: _Handler) -> None:
        def hear(message: Message) -> None:
            route = self._session.topics.route(message.topic)
            if route.kind:
                self._call_on_loop(handler, route, message.payload)

        self._session.listen(topic_filter, hear)

    def _call_on_loop(self, handler: Callable[..., None], *arguments: object) -> None:
        if self._session.running:
            self._loop.call_soon_threadsafe(handler, *arguments)
