"""Relays MQTT messages to the open pages, and each page's requests back under its guest id."""

import asyncio
import time
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from glowboard.devices.common.session import Session
from glowboard.devices.common.tracker import View
from glowboard.devices.web.access import Access
from glowboard.devices.web.page import Page, frame
from glowboard.devices.web.requests import read_request, request_number
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import Refusal
from glowboard.protocol.messages import (
    Analysis,
    Ask,
    Catalog,
    GameInfo,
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

    def __init__(self, session: Session, access: Access) -> None:
        self.pages: dict[str, Page] = {}
        self._session, self._access = session, access
        self._loop = asyncio.get_running_loop()
        self._started = time.monotonic()
        self._devices = Roster(self._started)
        self._views = {table: session.view(table) for table in session.tables}
        self._games: dict[str, tuple[GameInfo, ...]] = {}
        self._mirrors: dict[str, dict[str, str]] = {}
        self._guests: tuple[str, ...] = ()
        session.watch(lambda table, view: self._call_on_loop(self._hear_view, table, view))
        topics = session.topics
        self._listen(topics.device(ANY), self._hear_presence)
        self._listen(topics.catalog(ANY), self._hear_catalog)
        for table in session.tables:
            self._listen(topics.reply(table, session.id), self._hear_reply)
            self._listen(topics.analysis(table, ANY), self._hear_analysis)

    def summaries(self) -> list[dict[str, object]]:
        """A line about each table, for choosing one."""
        return [
            {
                "id": table,
                "title": view.live and view.live.title,
                "status": view.live and view.live.status,
            }
            for table, view in self._views.items()
        ]

    def serves(self, table: str) -> bool:
        return table in self._views

    def add(self, page: Page) -> None:
        self.pages[page.id] = page
        self._announce_guests()
        page.tell("beat", self._clock())
        page.tell("me", f"{self._session.id}/{page.guest}")
        page.tell("games", self._games.get(page.table, ()))
        page.tell("computers", self._computers(page.table))
        if page.wants_mirrors:
            page.tell("poster", self._access.poster())
            self._watch_mirrors(page)
        page.tell("view", self._views[page.table]._asdict())

    def remove(self, page: Page) -> None:
        del self.pages[page.id]
        self._announce_guests()

    def request(self, page: Page, text: str) -> None:
        """Pass a page's request on now, or tell it why not."""
        number = request_number(text)
        try:
            self._forward(page, text, f"{page.id}-{number}")
        except Refusal as refusal:
            page.answer(number, Reply(None, False, error=refusal.code, message=refusal.message))

    def beat(self) -> None:
        """Show every page that its connection is alive."""
        for page in self.pages.values():
            page.tell("beat", self._clock())
        for device in self._devices.expire(time.monotonic()):
            self._device_changed(device)

    def apply_access_change(self) -> None:
        """Close the pages whose token is no longer valid, and show the rest the new address."""
        for page in self.pages.values():
            if not self._access.admits(page.token):
                page.dismissed.set()
            elif page.wants_mirrors:
                page.tell("poster", self._access.poster())

    def _forward(self, page: Page, text: str, request_id: str) -> None:
        session = self._session
        message = read_request(text, session.id, page.guest, self._clock())
        if self._views[page.table].trouble:
            raise Refusal("not_allowed", "the table is not answering")
        if not isinstance(message, Ask):
            session.send(replace(message, id=request_id), page.table)
        elif page.asks.take(time.monotonic()):
            topic = session.topics.ask(page.table, session.id)
            session.link.publish(topic, encode(replace(message, id=request_id)))
        else:
            raise Refusal("rate_limited", "the computer takes one question a second")

    def _hear_view(self, table: str, view: View) -> None:
        self._views[table] = view
        self._broadcast(table, "view", view._asdict())
        if code := self._access.answer_menu(table, view.live.menu if view.live else None):
            self._session.send(code, table)

    def _hear_reply(self, _route: Route, payload: bytes) -> None:
        if reply := decode(payload, Reply):
            self._answer(reply)

    def _hear_analysis(self, _route: Route, payload: bytes) -> None:
        if analysis := decode(payload, Analysis):
            self._answer(analysis)

    def _answer(self, answer: Reply | Analysis) -> None:
        page_id, _, number = (answer.id or "").partition("-")
        if page_id in self.pages and number.isdecimal():
            self.pages[page_id].answer(int(number), answer)

    def _hear_catalog(self, _route: Route, payload: bytes) -> None:
        if catalog := decode(payload, Catalog):
            for table in filter(self.serves, catalog.tables):
                self._games[table] = catalog.games
                self._broadcast(table, "games", catalog.games)

    def _hear_presence(self, route: Route, payload: bytes) -> None:
        if self._devices.hear(route.id, payload, time.monotonic()) and route.id != self._session.id:
            self._device_changed(route.id)

    def _device_changed(self, device: str) -> None:
        for table in {page.table for page in self.pages.values()}:
            self._broadcast(table, "computers", self._computers(table))
            self._show_mirror(table, device)

    def _computers(self, table: str) -> list[object]:
        online = self._devices.serving(table)
        return [{"games": ai.games, "levels": ai.levels} for _, ai in online if ai.role == "ai"]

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
            for page in self._pages_at(table):
                if page.wants_mirrors:
                    page.post(f"mirror {device}", text)

    def _broadcast(self, table: str, kind: str, body: object) -> None:
        if pages := list(self._pages_at(table)):
            text = frame(kind, body)
            for page in pages:
                page.post(kind, text)

    def _pages_at(self, table: str) -> Iterator[Page]:
        return (page for page in self.pages.values() if page.table == table)

    def _announce_guests(self) -> None:
        guests = tuple(sorted({page.guest for page in self.pages.values()}))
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
