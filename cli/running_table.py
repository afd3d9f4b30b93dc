"""Finding the table that is running on this machine, for commands that join or examine it."""

import argparse
import dataclasses
import os
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from glowboard.cli.settings import Settings, load_settings
from glowboard.protocol.broker import parse_url
from glowboard.runtime.run_file import TRY_OUT_FILE, running_play


class RunningTable(NamedTuple):
    """`data_is_anothers` is true if a `play` with other settings is using the data folder."""

    settings: Settings
    embedded: bool
    data_is_anothers: bool = False


def find_table(arguments: argparse.Namespace, or_try_out: bool = False) -> RunningTable:
    """Load the settings, taking from a running `play` any file or broker that was not given.

    With `or_try_out`, a running `play FILE.py` is used if there is no other `play`.
    """
    settings = load_settings(arguments)
    play = running_play(settings.data)
    if or_try_out and not play:
        play = running_play(settings.data, TRY_OUT_FILE)
    if play and settings.path and settings.path.resolve() != Path(play.config or "").resolve():
        return RunningTable(settings, not settings.broker.urls, data_is_anothers=True)
    if play and play.config and not settings.path:
        its_own = {"config": play.config, "data": str(settings.data)}
        settings = load_settings(argparse.Namespace(**vars(arguments) | its_own))
    named = arguments.broker or os.environ.get("GLOWBOARD_BROKER")
    # If `play` uses the settings file's broker, keep the file's URL, which may hold the login.
    in_file = tuple(str(parse_url(url)) for url in settings.broker.urls)
    if play and not named and play.brokers != in_file:
        broker = replace(settings.broker, url=play.brokers)
        return RunningTable(dataclasses.replace(settings, broker=broker), play.embedded)
    return RunningTable(settings, not settings.broker.urls)
