"""Finding a free TCP port on loopback."""

import socket

from glowboard.protocol.broker import LOOPBACK
from glowboard.protocol.errors import UserError


def require_free(port: int, flag: str) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except PermissionError:
        raise UserError(f"port {port} needs root. Choose one above 1023 with {flag}") from None
    except OSError:
        raise UserError(f"port {port} is in use. Choose another with {flag}") from None


def usual_or_free(usual: int) -> int:
    """The usual port, or any other if something else has it."""
    try:
        socket.create_server((LOOPBACK, usual)).close()
    except OSError:
        with socket.create_server((LOOPBACK, 0)) as any_port:
            port: int = any_port.getsockname()[1]
            return port
    return usual
