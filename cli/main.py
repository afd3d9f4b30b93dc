"""Choosing a command. Only that command is imported, so each process loads only its own part."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module, metadata
from typing import NoReturn

# Check this before importing Glowboard's modules, which need POSIX.
if sys.platform == "win32":
    sys.exit("glowboard: on Windows, run 'wsl --install', and install Glowboard in WSL's terminal")

from glowboard.protocol.errors import Refusal, UserError
from glowboard.protocol.text import plain
from glowboard.runtime.process import ERROR_PREFIX, USER_ERROR

# -P keeps the working folder, whose files could shadow ours, off the import path.
PROGRAM = (sys.executable, "-P", "-u", "-m", "glowboard.cli")

COMMANDS = {
    "play": "run a whole table: broker, engine and devices",
    "broker": "run the embedded MQTT broker alone",
    "engine": "run the engine alone",
    "device": "run one device",
    "check-config": "check a settings file, and print it resolved as JSON",
    "doctor": "find out why a table does not work",
    "join": "show the code that lets a phone in",
    "stats": "show wins, draws and losses",
    "history": "list the finished games, or step through one",
    "players": "rename, merge or forget a player",
    "backup": "save a copy of all that is stored",
    "restore": "put a backup in place of what is stored, and keep that",
    "export": "write out the finished games",
    "games": "list, check or analyse the installed games",
    "solve": "find the best move in a position",
    "perft": "count the move sequences of a given length",
    "bot": "turn a Python file into a player",
    "tournament": "play a round robin among bots",
    "service": "write systemd units that start the table at boot",
    "mosquitto": "write Mosquitto's settings, or add a device's login",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(USER_ERROR, f"{self.prog}: {message} (see {self.prog} --help)\n")


class PlainFormatter(logging.Formatter):
    """Log lines carry other people's text, which must not control the terminal or forge a line."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return plain(super().formatMessage(record))


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = _parser(words[0] if words else "")
    arguments = parser.parse_args(words)
    if arguments.command is None:
        parser.print_help()
        return 0
    handler = logging.StreamHandler()
    handler.setFormatter(PlainFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("glowboard").setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not fail a command that has done its work.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except (UserError, Refusal) as error:
        print(ERROR_PREFIX + "\n".join(map(plain, str(error).split("\n"))), file=sys.stderr)
        return USER_ERROR
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader (`head`, say) has what it wanted. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _parser(chosen: str) -> Parser:
    parser = Parser(
        prog="glowboard",
        description="A board-game table of LEDs, buttons and phones. Start with: glowboard play",
    )
    version = metadata.version("glowboard") if chosen.startswith("--v") else ""
    parser.add_argument("--version", action="version", version=f"glowboard {version}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f"glowboard.cli.commands.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
