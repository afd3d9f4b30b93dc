"""`glowboard engine`."""

import argparse
import gc
import logging
import threading
from contextlib import closing

from msgspec.structs import replace

from glowboard.cli.flags import add_tables_flag, identifier
from glowboard.cli.settings import add_data_flag, add_settings_flags, load_settings
from glowboard.engine.service.loop import Service
from glowboard.engine.store.writer import Store
from glowboard.host.disabled import DisabledGames
from glowboard.host.library import Library
from glowboard.runtime.process import on_stop

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings_flags(parser)
    add_data_flag(parser)
    add_tables_flag(parser)
    parser.add_argument("--id", type=identifier, help="this engine's id (default: engine)")


def run(arguments: argparse.Namespace) -> int:
    stopped = threading.Event()
    on_stop(stopped.set)
    settings = load_settings(arguments)
    engine = replace(settings.engine, id=arguments.id or settings.engine.id)
    # Open the store first: its lock also keeps other engines from the list of disabled games.
    with closing(Store(settings.data)) as store:
        disabled = DisabledGames(settings.data, settings.game_seconds)
        library = Library(settings.game_files, (), disabled.seconds, disabled.faults, disabled.add)
        configs = settings.table_configs(arguments.table, library)
        for fault in (*dict.fromkeys(library.failures().values()), *library.clashes()):
            log.warning("%s", fault)
        service = Service(settings.broker, engine, configs, library, store)
        # A batch makes thousands of short-lived objects. By default every 700 start a collection.
        gc.freeze()
        gc.set_threshold(50_000)
        service.run(lambda: not stopped.is_set())
    return 0
