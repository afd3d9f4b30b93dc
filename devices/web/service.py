"""The web device's process: one event loop for the browsers, beside the session's thread."""

import asyncio
import logging
import socket
from itertools import count

from aiohttp import web
from aiohttp.http import HttpProcessingError

from glowboard.devices.common.session import Session
from glowboard.devices.web.access import Access
from glowboard.devices.web.addresses import local_address
from glowboard.devices.web.bridge import Bridge
from glowboard.devices.web.listener import listen
from glowboard.devices.web.pages import Pages
from glowboard.devices.web.routes import Routes
from glowboard.devices.web.settings import WebSettings
from glowboard.protocol.errors import UserError

MAX_TABLES = 1000
BEAT_SECONDS = 0.25
SPARE_CONNECTIONS = 256

_BEATS_PER_ACCESS_CHECK = 4
_IDLE_SECONDS = 10

# Do not log malformed requests: the sender is at fault, and the log would quote the token.
_http_log = logging.getLogger(f"{__name__}.http")
_http_log.addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
)


class _Server(web.Server):
    """Turns connections away before they use up the process's file descriptors."""

    def __init__(self, routes: Routes, limit: int) -> None:
        super().__init__(
            routes.handle, logger=_http_log, access_log=None, keepalive_timeout=_IDLE_SECONDS
        )
        self._limit = limit

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        if len(self.connections) > self._limit:
            # Not at once: the handler has to start before it loses its connection.
            asyncio.get_running_loop().call_soon(transport.abort)


def run(settings: WebSettings, session: Session) -> None:
    if len(session.tables) > MAX_TABLES:
        raise UserError(
            f"a web device serves at most {MAX_TABLES:,} tables, not {len(session.tables):,}. "
            "Start more of them, each with its own `tables`"
        )
    with listen(settings, session.data / f"web-port-{session.id}.txt") as listener:
        asyncio.run(_serve(settings, session, listener))


async def _serve(settings: WebSettings, session: Session, listener: socket.socket) -> None:
    port = listener.getsockname()[1]
    access = Access(settings, port, session.data)
    bridge = Bridge(session, access, Pages(settings.max_sockets))
    server = _Server(Routes(settings, access, bridge), settings.max_sockets + SPARE_CONNECTIONS)
    accepting = await asyncio.get_running_loop().create_server(server, sock=listener)
    url = f"http://{local_address(settings, port)}/board"
    session.announce(url=url, phone=settings.lan, arrows=True)
    session.start()
    for beat in count():
        if not session.running:
            break
        bridge.beat()
        if beat % _BEATS_PER_ACCESS_CHECK == 0 and access.refresh():
            bridge.apply_access_change()
        await asyncio.sleep(BEAT_SECONDS)
    accepting.close()
    for page in bridge.pages:
        page.dismissed.set()
    server.pre_shutdown()
    await server.shutdown(timeout=0.5)
