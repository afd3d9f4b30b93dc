"""This machine's address on the home network."""

import re
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from glowboard.protocol.broker import LOOPBACK

# The interfaces of containers, virtual machines and VPNs, which no phone is on.
_VIRTUAL = re.compile("br-|bridge|docker|podman|tailscale|tap|u?tun|vbox|veth|virbr|vmnet|wg|zt")
# NetworkManager's address for a hotspot. Phones use the hotspot even if a cable is plugged in.
_HOTSPOT = re.compile(r"wl\S* 10\.42\.\d+\.1")


def interfaces() -> list[tuple[str, str]]:
    """(interface name, IPv4 address) pairs."""
    import ifaddr  # Slow to import: it runs a program to find libc.

    adapters = ifaddr.get_adapters()
    return [(each.name, str(ip.ip)) for each in adapters for ip in each.ips if ip.is_IPv4]


def is_loopback(address: str) -> bool:
    """Whether `host` or `host:port` leads only to this machine, so that no phone can use it."""
    try:
        host = urlsplit(f"//{address}").hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def home_network_ip(candidates: Iterable[tuple[str, str]]) -> str:
    """Of these interfaces, the address that a phone most likely reaches."""

    def drawbacks(interface: tuple[str, str]) -> tuple[bool, ...]:
        name, ip = interface[0], ip_address(interface[1])
        is_hotspot, is_virtual = _HOTSPOT.fullmatch(f"{name} {ip}"), bool(_VIRTUAL.match(name))
        return not is_hotspot, ip.is_loopback, is_virtual, ip.is_link_local, ip.packed[0] != 192

    return min(candidates, key=drawbacks, default=("", LOOPBACK))[1]
