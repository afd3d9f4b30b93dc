"""The web device's section of the settings file."""

import re
from ipaddress import ip_address
from typing import Annotated

from msgspec import Meta, Struct

from glowboard.protocol.broker import LOOPBACK

_AUTHORITY = re.compile(r"([a-z0-9_.-]{1,253}|\[[0-9a-f:.]{2,45}\])(?::([0-9]{1,5}))?")


class WebSettings(Struct, frozen=True):
    """port: by default 8080 or the next free one, which is then remembered.
    lan: let in the phones on the home network that have the join code.
    bind: the IP address to listen on; by default loopback, or all of them with `lan`.
    address: what phones are told to open, as `host` or `host:port`; by default this machine.
    hosts: more host names that browsers may use.
    max_sockets: how many pages may be open at once.
    """

    port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    lan: bool = False
    bind: str | None = None
    address: Annotated[str, Meta(max_length=58)] | None = None
    hosts: tuple[str, ...] = ()
    max_sockets: Annotated[int, Meta(ge=1, le=500)] = 64

    def __post_init__(self) -> None:
        if self.bind is not None and not is_ip_address(self.bind):
            raise ValueError(f"bind must be an IP address such as 0.0.0.0, not '{self.bind}'")
        if self.address is not None and not split_host(self.address):
            raise ValueError(
                f"address must be a host or host:port, such as pi.local:8080, not '{self.address}'"
            )
        for host in self.hosts:
            if split_host(host) != (host.lower(), None):
                raise ValueError(f"hosts must hold names without a scheme or port, not '{host}'")

    @property
    def interface(self) -> str:
        return self.bind or ("0.0.0.0" if self.lan else LOOPBACK)


def split_host(authority: str) -> tuple[str, int | None] | None:
    """The host and the port, if any, of `host:port`. None if it is malformed."""
    match = _AUTHORITY.fullmatch(authority.lower())
    if match is None or not 0 < int(match[2] or 1) < 65536:
        return None
    return match[1], int(match[2]) if match[2] else None


def is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
