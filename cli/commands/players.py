"""`glowboard players`."""

import argparse
import shlex
from pathlib import Path

from glowboard.cli.settings import add_config_flag, add_data_flag, load_settings
from glowboard.engine.store import forgetting, players, renames
from glowboard.protocol.errors import UserError
from glowboard.protocol.text import clean_name, plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    rename = actions.add_parser("rename", help="change a name, or merge two players")
    rename.add_argument("old", metavar="OLD", type=plain)
    rename.add_argument("new", metavar="NEW", type=_name)
    rename.add_argument(
        "--merge", action="store_true", help="if there is a NEW already, make the two one, for good"
    )
    forget = actions.add_parser("forget", help="remove a name from all that is stored")
    forget.add_argument("old", metavar="NAME", type=plain)
    forget.set_defaults(new=None)
    for action in (rename, forget):
        add_config_flag(action)
        add_data_flag(action)


def run(arguments: argparse.Namespace) -> int:
    data, old, new = load_settings(arguments).data, arguments.old.strip(), arguments.new
    if new is None:
        _forget(data, old)
    elif who := renames.rename(data, old, new, arguments.merge):
        print(f"{_called(old, who)}'s results are now {new}'s.")
    else:
        raise UserError(_nobody(data, old))
    return 0


def _forget(data: Path, name: str) -> None:
    who, unclean, was_unfinished = forgetting.forget(data, name)
    notes = [plain(f"The name may still be in {path}: {why}.") for path, why in unclean.items()]
    if who:
        print(f"{_called(name, who)} is forgotten. Their opponents keep their results.")
    elif was_unfinished:
        print(f"There is no player '{name}' now. This went on with the last `forget`'s cleaning.")
    else:
        raise UserError("\n".join([_nobody(data, name), *notes]))
    for note in notes:
        print(note)
    if notes and who:
        # Add "(person)" or "(bot)", since the bare name may now mean another player.
        again = shlex.quote(players.without_suffix(name, who) + players.SUFFIXES[who.kind])
        print(f"Mend that, and run: glowboard players forget {again}")
    print("Exports, and backups outside the data folder, still have the name.")


def _called(name: str, who: players.Who) -> str:
    name = players.without_suffix(name, who)
    return name if who.kind == "human" else f"The bot {name}"


def _nobody(data: Path, name: str) -> str:
    return f"there is no player '{name}' in {data}: `glowboard stats` lists them"


def _name(text: str) -> str:
    try:
        return clean_name(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
