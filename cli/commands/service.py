"""`glowboard service`."""

import argparse
import logging
import os
import pwd
import shlex
import shutil
from pathlib import Path

from platformdirs import user_data_path

from glowboard.cli.install.files import reporting_file_errors
from glowboard.cli.install.logins import Logins
from glowboard.cli.install.units import (
    HEADING,
    SHUTDOWN_COMMAND,
    SHUTDOWN_RULE,
    TARGET,
    Unit,
    quoted,
    shutdown_rule_text,
    target_text,
)
from glowboard.cli.main import PROGRAM
from glowboard.cli.settings import Settings, add_config_flag, add_data_flag, load_settings
from glowboard.engine.service.settings import SHUTDOWN_VARIABLE
from glowboard.protocol.atomic import write_atomically
from glowboard.protocol.broker import PASSWORD_VARIABLE
from glowboard.protocol.errors import UserError

log = logging.getLogger(__name__)

SYSTEM_FOLDER = Path("/etc/systemd/system")
RULES_FOLDER = Path("/etc/polkit-1/rules.d")
# Wait for udev to grant access to pins and buses, since a device that is denied does not retry.
_AFTER_UDEV = ("Wants=systemd-udev-settle.service", "After=systemd-udev-settle.service")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_flag(parser)
    add_data_flag(parser)
    parser.add_argument(
        "--dir",
        type=Path,
        default=Path("deploy/systemd"),
        help="where to write the units (default: %(default)s)",
    )
    parser.add_argument("--user", metavar="NAME", help="who runs the table (default: you)")
    parser.add_argument(
        "--no-shutdown", action="store_true", help="leave Shut down out of the menu"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--mosquitto",
        type=Path,
        metavar="DIR",
        help="also run the Mosquitto that `glowboard mosquitto init` set up in this folder",
    )
    where.add_argument(
        "--devices-only", action="store_true", help="the broker and engine are on another machine"
    )


def run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments)
    settings.table_configs()
    _require_broker_in_file(settings, bool(arguments.mosquitto or arguments.devices_only))
    account = _account(arguments.user)
    units = _units(settings, account, arguments)
    folder = arguments.dir.expanduser().absolute()
    with reporting_file_errors(folder):
        _write(units, folder)
        if _offers_shutdown(arguments):
            write_atomically(folder / SHUTDOWN_RULE, shutdown_rule_text(account.pw_name))
        else:
            (folder / SHUTDOWN_RULE).unlink(missing_ok=True)
    print(f"Wrote {TARGET} in {folder}, with:")
    for unit in units:
        print(f"    {unit.file_name}, as {unit.user}")
    print("\nTo start the table now and at every boot:")
    # Stop the units, since restarting them would also bring back those of an earlier set-up.
    print("    sudo systemctl stop 'glowboard*'")
    if folder != SYSTEM_FOLDER:
        print(f"    sudo cp {shlex.quote(str(folder))}/glowboard* {SYSTEM_FOLDER}/")
    if _offers_shutdown(arguments):
        print(f"    sudo cp {shlex.quote(str(folder / SHUTDOWN_RULE))} {RULES_FOLDER}/")
    print("    sudo systemctl daemon-reload")
    print(f"    sudo systemctl enable --now {TARGET}")
    return 0


def _offers_shutdown(arguments: argparse.Namespace) -> bool:
    return not (arguments.no_shutdown or arguments.devices_only)


def _require_broker_in_file(settings: Settings, needs_address: bool) -> None:
    """Anyone may read a unit, so it carries no address or password."""
    for variable in ("GLOWBOARD_BROKER", PASSWORD_VARIABLE):
        if os.environ.get(variable):
            raise UserError(
                f"the units would not see {variable}: unset it, and put url and password_file "
                "under [broker] in the settings file"
            )
    if needs_address and not settings.broker.urls:
        raise UserError("the settings file needs the broker's address: url, under [broker]")


def _account(name: str | None) -> pwd.struct_passwd:
    name = name or (os.environ.get("SUDO_USER") if os.geteuid() == 0 else None)
    if not name and os.geteuid() == 0:
        raise UserError("the table should not run as root: name its user with --user")
    try:
        return pwd.getpwnam(name) if name else pwd.getpwuid(os.geteuid())
    except KeyError:
        raise UserError(f"there is no user '{name or os.geteuid()}': see --user") from None


def _units(
    settings: Settings, account: pwd.struct_passwd, arguments: argparse.Namespace
) -> list[Unit]:
    user = account.pw_name
    variables = {"GLOWBOARD_DATA": _data_folder(settings, account)}
    if settings.path:
        variables["GLOWBOARD_CONFIG"] = settings.path.absolute()
    shared = [f"Environment={quoted(f'{name}={value}')}" for name, value in variables.items()]

    units = []
    if arguments.mosquitto:
        units.append(_mosquitto(arguments.mosquitto.expanduser().absolute(), account))
    elif not settings.broker.urls:
        units.append(Unit("broker", [*PROGRAM, "broker"], user, service=shared))
    # Parts can start in any order. `After` makes the broker stop last, to relay their goodbyes.
    after = [f"After={unit.file_name}" for unit in units] + ["After=network.target"]
    if not arguments.devices_only:
        shutdown = f"Environment={quoted(f'{SHUTDOWN_VARIABLE}={SHUTDOWN_COMMAND}')}"
        lines = [*shared, shutdown] if _offers_shutdown(arguments) else shared
        # Restart the engine quickly, since every table waits while it is down.
        units.append(Unit("engine", [*PROGRAM, "engine"], user, after, lines, restart_seconds=0.1))
    for section in settings.devices.values():
        device = section.device
        if device.needs_terminal:
            continue
        as_root = device.needs_root(section.settings)
        units.append(
            Unit(
                f"device-{section.name}",
                [*PROGRAM, "device", section.name],
                "root" if as_root else user,
                [*after, *_AFTER_UDEV] if device.pins(section.settings) else after,
                # Root must leave no files of its own in the user's checkout.
                [*shared, "Environment=PYTHONDONTWRITEBYTECODE=1"] if as_root else shared,
            )
        )
    return units


def _data_folder(settings: Settings, account: pwd.struct_passwd) -> Path:
    """Under sudo the default folder would be root's, and the table's saved games are not there."""
    if account.pw_uid != os.geteuid() and settings.data == user_data_path("glowboard"):
        return Path(account.pw_dir, ".local/share/glowboard")
    return settings.data


def _mosquitto(folder: Path, account: pwd.struct_passwd) -> Unit:
    with reporting_file_errors(folder):
        logins = Logins(folder)
        logins.require_set_up()
    user = account.pw_name
    if account.pw_uid not in (0, folder.stat().st_uid):
        log.warning("%s cannot read the logins yet: sudo chown -R %s %s", user, user, folder)
    program = shutil.which("mosquitto", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
    if program is None:
        raise UserError("Mosquitto is not installed: sudo apt install mosquitto")
    reload = "ExecReload=/bin/sh -c 'kill -HUP $MAINPID'"
    command = [program, "-c", str(logins.conf)]
    return Unit("mosquitto", command, user, ["After=network.target"], [reload])


def _write(units: list[Unit], folder: Path) -> None:
    texts = {unit.file_name: unit.text() for unit in units} | {TARGET: target_text(units)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        write_atomically(folder / name, text)
    for old in folder.glob("glowboard-*.service"):
        if old.name not in texts and old.read_bytes().startswith(HEADING.encode()):
            old.unlink()
