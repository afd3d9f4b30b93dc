"""A copy of config/mosquitto.conf with one installation's paths and ports."""

import os
import pwd
import re
import shlex
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from glowboard.cli.install.logins import Logins
from glowboard.protocol.broker import DEFAULT_PORT, LOOPBACK
from glowboard.protocol.errors import UserError

TLS_PORT = 8883
APPARMOR_PROFILE = Path("/etc/apparmor.d/mosquitto")
_FOLDER_IN_DOCKER = "/mosquitto/glowboard"
_CERTIFICATE, _KEY = "server.crt", "server.key"


class Ports(NamedTuple):
    """With `tls`, the `plain` port is open to this machine alone."""

    plain: int
    tls: int | None


def written_ports(logins: Logins) -> Ports:
    conf = logins.conf.read_text(encoding="utf-8") if logins.conf.exists() else ""
    ports = [int(port) for port in re.findall(r"^listener (\d+)", conf, flags=re.MULTILINE)]
    return Ports(ports[0] if ports else DEFAULT_PORT, ports[1] if len(ports) > 1 else None)


def chosen_ports(logins: Logins, plain: int | None, tls: int | None) -> Ports:
    """TLS is on once the certificate is there. A port that is not given stays as it was."""
    needed = [logins.broker_folder / name for name in (_CERTIFICATE, _KEY)]
    missing = [path for path in needed if not path.exists()]
    before = written_ports(logins)
    if missing and (tls or len(missing) < len(needed)):
        raise UserError(f"TLS needs {missing[0]}: docs/access.md shows how to make it")
    ports = Ports(plain or before.plain, None if missing else tls or before.tls or TLS_PORT)
    if ports.plain == ports.tls:
        raise UserError(f"--mqtt-port and --tls-port cannot both be {ports.plain}")
    return ports


def conf_text(folder: Path, ports: Ports) -> str:
    template = files("glowboard.config").joinpath("mosquitto.conf").read_text("utf-8")
    shared = template[template.index("\n\n") : template.rindex("listener ")]
    lines = [
        "# Started as root, Mosquitto becomes this user, who can read the files above.",
        f"user {_own_name()}",
        "",
        f"listener {ports.plain} {LOOPBACK}" if ports.tls else f"listener {ports.plain}",
    ]
    if ports.tls:
        lines += ["", f"listener {ports.tls}"]
        lines += [f"certfile {folder / _CERTIFICATE}", f"keyfile {folder / _KEY}"]
    heading = "# Written afresh by each `glowboard mosquitto init`."
    return heading + shared.replace(_FOLDER_IN_DOCKER, str(folder)) + "\n".join([*lines, ""])


def apparmor_steps(folder: Path) -> list[str]:
    """The commands that let Mosquitto read this folder, if an AppArmor profile confines it."""
    if not APPARMOR_PROFILE.exists():
        return []
    path = re.sub(r'[\\"*?\[\]{}^]', r"\\\g<0>", str(folder.resolve()))
    rule, additions = f'"{path}/*" r,', APPARMOR_PROFILE.parent / "local" / APPARMOR_PROFILE.name
    with suppress(OSError):
        if rule in additions.read_text(errors="replace").splitlines():
            return []
    return [
        f"printf '\\n%s\\n' {shlex.quote(rule)} | sudo tee -a {additions}",
        f"sudo apparmor_parser -r {APPARMOR_PROFILE}",
    ]


def _own_name() -> str:
    try:
        return pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:  # A container's user id may have no name.
        return "mosquitto"
