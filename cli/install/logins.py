"""The folder that holds Mosquitto's files and the logins' passwords."""

import base64
import hashlib
import re
import secrets
from pathlib import Path

from glowboard.cli.install.acl import join_blocks, split_blocks
from glowboard.protocol.atomic import write_atomically
from glowboard.protocol.errors import UserError
from glowboard.protocol.topics import DEFAULT_PREFIX

_HEADING = "# Kept by `glowboard mosquitto`, for the prefix "
_PASSWORD_BYTES = 16
_SALT_BYTES = 12
_ROUNDS = 101  # Mosquitto's default. More would slow its one thread, and passwords are random.


class Logins:
    """Changes reach the disk in `save`. Logins and lines that were added by hand are kept.

    Only the folder is private. The files in it are readable, since Docker hands single ones to
    containers that run as other users.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.broker_folder = folder / "broker"
        self.conf = self.broker_folder / "mosquitto.conf"
        self.acl = self.broker_folder / "acl"
        self.hashes = self.broker_folder / "passwords"
        preamble, self.rules = split_blocks(_read(self.acl))
        heading = re.search(rf"{_HEADING}(\S+)\n", preamble)
        self.prefix = heading[1] if heading else DEFAULT_PREFIX
        self._preamble = preamble.replace(heading[0], "") if heading else preamble
        lines = (line.partition(":") for line in _read(self.hashes).splitlines())
        self._hashes = {name: digest for name, _, digest in lines if digest}
        self._new_passwords: dict[str, str] = {}
        self._revoked: list[str] = []

    def require_set_up(self) -> None:
        if not self.conf.exists():
            raise UserError(
                f"Mosquitto is not set up in {self.folder}: run `glowboard mosquitto init`, "
                "or name the folder that it wrote"
            )

    def password_file(self, name: str) -> Path:
        return self.folder / "logins" / name

    def grant(self, name: str, rules: list[str]) -> str:
        """Give a login exactly these rules. Returns its password, which an old login keeps."""
        password = _read(self.password_file(name)).strip()
        if not password:
            password = self._new_passwords[name] = secrets.token_hex(_PASSWORD_BYTES)
        self.rules[name], self._hashes[name] = rules, _hashed(password)
        return password

    def revoke(self, name: str) -> None:
        del self.rules[name]
        self._hashes.pop(name, None)
        self._revoked.append(name)

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o700)
        for inner, mode in ((self.broker_folder, 0o755), (self.folder / "logins", 0o700)):
            if not inner.is_dir():
                inner.mkdir()
                inner.chmod(mode)
        for name, password in self._new_passwords.items():
            write_atomically(self.password_file(name), f"{password}\n")
        write_atomically(
            self.hashes, "".join(f"{name}:{each}\n" for name, each in self._hashes.items())
        )
        preamble = f"{_HEADING}{self.prefix}\n{self._preamble}"
        write_atomically(self.acl, join_blocks(preamble, self.rules))
        for name in self._revoked:
            self.password_file(name).unlink(missing_ok=True)


def _hashed(password: str) -> str:
    """Hash as `mosquitto_passwd` does, which may be absent and takes passwords as arguments."""
    salt = secrets.token_bytes(_SALT_BYTES)
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _ROUNDS)
    return f"$7${_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except FileNotFoundError:
        return ""
