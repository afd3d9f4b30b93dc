"""Where the broker is, and how to log in: the `[broker]` settings."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from msgspec import Meta, Struct

from glowboard.protocol.errors import UserError
from glowboard.protocol.topics import DEFAULT_PREFIX, ID_PATTERN

DEFAULT_PORT = 1883
LOOPBACK = "127.0.0.1"
PASSWORD_VARIABLE = "GLOWBOARD_BROKER_PASSWORD"
# Wi-Fi can hold traffic this long and lose none of it. Whoever waits for an answer waits longer.
STALL_SECONDS = 3.0
ANSWER_SECONDS = STALL_SECONDS + 1

_PORTS = {"mqtt": DEFAULT_PORT, "mqtts": 8883}
_URL_FORM = "a broker's address is mqtt://user:password@host:port, or mqtts:// for TLS"

Prefix = Annotated[
    str,
    Meta(
        pattern=rf"^{ID_PATTERN}(/{ID_PATTERN})*$(?!\n)",
        description="letters, digits, '_' and '-', in levels parted by '/'",
    ),
]


class Address(NamedTuple):
    host: str
    port: int
    tls: bool = False
    username: str | None = None
    password: str | None = None

    def __repr__(self) -> str:
        """The address without its login, fit for logs."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'mqtts' if self.tls else 'mqtt'}://{host}:{self.port}"


def _split_urls(text: str) -> list[str]:
    """A password may hold a comma, so split only where another address starts."""
    return re.split(r",(?=\s*\w+://)", text)


def without_passwords(urls: str) -> str:
    login = re.compile(r"^(\s*\w+://)?+([^:]*):.*@", re.DOTALL)
    return ",".join(login.sub(r"\1\2:***@", url) for url in _split_urls(urls))


class BrokerSettings(Struct, frozen=True, kw_only=True):
    """With no `url`, `play` starts the embedded broker and other commands look for it."""

    url: Annotated[str | tuple[str, ...] | None, Meta(extra={"secret": without_passwords})] = None
    prefix: Prefix = DEFAULT_PREFIX
    username: str | None = None
    password: Annotated[str | None, Meta(extra={"secret": True})] = None
    password_file: Path | None = None
    ca_file: Path | None = None
    subscribe_qos: Literal[0, 1] = 1
    publish_qos: Literal[0, 1] = 1
    timeout_seconds: Annotated[float, Meta(ge=0.5, le=60)] = ANSWER_SECONDS

    def __post_init__(self) -> None:
        for url in self.urls:
            parse_url(url)

    @property
    def urls(self) -> tuple[str, ...]:
        """Several addresses come as a list or separated by commas."""
        listed = (self.url,) if isinstance(self.url, str) else self.url or ()
        return tuple(url.strip() for entry in listed for url in _split_urls(entry))

    def addresses(self) -> tuple[Address, ...]:
        """The brokers to try in turn, each with its login filled in."""
        listed = [parse_url(url) for url in self.urls] or [Address(LOOPBACK, DEFAULT_PORT)]
        if self.ca_file and not all(address.tls for address in listed):
            raise UserError("broker.ca_file is set, so the broker's address must start mqtts://")
        return tuple(
            address._replace(
                username=address.username or self.username,
                password=address.password or self._password(),
            )
            for address in listed
        )

    def _password(self) -> str | None:
        if password := os.environ.get(PASSWORD_VARIABLE):
            return password
        if self.password_file is None:
            return self.password
        try:
            return self.password_file.read_text(encoding="utf-8-sig").strip()
        except (OSError, UnicodeError) as error:
            reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
            raise UserError(f"cannot read the password in {self.password_file}: {reason}") from None


def parse_url(url: str) -> Address:
    """Read one address. The error never repeats it, since it may hold a password."""
    try:
        parts = urlsplit(url if "://" in url else f"mqtt://{url}")
        host, port = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        raise ValueError(f"{_URL_FORM} (write / # ? in a password as %2F %23 %3F)") from None
    extras = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in _PORTS or not re.fullmatch(r"[\w.:%-]+", host) or port == 0 or extras:
        raise ValueError(_URL_FORM)
    return Address(
        host,
        port or _PORTS[parts.scheme],
        tls=parts.scheme == "mqtts",
        username=unquote(parts.username) if parts.username else None,
        password=unquote(parts.password) if parts.password else None,
    )
