"""The note that a running `play` keeps in its data folder, so that `doctor` can find it."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from glowboard.cli.settings import Settings
from glowboard.protocol.broker import BrokerSettings, parse_url
from glowboard.protocol.messages import decode, encode

FILE_NAME = "play.json"


class Whereabouts(Struct, frozen=True):
    """`brokers` are addresses without their logins."""

    config: str | None
    brokers: tuple[str, ...]
    embedded: bool


@contextmanager
def noted(settings: Settings, broker: BrokerSettings) -> Iterator[None]:
    """The note counts only while it is locked, so one that a crash leaves misleads nobody."""
    note = Whereabouts(
        config=str(settings.path.absolute()) if settings.path else None,
        brokers=tuple(str(parse_url(url)) for url in broker.urls),
        embedded=not settings.broker.urls,
    )
    with ExitStack() as closing:
        with suppress(OSError, UnicodeError):  # the table can do without it
            file = closing.enter_context((settings.data / FILE_NAME).open("ab", buffering=0))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            file.truncate(0)
            file.write(encode(note))
        yield


def running_play(data: Path) -> Whereabouts | None:
    with suppress(OSError), (data / FILE_NAME).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return decode(file.read(), Whereabouts)
    return None
