"""The static files, which hold no data and are open to anyone who can reach the port."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from aiohttp import web

_FOLDER = Path(__file__).parent / "static"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_FILES = {
    **dict.fromkeys(("/", "/board", "/insight", "/history", "/ranking"), _FOLDER / "index.html"),
    **{f"/static/{file.name}": file for file in _FOLDER.iterdir() if file.suffix in _TYPES},
}


def serve_asset(request: web.BaseRequest) -> web.Response:
    file = _FILES.get(request.path)
    if file is None:
        raise web.HTTPNotFound(text="There is no such page.")
    body, packed, tag = _load(file)
    headers = {"ETag": tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.headers.get("If-None-Match") == tag:
        return web.Response(status=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = packed, "gzip"
    content_type = _TYPES[file.suffix]
    return web.Response(body=body, headers=headers, content_type=content_type, charset="utf-8")


@cache
def _load(file: Path) -> tuple[bytes, bytes, str]:
    body = file.read_bytes()
    return body, gzip.compress(body), f'W/"{hashlib.sha256(body).hexdigest()[:16]}"'
