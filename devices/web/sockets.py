"""A page's WebSocket, from the handshake until either end closes it."""

import asyncio
import socket
import time
from contextlib import suppress

from aiohttp import WSMsgType, web

from glowboard.devices.web.bridge import Bridge
from glowboard.devices.web.page import BURST, REQUESTS_PER_SECOND, Page
from glowboard.devices.web.requests import MAX_REQUEST_BYTES, request_number
from glowboard.protocol.messages import Reply
from glowboard.protocol.rate_limit import TokenBucket

PROTOCOL = "glowboard"

_PING_SECONDS = 10
_SEND_BUFFER_BYTES = 32 * 1024
_TOO_FAST = Reply(
    None, False, error="rate_limited", message=f"at most {REQUESTS_PER_SECOND} taps a second"
)


async def serve_socket(request: web.BaseRequest, page: Page, bridge: Bridge) -> web.StreamResponse:
    websocket = web.WebSocketResponse(
        protocols=[PROTOCOL],
        max_msg_size=MAX_REQUEST_BYTES,
        heartbeat=_PING_SECONDS,
        autoping=False,
        compress=False,
    )
    transport = request.transport
    if transport is None or not websocket.can_prepare(request):
        raise web.HTTPBadRequest(text="This address is for a WebSocket.")
    # Frames in the kernel's buffer cannot be skipped, so keep a slow phone's backlog short.
    stream = transport.get_extra_info("socket")
    stream.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
    tasks: list[asyncio.Task[object]] = []
    bridge.add(page)
    try:
        await websocket.prepare(request)
        jobs = _read(websocket, page, bridge), _write(websocket, page), page.dismissed.wait()
        tasks += map(asyncio.create_task, jobs)
        finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finished.pop().result()
    finally:
        bridge.remove(page)
        for task in tasks:
            task.cancel()
        # A close handshake would wait for a stalled phone.
        transport.abort()
    return websocket


async def _read(websocket: web.WebSocketResponse, page: Page, bridge: Bridge) -> None:
    refusals = TokenBucket(1, BURST)
    with suppress(ConnectionError):
        async for message in websocket:
            if not bridge.pages.requests.take(time.monotonic(), page.browser):
                if not refusals.take(time.monotonic()):
                    return
                if message.type is WSMsgType.TEXT:
                    page.answer(request_number(message.data), _TOO_FAST)
            elif message.type is WSMsgType.TEXT:
                bridge.request(page, message.data)
            elif message.type is WSMsgType.PING:
                await websocket.pong(message.data)
            elif message.type is not WSMsgType.PONG:
                return


async def _write(websocket: web.WebSocketResponse, page: Page) -> None:
    with suppress(ConnectionError):
        while True:
            await websocket.send_str(await page.next_frame())
