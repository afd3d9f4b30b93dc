"""Finding the port to serve on."""

import errno
import logging
import socket
from ipaddress import ip_address
from pathlib import Path

from glowboard.devices.common.files import read_line, write_line
from glowboard.devices.web.settings import WebSettings
from glowboard.protocol.broker import LOOPBACK
from glowboard.protocol.errors import UserError

log = logging.getLogger(__name__)

USUAL_PORTS = range(8080, 8180)


def listen(settings: WebSettings, port_file: Path, usual: range = USUAL_PORTS) -> socket.socket:
    """Listen on the given port; else on the last one used, so that phones need not scan again."""
    if not settings.lan and not ip_address(settings.interface).is_loopback:
        raise UserError(
            f'bind = "{settings.bind}" would let anyone on the network in: set lan = true as '
            f"well, which asks for the join code, or bind to {LOOPBACK}"
        )
    if settings.port:
        if listener := _try_port(settings.interface, settings.port):
            return listener
        raise UserError(
            f"the web port {settings.port} is in use. "
            "Stop what is using it, or choose another with --web-port"
        )
    remembered = read_line(port_file)
    last = [port for port in usual if str(port) == remembered]
    for port in (*last, *usual):
        if listener := _try_port(settings.interface, port):
            try:
                write_line(port_file, str(port))
            except OSError as error:
                log.warning("cannot remember the web port in %s: %s", port_file, error.strerror)
            return listener
    raise UserError(
        f"the web ports {usual[0]} to {usual[-1]} are all in use. Choose another with --web-port"
    )


def _try_port(interface: str, port: int) -> socket.socket | None:
    family = socket.AF_INET6 if ":" in interface else socket.AF_INET
    try:
        return socket.create_server(
            (interface, port), family=family, dualstack_ipv6=interface == "::"
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return None
        raise UserError(f"cannot listen on {interface} port {port}: {error.strerror}") from None
