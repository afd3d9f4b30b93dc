"""Where the web device can be reached, and by which names."""

import re
import socket
from collections.abc import Iterable
from ipaddress import ip_address

from glowboard.devices.web.settings import WebSettings, is_ip_address, split_host
from glowboard.protocol.broker import LOOPBACK

# Containers, virtual machines and VPNs: no phone is on these.
_VIRTUAL = re.compile("br-|bridge|docker|podman|tailscale|tap|u?tun|vbox|veth|virbr|vmnet|wg|zt")


def local_address(settings: WebSettings, port: int) -> str:
    """`host:port` for a browser on this machine."""
    return f"{_bound_host(settings) or LOOPBACK}:{port}"


def phone_address(settings: WebSettings, port: int) -> str:
    """`host:port` for a phone. It changes when the machine's network does."""
    if named := split_host(settings.address or ""):
        return f"{named[0]}:{named[1] or port}"
    return f"{_bound_host(settings) or home_network_ip(_interfaces())}:{port}"


def home_network_ip(interfaces: Iterable[tuple[str, str]]) -> str:
    """Of (interface name, IPv4 address) pairs, the address that a phone most likely reaches."""

    def doubts(interface: tuple[str, str]) -> tuple[bool, ...]:
        name, ip = interface[0], ip_address(interface[1])
        return ip.is_loopback, bool(_VIRTUAL.match(name)), ip.is_link_local, ip.packed[0] != 192

    return min(interfaces, key=doubts, default=("", LOOPBACK))[1]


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


def _bound_host(settings: WebSettings) -> str | None:
    ip = ip_address(settings.interface)
    if ip.is_unspecified:
        return None
    return f"[{ip}]" if ip.version == 6 else str(ip)


def _interfaces() -> list[tuple[str, str]]:
    import ifaddr  # It runs a program to find libc, which only `lan` should wait for.

    adapters = ifaddr.get_adapters()
    return [(each.name, str(ip.ip)) for each in adapters for ip in each.ips if ip.is_IPv4]
