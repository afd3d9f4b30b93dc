"""A TCP proxy on loopback whose connections can be stalled or cut, with neither end told."""

import contextlib
import select
import socket
import threading


class Proxy:
    """After `cut`, every connection is dead for good. After `mend`, new ones work again.

    Between `stall` and `mend`, traffic waits and none is lost. `dials` counts connections.
    """

    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._peers = {}
        self._dead = []
        self.dials = 0
        self._is_cut = False
        self._flowing = threading.Event()
        self._flowing.set()
        self._open = True
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        self._open = False
        self._flowing.set()
        self._thread.join()
        for each in (self._listener, *self._peers, *self._dead):
            each.close()

    def cut(self):
        with self._lock:
            self._is_cut = True
            self._dead += self._peers
            self._peers.clear()

    def stall(self):
        self._flowing.clear()

    def mend(self):
        self._is_cut = False
        self._flowing.set()

    def _serve(self):
        while self._open:
            with self._lock:
                watched = [self._listener, *self._peers]
            for ready in select.select(watched, [], [], 0.05)[0]:
                self._flowing.wait()
                with self._lock:
                    if ready is self._listener:
                        self._accept()
                    elif ready in self._peers:
                        self._forward(ready)

    def _accept(self):
        near = self._listener.accept()[0]
        self.dials += 1
        if self._is_cut:
            self._dead.append(near)
            return
        try:
            far = socket.create_connection(self._target)
        except OSError:
            near.close()
            return
        for each in (near, far):
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peers |= {near: far, far: near}

    def _forward(self, source):
        with contextlib.suppress(OSError):
            if data := source.recv(65536):
                self._peers[source].sendall(data)
                return
        for each in (source, self._peers.pop(source)):
            self._peers.pop(each, None)
            each.close()
