"""Below the browser: the web device's routes and socket by hand, and a network that can fail."""

import http.client
import itertools
import json
import secrets
import select
import socket
import threading
from contextlib import suppress

from websockets.sync.client import connect

from tests.support.machine import PATIENCE_SECONDS


def fetch(site, path, method="GET", body=None, **headers):
    """The response, with its body in `text`."""
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE_SECONDS)
    connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    connection.close()
    return response


class Line:
    """A page's socket, held by a program. `heard` is every frame so far."""

    def __init__(self, site, token=None, query="", key=None, **options):
        self.key = key or secrets.token_hex(16)
        offers = ["glowboard", f"key.{self.key}", f"token.{site.token if token is None else token}"]
        stream = socket.create_connection(("127.0.0.1", site.port))
        address = f"ws://127.0.0.1:{site.port}/api/socket{query}"
        options = {"max_queue": None, "close_timeout": 0, "ping_interval": None, **options}
        self.socket = connect(address, sock=stream, subprotocols=offers, **options).__enter__()
        self.heard = []
        self._ids = itertools.count()
        self.me = self.wait("me")

    def wait(self, kind, condition=bool):
        """The body of the next frame of this kind that meets the condition."""
        for _ in range(4 * PATIENCE_SECONDS):
            while (frame := self._next())["type"] != "beat":
                if frame["type"] == kind and condition(frame["body"]):
                    return frame["body"]
            if kind == "beat":
                return frame["body"]
        raise AssertionError(f"gave up waiting for {kind}")

    def ready(self):
        self.wait("view", lambda view: not view["trouble"])
        return self

    def post(self, **request):
        number = next(self._ids)
        self.socket.send(json.dumps({"id": number, "at": 1e9, **request}))
        return number

    def request(self, **request):
        number = self.post(**request)
        return self.wait("answer", lambda body: body["id"] == number)["answer"]

    def send(self, type, **fields):
        return self.request(input={"type": type, **fields})

    def _next(self):
        self.heard.append(json.loads(self.socket.recv(PATIENCE_SECONDS)))
        return self.heard[-1]


class WiFi:
    """Relays to a port. While it is down, bytes wait unannounced, as they do in TCP's buffers."""

    def __init__(self, target):
        self._target = target
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.downloaded = 0
        self._peers = {}
        self._dead = []
        self._up = threading.Event()
        self._passing = threading.Lock()
        self._closed = False
        self._thread = threading.Thread(target=self._relay)

    def __enter__(self):
        self.restore()
        self._thread.start()
        return self

    def __exit__(self, *_exception):
        self._closed = True
        self.restore()
        self._thread.join()
        for stream in (self._listener, *self._peers, *self._dead):
            stream.close()

    def drop(self):
        with self._passing:
            self._up.clear()

    def forget_connections(self):
        """As a router that restarts does: they stay open, and nothing passes on them again."""
        with self._passing:
            self._dead += self._peers
            self._peers = {}

    def restore(self):
        self._up.set()

    def _relay(self):
        while self._up.wait() and not self._closed:
            readable = select.select([self._listener, *self._peers], [], [], 0.05)[0]
            with self._passing:
                for stream in readable if self._up.is_set() else ():
                    if stream is self._listener:
                        self._accept()
                    elif stream in self._peers:
                        self._pass_on(stream)

    def _accept(self):
        near = self._listener.accept()[0]
        far = socket.create_connection(("127.0.0.1", self._target))
        self._peers |= {near: far, far: near}

    def _pass_on(self, stream):
        with suppress(OSError):
            if data := stream.recv(65536):
                self.downloaded += len(data) if stream.getpeername()[1] == self._target else 0
                self._peers[stream].sendall(data)
                return
        other = self._peers.pop(stream)
        del self._peers[other]
        stream.close()
        other.close()
