"""`glowboard doctor`."""

import argparse
import dataclasses
import fcntl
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
from glowboard.cli.settings import Settings, add_data_flag, add_settings_flags, load_settings
from glowboard.protocol.announcer import HEARTBEAT_SECONDS
from glowboard.protocol.broker import parse_url
from glowboard.protocol.errors import UserError
from glowboard.protocol.topics import Topics
from glowboard.runtime.run_file import running_play


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings_flags(parser)
    add_data_flag(parser)
    parser.add_argument(
        "--test",
        metavar="NAME",
        help="show a wiring pattern on this display, or echo these buttons, until Ctrl-C",
    )


def run(arguments: argparse.Namespace) -> int:
    settings, embedded, guessed = _find_table(arguments)
    if arguments.test:
        _test(settings, arguments.test)
        return 0
    settings.table_configs()
    sections = background_devices(settings)
    report = Report(colored=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))
    report.add("Settings", local.check_settings(settings))
    if not embedded and sys.stdout.isatty():
        print(f"Listening for heartbeats, which come every {HEARTBEAT_SECONDS} s...", flush=True)
    network = Network(settings, embedded, guessed)
    report.add("Broker", network.check_broker())
    report.add("Engine", network.check_engine())
    for section in sections:
        findings = chain(local.check_hardware(section), network.check_presence(section))
        report.add(f"Device {section.name}", findings)
    print(f"\n{report.verdict()}")
    return 1 if report.counts["fault"] else 0


def _find_table(arguments: argparse.Namespace) -> tuple[Settings, bool, bool]:
    """A running `play` fills in what was not given.

    Also says whether the broker is embedded, and whether its address is only a guess.
    """
    settings = load_settings(arguments)
    play = running_play(settings.data)
    is_anothers = False
    if play and settings.path and settings.path.resolve() != Path(play.config or "").resolve():
        play, is_anothers = None, True
    if play and play.config and not settings.path:
        its_own = {"config": play.config, "data": str(settings.data)}
        settings = load_settings(argparse.Namespace(**vars(arguments) | its_own))
    named = arguments.broker or os.environ.get("GLOWBOARD_BROKER")
    # The file's own address is kept where it is the same, since it may hold the login.
    in_file = tuple(str(parse_url(url)) for url in settings.broker.urls)
    if play and not named and play.brokers != in_file:
        broker = replace(settings.broker, url=play.brokers)
        return dataclasses.replace(settings, broker=broker), play.embedded, False
    embedded = not settings.broker.urls
    return settings, embedded, embedded and (is_anothers or _has_no_engine(settings.data))


def _has_no_engine(data: Path) -> bool:
    """An engine locks its data folder. Under sudo we may be looking at root's instead."""
    if "SUDO_USER" in os.environ:
        return False
    try:
        descriptor = os.open(data, os.O_RDONLY)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError:
        return False
    finally:
        os.close(descriptor)
    return True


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
