"""Where the web device can be reached, and by which names."""

import socket
from collections.abc import Iterator, Mapping
from ipaddress import ip_address

from glowboard.devices import Finding
from glowboard.devices.common.network import home_network_ip, interfaces, is_loopback
from glowboard.devices.web.settings import WebSettings, is_ip_address, split_host
from glowboard.protocol.broker import LOOPBACK

_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


def local_address(settings: WebSettings, port: int) -> str:
    """`host:port` for a browser on this machine."""
    return f"{_bound_host(settings) or LOOPBACK}:{port}"


def phone_address(settings: WebSettings, port: int) -> str:
    """`host:port` for a phone. It changes when the machine's network does."""
    if named := split_host(settings.address or ""):
        return f"{named[0]}:{named[1] or port}"
    return f"{_bound_host(settings) or home_network_ip(interfaces())}:{port}"


def is_known_host(settings: WebSettings, authority: str) -> bool:
    """Whether a `Host` header means us, and not some web site's name pointed at our address."""
    host, _ = split_host(authority) or ("", None)
    if is_ip_address(ip := host.strip("[]")):
        return settings.lan or ip_address(ip).is_loopback or host in settings.hosts
    names = ["localhost", *settings.hosts]
    if settings.lan:
        machine = socket.gethostname()
        names += [machine, f"{machine.partition('.')[0]}.local"]
        names += [settings.address.partition(":")[0]] if settings.address else []
    return host in map(str.lower, names)


def lacks_network(settings: WebSettings, address: str) -> bool:
    """Whether this `phone_address` is loopback only because the machine has no other."""
    return not (settings.address or _bound_host(settings)) and is_loopback(address)


def checks(settings: WebSettings) -> Iterator[Finding]:
    if settings.lan and lacks_network(settings, phone_address(settings, port=80)):
        yield Finding(
            "warning",
            "lan is on, but this machine has no network, so phones cannot reach it",
            "connect it to Wi-Fi or Ethernet, or make it a hotspot",
        )


def is_from_this_machine(peer: str, headers: Mapping[str, str]) -> bool:
    """A proxy on this machine connects from loopback too, but on behalf of someone else."""
    if any(name in headers for name in _PROXY_HEADERS):
        return False
    # A listener on `::` sees IPv4 peers in their mapped form.
    peer = peer.removeprefix("::ffff:")
    is_local_peer = is_ip_address(peer) and ip_address(peer).is_loopback
    return is_local_peer and is_loopback(headers.get("Host", ""))


def _bound_host(settings: WebSettings) -> str | None:
    ip = ip_address(settings.interface)
    if ip.is_unspecified:
        return None
    return f"[{ip}]" if ip.version == 6 else str(ip)
