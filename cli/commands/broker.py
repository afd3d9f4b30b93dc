"""`glowboard broker`."""

import argparse
import asyncio
import logging
import os

from glowboard.cli.flags import port_number
from glowboard.cli.settings import add_settings_flags, load_settings
from glowboard.protocol.broker import DEFAULT_PORT, LOOPBACK, parse_url
from glowboard.runtime.ports import require_free
from glowboard.runtime.process import on_stop

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings_flags(parser)
    parser.add_argument(
        "--mqtt-port",
        type=port_number,
        metavar="N",
        help=f"the port, on loopback (default: that of the broker's address, or {DEFAULT_PORT})",
    )


def run(arguments: argparse.Namespace) -> int:
    from glowboard.runtime.broker import serve

    # Exit at once: nothing needs saving, and amqtt's shutdown waits for every client to leave.
    on_stop(lambda: os._exit(0))
    urls = load_settings(arguments).broker.urls
    port = arguments.mqtt_port or (parse_url(urls[0]).port if urls else DEFAULT_PORT)
    require_free(port, "--mqtt-port")
    asyncio.run(serve(port, lambda: log.info("listening on mqtt://%s:%d", LOOPBACK, port)))
    return 0
