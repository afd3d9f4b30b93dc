"""The routes, and the checks that every request passes first."""

import asyncio
import re
from pathlib import Path

from aiohttp import web

from glowboard.devices.web.access import Access
from glowboard.devices.web.addresses import is_from_this_machine, is_known_host
from glowboard.devices.web.bridge import Bridge
from glowboard.devices.web.page import Page
from glowboard.devices.web.requests import guest_id
from glowboard.devices.web.settings import WebSettings
from glowboard.devices.web.sockets import PROTOCOL, serve_socket
from glowboard.protocol.errors import Refusal
from glowboard.protocol.topics import DEFAULT_TABLE

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STATIC = Path(__file__).parent / "static"
# These files hold no private data, so anyone who can reach the port may fetch them.
_FILES = {
    **dict.fromkeys(("/", "/board", "/insight", "/history", "/ranking"), _STATIC / "index.html"),
    **{f"/static/{file.name}": file for file in _STATIC.glob("[!.]*")},
}
_KEY = re.compile(r"[0-9a-f]{32}")
_CODE = re.compile(rb"[0-9]{6}")
_BODY_SECONDS = 5


class Routes:
    def __init__(self, settings: WebSettings, access: Access, bridge: Bridge) -> None:
        self._settings, self._access, self._bridge = settings, access, bridge

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            self._check_sender(request)
            response = await self._route(request)
        except web.HTTPError as error:
            response = web.Response(status=error.status, text=error.text)
        if not response.prepared:
            response.headers.update(_HEADERS)
            response.headers.setdefault("Cache-Control", "no-store")
        return response

    def _check_sender(self, request: web.BaseRequest) -> None:
        host = request.headers.get("Host", "").lower()
        if not is_known_host(self._settings, host):
            raise web.HTTPForbidden(
                text="Glowboard does not know this host name. Add it to `hosts` in [devices.web]."
            )
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise web.HTTPForbidden(text="Other sites may not use this table.")

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        match request.method, request.path:
            case "GET", "/api/tables":
                return self._list_tables(request)
            case "GET", "/api/socket":
                return await serve_socket(request, self._admit_page(request), self._bridge)
            case "POST", "/api/code":
                return await self._exchange_code(request)
            case "GET" | "HEAD", path if path in _FILES:
                return _file(request)
        raise web.HTTPNotFound(text="There is no such page.")

    def _list_tables(self, request: web.BaseRequest) -> web.Response:
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        key = request.headers.get("Glowboard-Key", "")
        self._check_entry(token, key)
        response = web.json_response(self._bridge.summaries(request.query.get("table", "")))
        response.enable_compression()
        return response

    def _check_entry(self, token: str, key: str) -> None:
        if not self._access.admits(token):
            raise web.HTTPUnauthorized(text="Scan the table’s join code first.")
        pages = self._bridge.pages
        if not pages.has_room(guest_id(key) if _KEY.fullmatch(key) else ""):
            raise web.HTTPServiceUnavailable(
                text=f"The table is full: {pages.limit} pages are open."
            )

    def _admit_page(self, request: web.BaseRequest) -> Page:
        # Subprotocols are the one header that a page may set on a socket, and URLs get logged.
        offers = request.headers.get("Sec-WebSocket-Protocol", "").split(",")
        offered = dict(offer.strip().partition(".")[::2] for offer in offers)
        token, key = offered.get("token", ""), offered.get("key", "")
        self._check_entry(token, key)
        if PROTOCOL not in map(str.strip, offers) or not _KEY.fullmatch(key):
            raise web.HTTPBadRequest(text=f"Offer the subprotocols {PROTOCOL} and key.<32 hex>.")
        table = request.query.get("table", DEFAULT_TABLE)
        if not self._bridge.serves(table):
            raise web.HTTPNotFound(text="There is no such table.")
        is_local = is_from_this_machine(request.remote or "", request.headers)
        return Page(table, key, token, "mirrors" in request.query, is_local)

    async def _exchange_code(self, request: web.BaseRequest) -> web.Response:
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                body = await request.read() if request.content_length == 6 else b""
        except (TimeoutError, ConnectionError):
            body = b""
        if not _CODE.fullmatch(body):
            raise web.HTTPBadRequest(text="The code has six digits.")
        try:
            table = self._access.table_of_code(body.decode())
        except Refusal as refusal:
            raise web.HTTPForbidden(text=refusal.message) from None
        return web.Response(text=self._access.token, headers={"Glowboard-Table": table})


def _file(request: web.BaseRequest) -> web.FileResponse:
    headers = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    response = web.FileResponse(_FILES[request.path], headers=headers)
    # aiohttp compresses even a HEAD or 304 response, and those bytes garble the next response.
    if request.method == "GET" and not (request.if_none_match or request.if_modified_since):
        response.enable_compression()
    return response
