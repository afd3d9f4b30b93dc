"""`glowboard join`."""

import argparse
import os
from pathlib import Path

import segno

from glowboard.cli.join_code import code_for, draw
from glowboard.cli.settings import add_config_flag, add_data_flag, load_settings
from glowboard.devices.web.invitation import issue, published
from glowboard.protocol.errors import UserError

_FORMATS = ("png", "svg", "pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_flag(parser)
    add_data_flag(parser)
    parser.add_argument(
        "--save", type=Path, metavar="FILE", help="save it for printing, as .png, .svg or .pdf"
    )
    parser.add_argument(
        "--renew", action="store_true", help="make a new code: every phone must scan again"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.save and _format_of(arguments.save) not in _FORMATS:
        raise UserError(f"--save takes a .png, .svg or .pdf file, not {arguments.save}")
    data = load_settings(arguments).data
    invitation = published(data)
    if invitation is None:
        raise UserError(
            f"there is no join code in {data}. Start the table with `glowboard play --lan` or "
            "`lan = true` under [devices.web], or name its folder with --data or --config"
        )
    if arguments.renew:
        invitation = issue(data, invitation.address, renew=True)
        print("The old code no longer works.")
    code = code_for(invitation.url)
    if arguments.save:
        _save(code, arguments.save)
        print(f"Saved the join code as {arguments.save}")
    else:
        draw(code)
        print(f"Scan it, or open {invitation.url}")
    return 0


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _save(code: segno.QRCode, path: Path) -> None:
    try:
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            code.save(file, kind=_format_of(path), scale=12, light="white")
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
