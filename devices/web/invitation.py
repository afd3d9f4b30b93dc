"""The token that lets a phone in, and the address that carries it. Both outlive the process."""

import re
import secrets
from pathlib import Path
from typing import NamedTuple

from glowboard.devices.common.files import JOIN_URL_FILE, read_line, write_line
from glowboard.protocol.errors import UserError

TOKEN_FILE = "web-token.txt"

_TOKEN_BYTES = 16
_TOKEN = re.compile(r"[A-Za-z0-9_-]{22}")
_URL = re.compile(rf"http://([^/]+)/#({_TOKEN.pattern})")


class Invitation(NamedTuple):
    address: str
    token: str

    @property
    def url(self) -> str:
        """Browsers never send a fragment, so the token reaches no proxy's or server's log."""
        return f"http://{self.address}/#{self.token}"


def issue(data: Path, address: str, *, renew: bool = False) -> Invitation:
    """Publish the invitation to this address, with the same token as before unless renewed."""
    token = read_line(data / TOKEN_FILE)
    try:
        if renew or not _TOKEN.fullmatch(token):
            token = secrets.token_urlsafe(_TOKEN_BYTES)
            write_line(data / TOKEN_FILE, token)
        invitation = Invitation(address, token)
        write_line(data / JOIN_URL_FILE, invitation.url)
    except OSError as error:
        raise UserError(f"cannot save the join code in {data}: {error.strerror}") from None
    return invitation


def published(data: Path) -> Invitation | None:
    match = _URL.fullmatch(read_line(data / JOIN_URL_FILE))
    return Invitation(match[1], match[2]) if match else None


def withdraw(data: Path) -> None:
    """The token stays, so that a printed code works again when `lan` comes back."""
    if (data / JOIN_URL_FILE).is_file():
        (data / JOIN_URL_FILE).unlink()
