"""A page's WebSocket, from the handshake until either end has had enough."""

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


async def converse(request: web.BaseRequest, page: Page, bridge: Bridge) -> web.StreamResponse:
    line = web.WebSocketResponse(
        protocols=[PROTOCOL],
        max_msg_size=MAX_REQUEST_BYTES,
        heartbeat=_PING_SECONDS,
        autoping=False,
        compress=False,
    )
    transport = request.transport
    if transport is None or not line.can_prepare(request):
        raise web.HTTPBadRequest(text="This address is for a WebSocket.")
    # What the kernel has taken cannot be skipped, so keep a slow phone's backlog short.
    stream = transport.get_extra_info("socket")
    stream.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
    tasks: list[asyncio.Task[object]] = []
    bridge.add(page)
    try:
        await line.prepare(request)
        jobs = _read(line, page, bridge), _write(line, page), page.dismissed.wait()
        tasks += map(asyncio.create_task, jobs)
        finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finished.pop().result()
    finally:
        bridge.remove(page)
        for task in tasks:
            task.cancel()
        # A polite close would wait for a stalled phone.
        transport.abort()
    return line


async def _read(line: web.WebSocketResponse, page: Page, bridge: Bridge) -> None:
    refusals = TokenBucket(1, BURST)
    with suppress(ConnectionError):
        async for message in line:
            if not page.requests.take(time.monotonic()):
                if not refusals.take(time.monotonic()):
                    return
                if message.type is WSMsgType.TEXT:
                    page.answer(request_number(message.data), _TOO_FAST)
            elif message.type is WSMsgType.TEXT:
                bridge.request(page, message.data)
            elif message.type is WSMsgType.PING:
                await line.pong(message.data)
            elif message.type is not WSMsgType.PONG:
                return


async def _write(line: web.WebSocketResponse, page: Page) -> None:
    with suppress(ConnectionError):
        while True:
            await line.send_str(await page.next_frame())
