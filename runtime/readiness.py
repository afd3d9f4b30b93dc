"""Telling the person who ran `play` that the table is ready, and where to find it."""

import os
import subprocess
import sys
import time
from collections.abc import Collection, Sequence
from urllib.parse import urldefrag

from glowboard.cli.device_sections import DeviceSection
from glowboard.cli.settings import Settings
from glowboard.devices.common.files import JOIN_URL_FILE, read_line
from glowboard.protocol.broker import BrokerSettings
from glowboard.protocol.link import Link
from glowboard.protocol.messages import Presence, decode
from glowboard.protocol.topics import Topics
from glowboard.runtime.reporter import Reporter


def on_a_desktop() -> bool:
    windows = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
    return (windows or sys.platform == "darwin") and "SSH_CONNECTION" not in os.environ


class Greeter:
    """Listens until every part has been heard or has failed."""

    def __init__(
        self,
        settings: Settings,
        broker: BrokerSettings,
        sections: Sequence[DeviceSection],
        reporter: Reporter,
        open_browser: bool,
    ) -> None:
        self._data = settings.data
        self._reporter = reporter
        self._open_browser = open_browser
        self._lan = any(each.type == "web" and each.settings.lan for each in sections)
        topics = Topics(broker.prefix)
        self._awaited = {topics.device(section.id): section.name for section in sections}
        self._awaited[topics.engine(settings.engine.id)] = "engine"
        self._link = Link(broker, "play", list(self._awaited))
        self._started = time.monotonic()
        self._page: str | None = None
        self.done = False

    def listen(self, seconds: float, failed: Collection[str]) -> None:
        for message in self._link.poll(seconds):
            presence = decode(message.payload, Presence)
            if presence and presence.online and self._is_ours(presence):
                self._awaited.pop(message.topic, None)
                self._page = self._page or presence.url
        if all(name in failed for name in self._awaited.values()):
            self.done = True
            self._link.close()
            self._greet()

    def _is_ours(self, presence: Presence) -> bool:
        return (presence.uptime or 0) <= time.monotonic() - self._started

    def _greet(self) -> None:
        addresses = [f"broker {self._link.address}", *[f"web {self._page}"] * bool(self._page)]
        self._reporter.log(f"Glowboard is ready: {', '.join(addresses)}")
        join_url = read_line(self._data / JOIN_URL_FILE) if self._lan else None
        if join_url and not self._reporter.screen_is_taken:
            self._invite(join_url)
        if self._page and self._open_browser:
            token = urldefrag(join_url or "").fragment
            _open_in_browser(f"{self._page}#{token}" if token else self._page)

    def _invite(self, join_url: str) -> None:
        """The code holds the token, so it goes to a person's screen and never to a log."""
        if not sys.stdout.isatty():
            self._reporter.log("For the code that lets a phone in, run: glowboard join")
            return
        from glowboard.cli.join_code import code_for, draw

        draw(code_for(join_url))
        print(f"Scan this with a phone, or open {join_url}", flush=True)


def _open_in_browser(url: str) -> None:
    """In a process of its own, since a browser may block or write over the screen."""
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", "webbrowser", "-t", url]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
