"""`glowboard doctor`."""

import argparse
import os
import sys
from contextlib import suppress
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from glowboard.cli.commands.device import find_section, open_session
from glowboard.cli.doctor import local
from glowboard.cli.doctor.network import Network, background_devices
from glowboard.cli.doctor.probe import BrokerProbe, Unreachable
from glowboard.cli.doctor.report import Report
from glowboard.cli.running_table import find_table
from glowboard.cli.settings import Settings, add_data_flag, add_settings_flags
from glowboard.engine.store import locks
from glowboard.protocol.announcer import HEARTBEAT_SECONDS
from glowboard.protocol.errors import UserError
from glowboard.protocol.topics import Topics


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings_flags(parser)
    add_data_flag(parser)
    parser.add_argument(
        "--test",
        metavar="NAME",
        help="show a wiring pattern on this display, or echo these buttons, until Ctrl-C",
    )


def run(arguments: argparse.Namespace) -> int:
    settings, embedded, data_is_anothers = find_table(arguments)
    if arguments.test:
        _test(settings, arguments.test)
        return 0
    settings.table_configs()
    sections = background_devices(settings)
    report = Report(colored=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))
    report.add("Settings", local.check_settings(settings))
    if not embedded and sys.stdout.isatty():
        print(f"Listening for heartbeats, which come every {HEARTBEAT_SECONDS} s...", flush=True)
    guessed = not settings.broker.urls and (data_is_anothers or _has_no_engine(settings.data))
    network = Network(settings, embedded, guessed)
    report.add("Broker", network.check_broker())
    report.add("Engine", network.check_engine())
    for section in sections:
        findings = chain(local.check_hardware(section), network.check_presence(section))
        report.add(f"Device {section.name}", findings)
    print(f"\n{report.verdict()}")
    return 1 if report.counts["fault"] else 0


def _has_no_engine(data: Path) -> bool:
    if "SUDO_USER" in os.environ:  # the default folder is then root's, which says nothing
        return False
    if not os.path.isdir(data):  # noqa: PTH112 (`Path.is_dir` raises where it may not look)
        return True
    with suppress(UserError), locks.without_engine(data) as has_none:
        return has_none
    return False


def _test(settings: Settings, name: str) -> None:
    section = find_section(settings, name)
    if section.device.test is None:
        raise UserError(f"{name} has no test: --test is for displays and buttons")
    if _is_online(settings, section.id):
        print(
            f"{name} seems to be running, and would fight the test for its pins. Stop it first: "
            f"quit 'glowboard play', or run 'sudo systemctl stop glowboard-device-{name}'.\n"
        )
    print(f"Testing {name}. Ctrl-C ends the test.\n", flush=True)
    with open_session(settings, section) as session:
        section.device.test(section.settings, session)


def _is_online(settings: Settings, device: str) -> bool:
    """A wiring test needs no broker, so this is only a quick look."""
    probe = BrokerProbe(Topics(settings.broker.prefix), (), [device])
    with suppress(Unreachable, UserError):
        probe.listen(replace(settings.broker, timeout_seconds=1), for_heartbeats=False)
    presence = probe.presences.get(probe.topics.device(device))
    return presence is not None and presence.online
