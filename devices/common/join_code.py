"""The join code: an address, and the token that lets a phone in there.

It is kept in the data folder, so it survives a restart and any process can show it.
"""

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


class JoinCode(NamedTuple):
    address: str
    token: str

    @property
    def url(self) -> str:
        """Browsers never send a fragment, so the token reaches no proxy's or server's log."""
        return self.link()

    def link(self, table: str | None = None, path: str = "/") -> str:
        """The address of one page. Without a `table`, several tables are offered as a list."""
        query = f"?table={table}" if table else ""
        return f"http://{self.address}{path}{query}#{self.token}"


def write_join_code(data: Path, address: str, *, renew: bool = False) -> JoinCode:
    """Save the join code for this address, with the same token as before unless renewed."""
    token = read_line(data / TOKEN_FILE)
    try:
        if renew or not _TOKEN.fullmatch(token):
            token = secrets.token_urlsafe(_TOKEN_BYTES)
            write_line(data / TOKEN_FILE, token)
        join_code = JoinCode(address, token)
        write_line(data / JOIN_URL_FILE, join_code.url)
    except OSError as error:
        raise UserError(f"cannot save the join code in {data}: {error.strerror}") from None
    return join_code


def read_join_code(data: Path) -> JoinCode | None:
    match = _URL.fullmatch(read_line(data / JOIN_URL_FILE))
    return JoinCode(match[1], match[2]) if match else None


def remove_join_code(data: Path) -> None:
    """The token stays, so that a printed code works again when `lan` comes back."""
    if (data / JOIN_URL_FILE).is_file():
        (data / JOIN_URL_FILE).unlink()
