"""`glowboard play`."""

import argparse
import os
import sys
import threading
import time
from collections.abc import Sequence

from msgspec.structs import replace

from glowboard.cli.device_sections import DeviceSection, add_web_flags, with_web_flags
from glowboard.cli.flags import port_number
from glowboard.cli.settings import Settings, add_data_flag, add_settings_flags, load_settings
from glowboard.engine.store.writer import Store
from glowboard.protocol.broker import DEFAULT_PORT, LOOPBACK, BrokerSettings
from glowboard.protocol.errors import UserError
from glowboard.runtime.child import Child
from glowboard.runtime.ports import require_free, usual_or_free
from glowboard.runtime.readiness import Greeter, on_a_desktop
from glowboard.runtime.reporter import Reporter
from glowboard.runtime.run_file import noted
from glowboard.runtime.stopping import on_stop
from glowboard.runtime.supervisor import Supervisor

_TEND_SECONDS = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings_flags(parser)
    add_data_flag(parser)
    parser.add_argument(
        "--headless", action="store_true", help="draw nothing here, and open no browser"
    )
    parser.add_argument(
        "--mqtt-port",
        type=port_number,
        metavar="N",
        help=f"the embedded broker's port (default: {DEFAULT_PORT}, or any if that is taken)",
    )
    add_web_flags(parser)
    parser.add_argument("--no-browser", action="store_true", help="do not open the Board page")


def run(arguments: argparse.Namespace) -> int:
    stopped = threading.Event()
    on_stop(stopped.set)
    settings = load_settings(arguments)
    # Find the mistakes that would stop the engine now, before anything starts.
    settings.table_configs()
    sections = _sections(settings, arguments)
    Store(settings.data).close()
    broker = _broker(settings.broker, arguments.mqtt_port)

    children = [] if settings.broker.urls else [Child("broker", ["broker"], essential=True)]
    children.append(Child("engine", ["engine"], essential=True))
    children += [_device_child(section) for section in sections]
    open_browser = on_a_desktop() and not (arguments.no_browser or arguments.headless)
    with (
        noted(settings, broker),
        Reporter(settings.data, any(child.owns_terminal for child in children)) as reporter,
        Supervisor(children, _environment(settings, broker), reporter) as supervisor,
    ):
        for doubt in settings.doubts():
            reporter.problem(doubt)
        greeter = Greeter(settings, broker, sections, reporter, open_browser)
        while not stopped.is_set() and supervisor.tend(time.monotonic()):
            if greeter.done:
                stopped.wait(_TEND_SECONDS)
            else:
                greeter.listen(_TEND_SECONDS, supervisor.failed)
    return 0


def _sections(settings: Settings, arguments: argparse.Namespace) -> Sequence[DeviceSection]:
    interactive = not arguments.headless and sys.stdin.isatty() and sys.stdout.isatty()
    sections = [
        with_web_flags(section, arguments)
        for section in settings.devices.values()
        if interactive or not section.device.needs_terminal
    ]
    webs = [section.settings for section in sections if section.type == "web"]
    if (arguments.lan or arguments.web_port) and not webs:
        raise UserError(f"--lan and --web-port need a [devices.web] section in {settings.path}")
    if arguments.web_port:
        require_free(arguments.web_port, "--web-port")
    return sections


def _broker(configured: BrokerSettings, port: int | None) -> BrokerSettings:
    if configured.urls:
        if port:
            raise UserError("--mqtt-port is for the embedded broker, but another broker is given")
        return configured
    if port:
        require_free(port, "--mqtt-port")
    return replace(configured, url=f"mqtt://{LOOPBACK}:{port or usual_or_free(DEFAULT_PORT)}")


def _device_child(section: DeviceSection) -> Child:
    words = ["device", section.name]
    if section.type == "web":
        words += ["--lan"] * section.settings.lan
        words += ["--web-port", str(section.settings.port)] * bool(section.settings.port)
    return Child(section.name, words, owns_terminal=section.device.needs_terminal)


def _environment(settings: Settings, broker: BrokerSettings) -> dict[str, str]:
    """Command lines are public, so the broker's address and password go this way."""
    return {
        **os.environ,
        "GLOWBOARD_CONFIG": str(settings.path or ""),
        "GLOWBOARD_BROKER": ",".join(broker.urls),
        "GLOWBOARD_DATA": str(settings.data),
    }
