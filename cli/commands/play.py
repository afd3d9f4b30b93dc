"""`glowboard play`."""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from glowboard.cli import device_flags
from glowboard.cli.device_sections import DeviceSection
from glowboard.cli.flags import names_a_python_file, port_number
from glowboard.cli.main import PROGRAM
from glowboard.cli.settings import Settings, add_data_flag, add_settings_flags, load_settings
from glowboard.devices.common.files import PROBLEM_FILE
from glowboard.devices.common.join_code import read_join_code
from glowboard.engine.store.writer import Store
from glowboard.protocol.broker import DEFAULT_PORT, LOOPBACK, BrokerSettings, parse_url
from glowboard.protocol.errors import UserError
from glowboard.protocol.topics import Topics
from glowboard.runtime.ports import require_free, usual_or_free
from glowboard.runtime.process import on_stop
from glowboard.runtime.readiness import Readiness
from glowboard.runtime.reporter import Reporter
from glowboard.runtime.run_file import FILE_NAME, TRY_OUT_FILE, RunFile, holding_run_file
from glowboard.runtime.supervisor import Child, Supervisor

if TYPE_CHECKING:
    from glowboard.cli.try_out import TryOut

LOG_FILE = "play.log"
_POLL_SECONDS = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE.py", nargs="?", help="try out your own game, reloading it when saved"
    )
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
    parser.add_argument("--no-browser", action="store_true", help="do not open the Board page")
    device_flags.add_to(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.file is None:
        return _play(arguments, None)
    if arguments.config or arguments.data or not names_a_python_file(arguments.file):
        raise UserError("give a game's .py file alone, or else a settings file with --config")
    from glowboard.cli.try_out import TryOut

    with tempfile.TemporaryDirectory(prefix="glowboard-") as folder:
        usual_data = load_settings(arguments).data
        try_out = TryOut(Path(arguments.file).expanduser(), Path(folder), usual_data)
        arguments.config, arguments.data = str(try_out.settings), folder
        os.environ.pop("GLOWBOARD_BROKER", None)  # A try-out must not join a real table's broker.
        return _play(arguments, try_out)


def _play(arguments: argparse.Namespace, try_out: "TryOut | None") -> int:
    stopped = threading.Event()
    on_stop(stopped.set)
    settings = load_settings(arguments)
    # Find the mistakes that would stop the engine now, before anything starts.
    settings.table_configs()
    sections = _sections(settings, arguments)
    Store(settings.data).close()
    broker = _broker(settings.broker, arguments.mqtt_port)

    children = _children(settings, sections, arguments)
    on_screen = any(child.owns_terminal for child in children)
    folder, name = (try_out.usual_data, TRY_OUT_FILE) if try_out else (settings.data, FILE_NAME)
    with (
        holding_run_file(folder, _run_file(settings, broker), name),
        Reporter(settings.data / LOG_FILE, settings.data / PROBLEM_FILE, on_screen) as reporter,
        Supervisor(children, _environment(settings, broker), reporter) as supervisor,
    ):
        for warning in settings.warnings():
            reporter.problem(warning)
        readiness, ready = _readiness(settings, broker, sections), False
        while not stopped.is_set() and supervisor.poll(time.monotonic()):
            if ready:
                stopped.wait(_POLL_SECONDS)
                if try_out and try_out.was_saved():
                    _reload(try_out, supervisor, reporter)
            elif ready := readiness.poll(_POLL_SECONDS, supervisor.failed):
                browser = _on_a_desktop() and not (arguments.no_browser or arguments.headless)
                _announce_ready(readiness, settings.data, reporter, browser)
    return 0


def _reload(try_out: "TryOut", supervisor: Supervisor, reporter: Reporter) -> None:
    try:
        try_out.write_settings()
    except UserError as error:
        reporter.problem(f"Not reloaded: {error}")
        return
    supervisor.stop_to_restart(("engine", "ai"))
    try_out.forget_match()
    reporter.problem(f"{try_out.file.name} is reloaded")


def _sections(settings: Settings, arguments: argparse.Namespace) -> Sequence[DeviceSection]:
    interactive = not arguments.headless and sys.stdin.isatty() and sys.stdout.isatty()
    sections = [
        device_flags.apply(section, arguments)
        for section in settings.devices.values()
        if interactive or not section.device.needs_terminal
    ]
    device_flags.require_usable(arguments, sections, settings.path)
    return sections


def _broker(configured: BrokerSettings, port: int | None) -> BrokerSettings:
    if configured.urls:
        if port:
            raise UserError("--mqtt-port is for the embedded broker, but another broker is given")
        return configured
    if port:
        require_free(port, "--mqtt-port")
    return replace(configured, url=f"mqtt://{LOOPBACK}:{port or usual_or_free(DEFAULT_PORT)}")


def _children(
    settings: Settings, sections: Sequence[DeviceSection], arguments: argparse.Namespace
) -> list[Child]:
    children = []
    if not settings.broker.urls:
        children.append(Child("broker", [*PROGRAM, "broker"], essential=True, stops_last=True))
    children.append(Child("engine", [*PROGRAM, "engine"], essential=True))
    for section in sections:
        command = [*PROGRAM, "device", section.name, *device_flags.as_words(section, arguments)]
        children.append(Child(section.name, command, owns_terminal=section.device.needs_terminal))
    return children


def _environment(settings: Settings, broker: BrokerSettings) -> dict[str, str]:
    """The children's environment. It carries the broker's password, as command lines are public."""
    return {
        **os.environ,
        "GLOWBOARD_CONFIG": str(settings.path or ""),
        "GLOWBOARD_BROKER": ",".join(broker.urls),
        "GLOWBOARD_DATA": str(settings.data),
    }


def _run_file(settings: Settings, broker: BrokerSettings) -> RunFile:
    return RunFile(
        config=str(settings.path.absolute()) if settings.path else None,
        brokers=tuple(str(parse_url(url)) for url in broker.urls),
        embedded=not settings.broker.urls,
    )


def _readiness(
    settings: Settings, broker: BrokerSettings, sections: Sequence[DeviceSection]
) -> Readiness:
    topics = Topics(broker.prefix)
    awaited = {topics.device(section.id): section.name for section in sections}
    return Readiness(broker, "play", {**awaited, topics.engine(settings.engine.id): "engine"})


def _announce_ready(readiness: Readiness, data: Path, reporter: Reporter, browser: bool) -> None:
    """Announce the broker's address, and the web page's if a device has reported one."""
    page = next((each.url for each in readiness.online if each.url), None)
    web = f", web {page}" if page else ""
    reporter.log(f"Glowboard is ready: broker {readiness.link.address}{web}")
    code = read_join_code(data) if any(each.phone for each in readiness.online) else None
    if code and not reporter.screen_is_taken:
        _show_join_code(code.url, reporter)
    if page and browser:
        _open_in_browser(f"{page}#{code.token}" if code else page)


def _show_join_code(url: str, reporter: Reporter) -> None:
    """The code holds the token, so it goes to a person's screen and never to a log."""
    if not sys.stdout.isatty():
        reporter.log("For the code that lets a phone in, run: glowboard join")
        return
    from glowboard.cli.commands.join import print_qr_code

    print_qr_code(url)
    print(f"Scan this with a phone, or open {url}", flush=True)


def _on_a_desktop() -> bool:
    windows = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
    return (windows or sys.platform == "darwin") and "SSH_CONNECTION" not in os.environ


def _open_in_browser(url: str) -> None:
    """Uses a separate process, since a browser may block or write over the screen."""
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", "webbrowser", "-t", url]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
