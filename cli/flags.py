"""Checks for the values of flags."""

import argparse
from pathlib import Path

from glowboard.protocol.topics import ID_RULE, is_id


def port_number(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is 1 to 65535, not '{text}'")
    return int(text)


def names_a_python_file(text: str) -> bool:
    return text.lower().endswith(".py")


def identifier(text: str) -> str:
    if not is_id(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not {ID_RULE}")
    return text


def file_path(text: str) -> Path:
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise argparse.ArgumentTypeError(f"there is no home folder {Path(text).parts[0]}") from None


def add_tables_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--table",
        action="append",
        type=identifier,
        metavar="NAME",
        help="a table to serve; repeat it for several (default: those in the settings, or main)",
    )
